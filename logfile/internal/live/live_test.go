package live

import (
	"context"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
)

// drip writes an x after each of n gaps.
func drip(n int, gap time.Duration) io.ReadCloser {
	r, w := io.Pipe()
	go func() {
		for range n {
			time.Sleep(gap)
			_, _ = io.WriteString(w, "x")
		}
		w.Close()
	}()
	return r
}

func TestOnlyALiveStreamIsIdle(t *testing.T) {
	for name, test := range map[string]struct {
		writerPause, readerPause time.Duration
		want                     string // a dot for each ErrIdle
	}{
		"quiet writer":       {2200 * time.Millisecond, 0, "x..x....x.....x"},
		"stumbling writer":   {900 * time.Millisecond, 0, "xxxx"},
		"trickling writer":   {1400 * time.Millisecond, 0, "xxx...x"},
		"very slow consumer": {0, time.Minute, "xxxx"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := NewReader(t.Context(), drip(4, test.writerPause), func() error { return nil })
				var got string
				p := make([]byte, 1)
				for n, err := r.Read(p); err != io.EOF; n, err = r.Read(p) {
					got += string(p[:n])
					if err == kubelog.ErrIdle {
						got += "."
					}
					time.Sleep(test.readerPause)
				}
				assert.Equal(t, test.want, got)
			})
		})
	}
}

func TestShortWaitsAddUpToAPause(t *testing.T) {
	for gap, want := range map[time.Duration]string{
		0:                      "xxxxxx",
		4 * time.Millisecond:   "xx|xxx|x",
		100 * time.Millisecond: "x|x|x|x|x|x",
	} {
		synctest.Test(t, func(t *testing.T) {
			var got strings.Builder
			_, err := io.Copy(&got, NewReader(t.Context(), drip(6, gap), func() error { return got.WriteByte('|') }))
			assert.NoError(t, err)
			assert.Equal(t, want, got.String(), gap)
		})
	}
}

func TestTheContextEndsTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, w := io.Pipe()
		defer w.Close()
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Hour)
		defer cancel()
		_, err := io.ReadAll(NewReader(ctx, r, nil))
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	})
}
