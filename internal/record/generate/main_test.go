package main

import (
	"go/parser"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFilesAreCurrent(t *testing.T) {
	files, err := generate()
	require.NoError(t, err)
	unix := strings.NewReplacer("\r\n", "\n").Replace
	for path, want := range files {
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, unix(string(want)), unix(string(got)), "%s is stale: run go generate ./internal/record/...", path)
	}
}

func TestFieldWithoutAttrIsRefused(t *testing.T) {
	for _, field := range []string{"Ratio float64", "Names []string", "Count int `attr:\",allways\"`"} {
		record, err := parser.ParseExpr("struct{" + field + "}")
		require.NoError(t, err)
		var w methodWriter
		w.record(declarations{}.resolve("klog", record))
		_, err = w.source("klog")
		assert.ErrorContains(t, err, "no Attr for the type", field)
	}
}

func TestManualHasOneRowForEachRecord(t *testing.T) {
	const row = "| `Peer` | news | `old` |\n"
	keys := map[string][]string{"Peer": {"action", "peer"}}
	got, err := withKeys(row, keys)
	require.NoError(t, err)
	assert.Equal(t, "| `Peer` | news | `action` `peer` |\n", string(got))

	_, err = withKeys("", keys)
	assert.ErrorContains(t, err, "needs a row for each of [Peer]")
	_, err = withKeys(row, nil)
	assert.ErrorContains(t, err, "Peer is no record")
}
