package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFindSaysWhyThereIsNoLog(t *testing.T) {
	t.Chdir(t.TempDir())
	find := func() string {
		var stderr strings.Builder
		c := New("test", "", nil, nil, &stderr)
		require.True(t, c.Parse([]string{"."}))
		c.Find(t.Context()).Close()
		return stderr.String()
	}
	assert.Equal(t, "test: no log found: the paths hold no files\n", find())
	require.NoError(t, os.WriteFile("notes.txt", []byte("hello\n"), 0o600))
	assert.Regexp(t, `^test: no log found: every file was skipped, such as notes.txt: \w`, find())
}

func TestLogsThatAreMostlyPlainAreNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	const known = `{"level":"info","ts":"2025-03-07T09:15:02Z","msg":"m"}` + "\n"
	for plain := range 6 {
		require.NoError(t, os.WriteFile(fmt.Sprint(plain, ".log"), []byte(known+strings.Repeat("unknown\n", plain)), 0o600))
	}
	c := New("test", "", nil, nil, io.Discard)
	require.True(t, c.Parse([]string{"."}))
	logs := c.Find(t.Context())
	defer logs.Close()
	for _, err := range logs.Events(t.Context()) {
		require.NoError(t, err)
	}
	assert.Equal(t, []string{
		"most lines of 5.log are in no known format: 5 of 6",
		"most lines of 4.log are in no known format: 4 of 5",
		"most lines of 3.log are in no known format: 3 of 4",
		"other logs whose lines are mostly in no known format: 1 (-skipped lists them)",
	}, DescribePlain(c.Skipped(logs), filepath.Clean))
}
