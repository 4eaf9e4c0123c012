package main

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/test/secrettest"
)

var packedPart = regexp.MustCompile(`type="application/gzip">([^<]*)<`)

// unpackedPage returns a page, and the data that is packed in it.
func unpackedPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	parts := packedPart.FindAllSubmatch(page, -1)
	require.NotEmpty(t, parts)
	for _, part := range parts {
		r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(part[1])))
		require.NoError(t, err)
		data, err := io.ReadAll(r)
		require.NoError(t, err)
		page = append(page, data...)
	}
	return string(page)
}

func TestNoOutputHasASecret(t *testing.T) {
	t.Chdir(t.TempDir())
	shapes := secrettest.Shapes
	if testing.Short() {
		shapes = shapes[:3]
	}
	for _, shape := range shapes {
		quoted := false
		for _, log := range shape.Logs() {
			require.NoError(t, os.WriteFile("k3s.log", []byte(log), 0o600))
			outputs := whyslow(t, "k3s.log") + whyslow(t, "-json", "-html", "page.html", "k3s.log") + unpackedPage(t, "page.html")
			require.Empty(t, secrettest.Leak(outputs), log)
			quoted = quoted || strings.Contains(outputs, "[redacted]")
		}
		assert.True(t, quoted, "no output quotes %s", shape)
	}
}

func TestTheNamesOfOrdinaryRequestsAreRedacted(t *testing.T) {
	t.Chdir(t.TempDir())
	const event = `{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"1","stage":"ResponseComplete","verb":"get","user":{"username":"token=hunter2"},` +
		`"userAgent":"token=hunter2","objectRef":{"resource":"token=hunter2"},"stageTimestamp":"2025-03-07T09:15:00Z"}`
	require.NoError(t, os.WriteFile("audit.log", []byte(event), 0o600))
	report := whyslow(t, "-json", "audit.log")
	assert.Empty(t, secrettest.Leak(report))
	assert.Equal(t, 3, strings.Count(report, "token=[redacted]"))
}

func TestThePageReplacesNoInput(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("logs", 0o700))
	require.NoError(t, os.WriteFile("logs/a.log", []byte(slowRead(1, "3s")), 0o600))
	require.NoError(t, os.WriteFile("logs/rotated.log", nil, 0o600))
	require.NoError(t, os.Link("logs/rotated.log", "link"))
	stdin, err := os.Open("link")
	require.NoError(t, err)
	defer stdin.Close()
	for _, args := range []string{"logs/rotated.log logs/rotated.log logs/a.log", "logs/rotated.log logs", "link logs", "link -"} {
		var stderr bytes.Buffer
		assert.Equal(t, 1, run(strings.Fields("-html "+args), stdin, io.Discard, &stderr), args)
		assert.Contains(t, stderr.String(), "one of the inputs", args)
	}
	for range 2 {
		whyslow(t, "-html", "logs/page.html", "logs")
	}
	text, err := os.ReadFile("link")
	require.NoError(t, err)
	assert.Empty(t, text)
}

func TestGuessedTimesAreNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("etcd.log", []byte(slowRead(1, "3s")), 0o600))
	require.NoError(t, os.WriteFile("api.log", []byte("E0307 09:15:02.000000       1 a.go:1] failed\n"), 0o600))
	const guessed = "the year and zone of times in api.log (see -year and -zone)"
	assert.Contains(t, whyslow(t, "-html", "page.html", "etcd.log", "api.log"), "Guessed     "+guessed)
	assert.Contains(t, unpackedPage(t, "page.html"), guessed)
	assert.Contains(t, whyslow(t, "-json", "-year", "2025", "api.log"), `"assumed": "zone"`)
	assert.NotContains(t, whyslow(t, "-year", "2025", "-zone", "UTC", "api.log"), "Guessed")
}
