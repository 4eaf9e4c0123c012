package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestExcerpts reads made-up lines as people paste them into a report. In the file, each
// excerpt follows a line with its cause and its name.
func TestExcerpts(t *testing.T) {
	text, err := os.ReadFile("testdata/excerpts.txt")
	require.NoError(t, err)
	for _, excerpt := range strings.Split(string(text), "# ")[1:] {
		head, lines, _ := strings.Cut(excerpt, "\n")
		cause, _, _ := strings.Cut(head, ":")
		t.Run(head, func(t *testing.T) {
			var stdout, stderr strings.Builder
			require.Zero(t, run([]string{"-json"}, strings.NewReader(lines), &stdout, &stderr))
			var got verdict
			require.NoError(t, json.Unmarshal([]byte(stdout.String()), &got))
			assert.Equal(t, cause, got.Cause)
			assert.NotEqual(t, "stdin", got.Culprit)
		})
	}
}
