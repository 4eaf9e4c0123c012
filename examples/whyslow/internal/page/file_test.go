package page

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWriteFileReplacesOnlyAPage(t *testing.T) {
	released, err := os.ReadFile("testdata/first-release.html") // how such a page starts
	require.NoError(t, err)
	for name, test := range map[string]struct {
		content  string
		replaced bool
	}{
		"a page":                     {written(t, &Page{}), true},
		"a page of a release":        {string(released), true},
		"a page with other newlines": {strings.ReplaceAll(string(released), "\n", "\r\n"), true},
		"an empty file":              {"", true},
		"a log":                      {`{"level":"info"}` + "\n", false},
		"a log that quotes a page":   {"I0307 body:\n" + string(released), false},
		"another page":               {strings.Replace(string(released), "whyslow: ", "Notes on whyslow: ", 1), false},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "page.html")
			require.NoError(t, os.WriteFile(path, []byte(test.content), 0o644))
			p := &Page{Extent: "the new page"}
			writeErr := WriteFile(path, p)
			after, err := os.ReadFile(path)
			require.NoError(t, err)
			if test.replaced {
				require.NoError(t, writeErr)
				assert.Equal(t, written(t, p), string(after))
			} else {
				require.ErrorIs(t, writeErr, ErrNotAPage)
				assert.ErrorContains(t, writeErr, path)
				assert.Equal(t, test.content, string(after))
			}
		})
	}
}

func TestCheckReplaceable(t *testing.T) {
	assert.NoError(t, CheckReplaceable(filepath.Join(t.TempDir(), "new.html")))
	assert.NoError(t, CheckReplaceable(os.DevNull))
	assert.ErrorIs(t, CheckReplaceable(t.TempDir()), ErrNotAPage)
}

// A page is written beside the earlier one, so a failure leaves that whole. A second link to the
// earlier page shows that nothing was written into it.
func TestWriteFileLeavesTheEarlierPageUntilItIsDone(t *testing.T) {
	t.Chdir(t.TempDir())
	earlier := written(t, &Page{Extent: "earlier"})
	require.NoError(t, os.WriteFile("page.html", []byte(earlier), 0o600))
	require.NoError(t, os.Link("page.html", "earlier.html"))
	require.NoError(t, os.Symlink("page.html", "latest.html"))
	before, err := os.Stat("page.html")
	require.NoError(t, err)

	require.NoError(t, WriteFile("latest.html", &Page{Extent: "later"}))
	for name, want := range map[string]string{"earlier.html": earlier, "page.html": written(t, &Page{Extent: "later"})} {
		got, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, want, string(got), name)
	}
	after, err := os.Stat("page.html")
	require.NoError(t, err)
	assert.Equal(t, before.Mode(), after.Mode())
}
