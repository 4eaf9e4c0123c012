package main

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestParsersAgree(t *testing.T) {
	for _, w := range workloads() {
		t.Run(w.file, func(t *testing.T) {
			data, _, err := w.load("../../testdata", 256<<10)
			require.NoError(t, err)
			require.NoError(t, w.compare(data))
		})
	}
}

func TestCompareSeesAWrongValue(t *testing.T) {
	w := workloads()[0]
	honest := w.parsers[1].read
	w.parsers[1].read = func(data []byte, s *sink) error {
		return honest(bytes.ReplaceAll(data, []byte(`"100ms"`), []byte(`"101ms"`)), s)
	}
	data, _, err := w.load("../../testdata", 64<<10)
	require.NoError(t, err)
	require.ErrorContains(t, w.compare(data), "101ms")
}
