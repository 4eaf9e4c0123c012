package logfile

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/logfile/internal/packtest"
)

// The tests that run under synctest take no real time, and fail if a goroutine is left behind.

func TestLiveGivesTheLastRecordOfAQuietStreamAndDatesItAsAFileWould(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		body, w := io.Pipe()
		defer body.Close()
		go func() {
			time.Sleep(time.Minute)
			fmt.Fprint(w, klogAt(second(0), "first")+klogAt(second(1), "second"))
			time.Sleep(400 * time.Millisecond)
			fmt.Fprint(w, zapAt(second(2), "dated")+klogAt(second(3), "last"))
		}()
		start := time.Now()
		r := k3slog.NewReader(Live(ctx, body), nil)
		for i := range 4 {
			require.True(t, r.Scan())
			assert.Equal(t, second(i).Format(time.RFC3339), r.Event().Time.Format(time.RFC3339))
		}
		assert.Less(t, time.Since(start), time.Minute+3*time.Second)
		cancel()
		assert.False(t, r.Scan())
		assert.ErrorIs(t, r.Err(), context.Canceled)
	})
}

func TestStreamsComeAndGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewStreams(nil)
		add := func(pod, text string) *io.PipeWriter {
			body, w := io.Pipe()
			s.Add(kubelog.Origin{Namespace: "shop", Pod: pod}, body)
			fmt.Fprint(w, text)
			time.Sleep(10 * time.Second)
			return w
		}
		go func() {
			a := add("a", klogAt(second(0), "one"))
			add("b", gz(klogAt(second(1), "two"))).Close()
			time.Sleep(time.Second)
			add("c", klogAt(second(2), "three")).CloseWithError(errors.New("connection lost"))
			add("d", klogAt(second(3), "four")).CloseWithError(context.Canceled)
			s.CloseAdd()
			add("too-late", klogAt(second(4), "unread"))
			fmt.Fprint(a, klogAt(second(5), "five"))
			a.Close()
		}()
		var got []string
		for e, err := range s.Events(t.Context()) {
			if err != nil {
				got = append(got, err.Error())
			} else {
				got = append(got, fmt.Sprint(e.Origin, " ", e.Line, " ", e.Message))
			}
		}
		assert.Equal(t, []string{"shop/a 1 one", "shop/b 1 two", "shop/c 1 three", "shop/c: connection lost", "shop/d 1 four", "shop/a 2 five"}, got)
	})
}

func TestHoweverTheLoopOverStreamsEndsItClosesThem(t *testing.T) {
	full := errors.New("disk full")
	for how, want := range map[string][]string{"break": {"one"}, "cancel": {"one", "held"}, "flush": {"one", "disk full"}} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var failure error
			s := NewStreams(&Options{Lookahead: -1, Flush: func() error { return failure }})
			talking, w := io.Pipe()
			silent, silentWriter := io.Pipe()
			s.Add(kubelog.Origin{Pod: "a"}, talking)
			s.Add(kubelog.Origin{Pod: "b"}, silent)
			go fmt.Fprint(w, klogAt(second(0), "one")+klogAt(second(1), "held"))
			var got []string
			for e, err := range s.Events(ctx) {
				if err != nil {
					got = append(got, err.Error())
					continue
				}
				got = append(got, message(e))
				if how == "break" {
					break
				}
				if how == "cancel" {
					cancel()
				} else {
					failure = full
				}
			}
			assert.Equal(t, want, got, how)
			for _, w := range []*io.PipeWriter{w, silentWriter} {
				_, err := fmt.Fprintln(w)
				assert.ErrorIs(t, err, io.ErrClosedPipe, how)
			}
			for e, err := range s.Events(ctx) {
				assert.Error(t, err, "in a second loop")
				assert.Nil(t, e)
			}
		})
	}
}

func TestStreamsAllocateNothingOnceWarm(t *testing.T) {
	allocations := func(lines int) float64 {
		log := strings.Repeat(zapAt(epoch, "ready"), lines)
		return testing.AllocsPerRun(3, func() {
			s := NewStreams(nil)
			s.Add(kubelog.Origin{Pod: "a"}, io.NopCloser(strings.NewReader(log)))
			s.CloseAdd()
			seen := 0
			for _, err := range s.Events(t.Context()) {
				assert.NoError(t, err)
				seen++
			}
			require.Equal(t, lines, seen)
		})
	}
	assert.Less(t, allocations(11_000)-allocations(1000), 200.0, "for 10,000 more events") // each wait for a chunk has a timer
}

// A counter notes the requests that a Joiner yields.
type counter struct {
	*etcdlog.Joiner
	requests []string
}

func newCounter() *counter {
	c := new(counter)
	c.Joiner = etcdlog.NewJoiner(func(r *etcdlog.SlowRequest) {
		c.requests = append(c.requests, fmt.Sprint(r.ApplyLine, r.TraceLine, r.StatsLine, r.Took))
	})
	return c
}

// slowLog returns a log that ends in the lines of a slow request, and the requests that a batch finds in it.
func slowLog(t *testing.T) (log []byte, requests []string) {
	t.Helper()
	log = packtest.Must(os.ReadFile("../testdata/etcd.log"))
	end := bytes.LastIndex(log, []byte(`"request stats"`))
	log = log[:end+bytes.IndexByte(log[end:], '\n')+1]
	batch := newCounter()
	for e, err := range k3slog.NewReader(bytes.NewReader(log), nil).All() {
		assert.NoError(t, err)
		_ = batch.Add(e)
	}
	withoutFlush := len(batch.requests)
	batch.Flush()
	require.Less(t, withoutFlush, len(batch.requests))
	return log, batch.requests
}

func TestLiveAndBatchCountsAgreeOnStreamsAndPipes(t *testing.T) {
	log, want := slowLog(t)
	loops := map[string]func(context.Context, io.ReadCloser, *Options) iter.Seq2[*kubelog.Event, error]{
		"Streams": func(ctx context.Context, body io.ReadCloser, opts *Options) iter.Seq2[*kubelog.Event, error] {
			s := NewStreams(opts)
			s.Add(kubelog.Origin{Pod: "etcd"}, body)
			return s.Events(ctx)
		},
		"Follow": func(ctx context.Context, body io.ReadCloser, opts *Options) iter.Seq2[*kubelog.Event, error] {
			opts.Stdin = body
			return Follow(ctx, []string{"-"}, opts)
		},
	}
	for name, loop := range loops {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			body, w := io.Pipe()
			defer body.Close()
			go func() {
				for line := range bytes.Lines(log) {
					_, _ = w.Write(line)
					time.Sleep(200 * time.Millisecond) // so the source pauses within each request
				}
				time.Sleep(7 * time.Second)
				cancel()
			}()
			live := newCounter()
			for e, err := range loop(ctx, body, &Options{Tick: live.Tick}) {
				require.NoError(t, err)
				_ = live.Add(e)
			}
			assert.Equal(t, want, live.requests, name)
		})
	}
}

func TestLiveAndBatchCountsAgreeOnFiles(t *testing.T) {
	log, want := slowLog(t)
	files{"etcd.log": ""}.Enter(t)
	file := packtest.Must(os.OpenFile("etcd.log", os.O_WRONLY, 0))
	defer file.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()

	// The clock of the Joiner goes on by 200 ms for each line, and then by a second for each tick.
	live, now := newCounter(), epoch
	unwritten, unread := log, 0
	tick := func(time.Time) {
		if unread > 0 {
			return
		}
		line := unwritten[:bytes.IndexByte(unwritten, '\n')+1]
		unwritten = unwritten[len(line):]
		now = now.Add(200 * time.Millisecond)
		if len(line) == 0 {
			now = now.Add(800 * time.Millisecond)
		} else {
			packtest.Must(file.Write(line))
			unread++
		}
		live.Tick(now)
		if len(live.requests) >= len(want) {
			cancel()
		}
	}
	for e, err := range Follow(ctx, []string{"etcd.log"}, &Options{Tick: tick, timing: brisk}) {
		require.NoError(t, err)
		_ = live.Add(e)
		unread--
	}
	assert.Equal(t, want, live.requests)
}

func TestAnOpenRecordDoesNotHoldUpABusyStream(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		body, w := io.Pipe()
		const prefix = "Mar  7 09:00:00 node-a "
		go func() {
			defer w.Close()
			for i := range 100 {
				if i%25 == 0 {
					fmt.Fprint(w, prefix+fmt.Sprint("kubelet[", i+1, "]: ")+klogAt(epoch, "open"))
				}
				fmt.Fprint(w, prefix+"etcd[1]: "+zapAt(time.Now(), "busy"))
				time.Sleep(200 * time.Millisecond)
			}
		}()
		start := time.Now()
		for e, err := range k3slog.NewReader(Live(t.Context(), body), nil).All() {
			require.NoError(t, err)
			if message(e) == "busy" {
				assert.LessOrEqual(t, time.Since(e.Time), max(1200*time.Millisecond, 4*time.Second-e.Time.Sub(start)))
			}
		}
	})
}

func TestACompressedStreamIsReadAsItIsFlushed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		body, w := io.Pipe()
		go func() {
			z := gzip.NewWriter(w)
			fmt.Fprint(z, zapAt(epoch, "one"))
			z.Flush()
		}()
		s := NewStreams(nil)
		s.Add(kubelog.Origin{}, body)
		for e, err := range s.Events(t.Context()) {
			require.NoError(t, err)
			assert.Equal(t, "one", message(e))
			break
		}
	})
}

// A line that is written while the loop is busy has not been seen, so that time must not be told yet.
func TestFollowTellsTheTimeAtWhichItLooked(t *testing.T) {
	files{"a.log": zapAt(epoch, "one")}.Enter(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var yielded, told time.Time
	tick := func(now time.Time) {
		if !yielded.IsZero() {
			told = now
			cancel()
		}
	}
	for _, err := range Follow(ctx, []string{"a.log"}, &Options{Tick: tick}) {
		assert.NoError(t, err)
		yielded = time.Now()
	}
	assert.WithinRange(t, told, yielded.Add(-time.Minute), yielded)
}
