package reading

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

func now() time.Time { return time.Date(2027, time.June, 15, 12, 0, 0, 0, time.UTC) }

// in2024 leaves no year or zone to be found.
func in2024() *kubelog.Options { return &kubelog.Options{Year: 2024, Location: time.UTC} }

// A result is all of an event.
type result struct {
	logtest.Event
	Raw    string
	Offset int64
}

func resultOf(e *kubelog.Event) result { return result{logtest.Flatten(e), e.Raw.String(), e.Offset} }

// scanAll returns the events that r has left.
func scanAll(r *kubelog.Reader) (all []result) {
	for r.Scan() {
		all = append(all, resultOf(r.Event()))
	}
	return all
}

// read returns the events of a log in any format.
func read(t *testing.T, log string, opts *kubelog.Options) []result {
	t.Helper()
	r := k3slog.NewReader(strings.NewReader(log), opts)
	all := scanAll(r)
	require.NoError(t, r.Err())
	return all
}

// A chunked returns at most size bytes from each Read.
type chunked struct {
	src  io.Reader
	size int
}

func (c chunked) Read(p []byte) (int, error) { return c.src.Read(p[:min(len(p), c.size)]) }

// TestMain thins out the long lists for -short, with which the tests run under an emulator
// and the race detector.
func TestMain(m *testing.M) {
	flag.Parse()
	envelopes = thinned(envelopes)
	if testing.Short() {
		*shuffles /= 5
	}
	m.Run()
}

// thinned returns list, or for -short its first element and every fifth after that.
func thinned[T any](list []T) (some []T) {
	for i, element := range list {
		if i%5 == 0 || !testing.Short() {
			some = append(some, element)
		}
	}
	return some
}

func TestReadSplitsDoNotMatter(t *testing.T) {
	logs := thinned(goldens(t))
	for _, name := range []string{"etcd.log", "kube-apiserver.log", "k3s.log"} {
		// Repeated, so that the Reader's buffer has to move.
		logs = append(logs, golden{name: name, log: bytes.Repeat(readFile(t, "../../../testdata/"+name), 3)})
	}
	splits := []func(io.Reader) io.Reader{
		iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader,
		func(r io.Reader) io.Reader { return chunked{r, 61} },
		func(r io.Reader) io.Reader { return chunked{r, 4099} },
	}
	for _, g := range logs {
		t.Run(g.name, func(t *testing.T) {
			for _, lookahead := range []int{-1, 300, 1 << 20} {
				opts := &kubelog.Options{Lookahead: lookahead, Now: now}
				want := read(t, string(g.log), opts)
				for _, split := range splits {
					logtest.Equal(t, want, scanAll(k3slog.NewReader(split(bytes.NewReader(g.log)), opts)))
				}
			}
		})
	}
}

func TestResetForgetsEarlierInput(t *testing.T) {
	opts := &kubelog.Options{Now: now}
	r := k3slog.NewReader(nil, opts)
	all := goldens(t)
	for i, g := range all {
		want := read(t, string(g.log), opts)
		for _, before := range []golden{all[(i+1)%len(all)], all[(i+len(all)/2)%len(all)], g} {
			r.Reset(bytes.NewReader(before.log))
			require.True(t, r.Scan()) // and the rest is abandoned
			r.Reset(bytes.NewReader(g.log))
			logtest.Equal(t, want, scanAll(r))
		}
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestReadErrorLosesNothing(t *testing.T) {
	errDisk := errors.New("disk on fire")
	for _, c := range []envelope{envelopes[0], cri} {
		log := c.carry(everyRecord(), "node-a")
		for n := 0; n < len(log); n += 13 {
			opts := &kubelog.Options{Lookahead: n%2*1000 - 1, Now: now}
			r := k3slog.NewReader(io.MultiReader(strings.NewReader(log[:n]), iotest.ErrReader(errDisk)), opts)
			want, got := read(t, log[:n], opts), scanAll(r)
			var cut []string
			for i := range got {
				if strings.HasPrefix(got[i].Err, "a failure to read") {
					cut = append(cut, got[i].Raw)
					got[i].Err = want[i].Err
				}
			}
			logtest.Equal(t, want, got)
			lastLine := log[strings.LastIndexByte(log[:n], '\n')+1 : n]
			if len(lastLine) > len(receivedTime+" stderr F ") {
				require.Len(t, cut, 1, "events that end in %q", lastLine)
				require.True(t, strings.HasSuffix(cut[0], lastLine[len(lastLine)-1:]))
			} else if lastLine == "" && c.name == "bare" {
				require.Empty(t, cut)
			}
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
		start := strings.NewReader(header + "kept\n")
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
		calls++
		if calls%20 != 0 {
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
	if len(piece) > len(p) {
		l.pieces[0] = piece[len(p):]
		return copy(p, piece), nil
	}
	l.pieces = l.pieces[1:]
	if piece == "" {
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
		"ends a line without its F": {[]string{receivedTime + " stderr P " + header + "a\n", "", "", "", "", "b\n"}, "a", 2},
		"before the first byte":     {[]string{"", "", header + "a\n"}, "a", 0},
		"after a byte order mark":   {[]string{utf16[:3], "", utf16[3:]}, "café", 0},
	} {
		t.Run(name, func(t *testing.T) {
			src := &live{c.pieces}
			opts := in2024()
			opts.Lookahead = -1 // which would take the first pause
			r := k3slog.NewReader(src, opts)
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
