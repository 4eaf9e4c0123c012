package cli

import (
	"os"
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
