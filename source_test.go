package kubelog_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestReadErrorLosesNothing(t *testing.T) {
	errDisk := errors.New("disk on fire")
	for _, c := range []carrier{carriers[0], cri} {
		log := c.carry(everyRecord(), "node-a")
		for n := 0; n < len(log); n += 13 {
			opts := &kubelog.Options{Lookahead: n%2*1000 - 1, Now: now}
			r := k3slog.NewReader(io.MultiReader(strings.NewReader(log[:n]), iotest.ErrReader(errDisk)), opts)
			logtest.Equal(t, read(t, log[:n], opts), scanAll(r))
			require.ErrorIs(t, r.Err(), errDisk)
			require.False(t, r.Scan())

			r.Reset(strings.NewReader(""))
			require.False(t, r.Scan())
			require.NoError(t, r.Err())
		}
	}
}

func TestBrokenSources(t *testing.T) {
	for count, want := range map[int]string{0: io.ErrNoProgress.Error(), -1: "impossible count", 1 << 30: "impossible count"} {
		start := strings.NewReader(header + "kept")
		r := k3slog.NewReader(readerFunc(func(p []byte) (int, error) {
			if start.Len() > 0 {
				return start.Read(p)
			}
			return count, nil
		}), &kubelog.Options{Lookahead: 1 << 20})
		assert.Equal(t, []string{"1 klog: kept"}, outline(scanAll(r)))
		assert.ErrorContains(t, r.Err(), want)
	}
}

func TestSourceThatSometimesReturnsNothing(t *testing.T) {
	src, calls := iotest.OneByteReader(strings.NewReader(everyRecord())), 0
	r := k3slog.NewReader(readerFunc(func(p []byte) (int, error) {
		if calls++; calls%20 != 0 {
			return 0, nil
		}
		return src.Read(p)
	}), in2024())
	logtest.Equal(t, read(t, everyRecord(), in2024()), scanAll(r))
	require.NoError(t, r.Err())
}

// A live source delivers one piece for each Read, and is idle for an empty one.
type live struct{ pieces []string }

func (l *live) Read(p []byte) (int, error) {
	if len(l.pieces) == 0 {
		return 0, io.EOF
	}
	piece := l.pieces[0]
	if l.pieces = l.pieces[1:]; piece == "" {
		return 0, fmt.Errorf("no change to the file: %w", kubelog.ErrIdle)
	}
	return copy(p, piece), nil
}

func TestErrIdle(t *testing.T) {
	utf16 := encodings["UTF-16LE"](header + "café\n")
	for name, c := range map[string]struct {
		pieces []string
		want   string
		unread int // pieces, when the first event comes
	}{
		"closes a quiet record":     {[]string{header + "a\n", "", "", "", "b\n"}, "a", 2},
		"not at once":               {[]string{header + "a\n", "", "b\n", "", "", "", "c\n"}, "a\nb", 2},
		"never in mid-line":         {[]string{header + "a", "", "", "", "b\n", "", "", "", "c\n"}, "ab", 2},
		"ends a line without its F": {[]string{carrierTime + " stderr P " + header + "a\n", "", "", "", "", "b\n"}, "a", 2},
		"before the first byte":     {[]string{"", "", header + "a\n"}, "a", 0},
		"after a byte order mark":   {[]string{utf16[:3], "", utf16[3:]}, "café", 0},
	} {
		t.Run(name, func(t *testing.T) {
			src := &live{c.pieces}
			r := k3slog.NewReader(src, in2024())
			require.True(t, r.Scan())
			assert.Equal(t, c.want, r.Event().Message.String())
			assert.Len(t, src.pieces, c.unread)
			scanAll(r)
			assert.NoError(t, r.Err())
		})
	}
}

func TestErrIdleEndsTheLookahead(t *testing.T) {
	src := &live{[]string{header + "a\n" + header + "b\n", logrusAt("2022-03-07T09:15:03Z") + "\n", "", "never needed\n"}}
	r := k3slog.NewReader(src, &kubelog.Options{Lookahead: 1 << 20})
	require.True(t, r.Scan())
	assert.Equal(t, 2022, r.Event().Time.Year())
	assert.Len(t, src.pieces, 1)
}

func TestBrokenUTF16(t *testing.T) {
	encode := encodings["UTF-16LE"]
	for log, want := range map[string]string{
		encode("ab") + "c":                  "ab\ufffd",
		encode("ab") + "\x3d\xd8":           "ab\ufffd",
		encode("ab") + "\x3d\xd8" + "c\x00": "ab\ufffdc",
	} {
		assert.Equal(t, []string{"1 plain: " + want}, outline(read(t, log, nil)))
	}
}
