package main

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestParsersAgree(t *testing.T) {
	for _, w := range workloads() {
		t.Run(w.name, func(t *testing.T) {
			data, _, err := w.load("../../../testdata", 256<<10)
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
	data, _, err := w.load("../../../testdata", 64<<10)
	require.NoError(t, err)
	require.ErrorContains(t, w.compare(data), "101ms")
}

// BenchmarkParsers is for profiles: go test -bench Parsers/audit/kubelog -cpuprofile cpu.out
func BenchmarkParsers(b *testing.B) {
	for _, w := range workloads() {
		data, _, err := w.load("../../../testdata", 1<<20)
		require.NoError(b, err)
		for _, p := range w.parsers {
			b.Run(w.name+"/"+p.name, func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for s := new(sink); b.Loop(); {
					require.NoError(b, p.read(data, s))
				}
			})
		}
	}
}

func TestPatternsAreTimed(t *testing.T) {
	for _, name := range patternLogs {
		messages, err := loadMessages("../../../testdata/" + name)
		require.NoError(t, err)
		require.NotEmpty(t, messages, name)
		_, _, err = racePatterns(messages, 1)
		require.NoError(t, err)
	}
}
