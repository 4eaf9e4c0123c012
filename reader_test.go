package kubelog_test

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/logtest"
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

func TestReadSplitsDoNotMatter(t *testing.T) {
	logs := goldens(t)
	for _, name := range []string{"etcd.log", "kube-apiserver.log", "k3s.log"} {
		// Repeated, so that the Reader's buffer has to move.
		logs = append(logs, golden{name: name, log: bytes.Repeat(readFile(t, "testdata/"+name), 3)})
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
