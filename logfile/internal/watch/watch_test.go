package watch

import (
	"io"
	"os"
	"runtime"
	"testing"

	"github.com/fsnotify/fsnotify"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/logfile/internal/packtest"
)

// await returns the first status that ok accepts.
func await(t *testing.T, w *Watcher, ok func(Status) bool) Status {
	t.Helper()
	for {
		<-w.Changes
		changed, errs := w.Take()
		require.Empty(t, errs)
		for _, status := range changed {
			if ok(status) {
				return status
			}
		}
	}
}

func TestAFileIsKeptThroughItsLife(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be renamed")
	}
	notifier, _ := fsnotify.NewWatcher()
	for name, notifier := range map[string]*fsnotify.Watcher{"notified": notifier, "blind": nil} {
		t.Run(name, func(t *testing.T) {
			packtest.Files{"d/excluded": "x"}.Enter(t)
			packtest.Do(os.Symlink("..", "d/up"))
			w := start([]string{"d"}, func(path string) bool { return path == "d/excluded" }, notifier)
			defer w.Close()
			packtest.Files{"d/new/log": "first text"}.Write()
			file := await(t, w, func(s Status) bool { return s.Size == 10 }).File

			packtest.Do(os.Truncate("d/new/log", 5))
			assert.EqualValues(t, 10, await(t, w, func(s Status) bool { return s.Size == 5 }).Shrunk)
			packtest.Do(os.Rename("d/new/log", "d/moved"))
			assert.Equal(t, file, await(t, w, func(s Status) bool { return s.Path == "d/moved" }).File)
			packtest.Do(os.Remove("d/moved"))
			await(t, w, func(s Status) bool { return s.Gone() })

			assert.Equal(t, "first", string(packtest.Must(io.ReadAll(file))))
			assert.True(t, w.Release(file))
			w.List()
			assert.Empty(t, w.byPath)
		})
	}
}
