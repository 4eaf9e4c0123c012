package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/test/secrettest"
)

func TestSecretsAreLeftOutOnlyOnRequest(t *testing.T) {
	for _, shape := range secrettest.Shapes {
		log := strings.Join(shape.Logs(), "")
		faithful, _, _ := runOn(t, strings.NewReader(log))
		require.NotContains(t, faithful, "[redacted]")
		require.NotEmpty(t, secrettest.Leak(faithful), shape)

		redacted, _, _ := runOn(t, strings.NewReader(log), "-redact", "-pattern")
		require.Empty(t, secrettest.Leak(redacted), shape)
		require.Equal(t, strings.Count(faithful, "\n"), strings.Count(redacted, "\n"))
		for line := range strings.Lines(redacted) {
			require.True(t, json.Valid([]byte(line)), line)
		}
	}
}
