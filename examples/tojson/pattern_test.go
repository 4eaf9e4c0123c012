package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPatternOnlyOnRequest(t *testing.T) {
	const log = "W0307 09:15:02.000000 1 a.go:7] waited 2s\n"
	stdout, _, _ := runOn(t, strings.NewReader(log), "-pattern")
	require.Contains(t, stdout, `"msg":"waited 2s","pattern":"waited <*>"`)
	stdout, _, _ = runOn(t, strings.NewReader(log))
	require.NotContains(t, stdout, `"pattern"`)
}
