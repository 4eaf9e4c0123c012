package input

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
)

func TestLiveTicksOnlyWhileItWaits(t *testing.T) {
	for name, test := range map[string]struct {
		writerPause, readerPause time.Duration
		want                     string
	}{
		"quiet writer":  {2500 * time.Millisecond, 0, "..x..x..x...x"},
		"steady writer": {400 * time.Millisecond, 0, "xx.xx"},
		"slow reader":   {0, time.Minute, "xxxx"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r, w := io.Pipe()
				go func() {
					for range 4 {
						time.Sleep(test.writerPause)
						must(io.WriteString(w, "x"))
					}
					w.Close()
				}()
				live, got, p := NewLive(t.Context(), r, 1100*time.Millisecond, func() error { return nil }), "", make([]byte, 1)
				for n, err := live.Read(p); err != io.EOF; n, err = live.Read(p) {
					if got += string(p[:n]); err == kubelog.ErrIdle {
						got += "."
					}
					time.Sleep(test.readerPause)
				}
				assert.Equal(t, test.want, got)
			})
		})
	}
}

func TestLivePausesAfterShortWaitsToo(t *testing.T) {
	for gap, want := range map[time.Duration]string{
		0:                    "xxxxxx",
		4 * time.Millisecond: "xx|xxx|x",
		time.Second:          "|x|x|x|x|x|x",
	} {
		synctest.Test(t, func(t *testing.T) {
			r, w := io.Pipe()
			go func() {
				for range 6 {
					time.Sleep(gap)
					must(io.WriteString(w, "x"))
				}
				w.Close()
			}()
			var got strings.Builder
			must(io.Copy(&got, NewLive(t.Context(), r, time.Hour, func() error { return got.WriteByte('|') })))
			assert.Equal(t, want, got.String(), gap)
		})
	}
}

func TestTailEndsAtARotation(t *testing.T) {
	for name, test := range map[string]struct {
		rotate func(path string, writer *os.File)
		rest   string
	}{
		"renamed": {func(path string, writer *os.File) {
			must(0, os.Rename(path, path+".1"))
			must(writer.WriteString("late\n"))
			must(0, os.WriteFile(path, []byte("new\n"), 0o644))
		}, "late\n"},
		"truncated":                 {func(_ string, writer *os.File) { must(0, writer.Truncate(0)) }, ""},
		"truncated and grown again": {func(path string, _ *os.File) { must(0, os.WriteFile(path, []byte("new and longer\n"), 0o644)) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "renamed" && runtime.GOOS == "windows" {
				t.Skip("an open file cannot be renamed")
			}
			path := filepath.Join(t.TempDir(), "log")
			writer := must(os.Create(path))
			defer writer.Close()
			tail := must(OpenTail(t.Context(), path, time.Millisecond))
			defer tail.Close()
			written := make(chan int)
			go func() { written <- must(writer.WriteString("old\n")) }()
			_, err := io.ReadFull(tail, make([]byte, 4))
			require.NoError(t, err)
			<-written

			test.rotate(path, writer)
			assert.Equal(t, test.rest, string(must(io.ReadAll(tail))))
		})
	}
}
