package logfile

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/packtest"
)

// A following is a loop over Follow that stalls whenever the test does not ask for more.
type following struct {
	*testing.T
	next   func() (*kubelog.Event, error, bool)
	cancel context.CancelFunc
}

func follow(t *testing.T, opts Options, paths ...string) *following {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be renamed")
	}
	set(t, &quiet, 30*time.Millisecond)
	set(t, &saveEvery, 20*time.Millisecond)
	opts.Now = today
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	next, stop := iter.Pull2(Follow(ctx, paths, &opts))
	t.Cleanup(stop)
	t.Cleanup(cancel)
	return &following{t, next, cancel}
}

func (f *following) event() *kubelog.Event {
	f.Helper()
	e, err, ok := f.next()
	require.True(f, ok, "the loop has ended")
	require.NoError(f, err)
	return e
}

func (f *following) failure() error {
	f.Helper()
	e, err, _ := f.next()
	require.Nil(f, e)
	return err
}

// expect takes the lines of numbered(from, to).
func (f *following) expect(from, to int) {
	f.Helper()
	for i := from; i < to; i++ {
		e := f.event()
		require.Equal(f, fmt.Sprint("n", i), message(e))
		require.NoError(f, e.Err)
	}
}

// interrupt returns the messages that still come.
func (f *following) interrupt() (rest []string) {
	f.Helper()
	f.cancel()
	for e, err, ok := f.next(); ok; e, err, ok = f.next() {
		require.NoError(f, err)
		rest = append(rest, message(e))
	}
	return rest
}

// numbered is lines of klog, each of which could get another line.
func numbered(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		text.WriteString(klogAt(epoch, fmt.Sprint("n", i)))
	}
	return text.String()
}

func write(name, text string) { files{name: text}.Write() }
func read(name string) string { return string(packtest.Must(os.ReadFile(name))) }
func move(from, to string)    { packtest.Do(os.Rename(from, to)) }

func add(name, text string) {
	f := packtest.Must(os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0))
	packtest.Must(f.WriteString(text))
	packtest.Do(f.Close())
}

// rotations each move d/k.log away for the nth time, and leave it empty.
var rotations = map[string]func(n int){
	"renumbered": func(n int) {
		for ; n > 1; n-- {
			move(fmt.Sprint("d/k.log.", n-1), fmt.Sprint("d/k.log.", n))
		}
		move("d/k.log", "d/k.log.1")
		write("d/k.log", "")
	},
	"dated": func(n int) {
		move("d/k.log", fmt.Sprint("d/k.log.20250307-09150", n))
		write("d/k.log", "")
	},
	"copied and truncated": func(n int) {
		write(fmt.Sprint("d/k.log-2025030", n), read("d/k.log"))
		write("d/k.log", "")
	},
	"compressed": func(n int) {
		write(fmt.Sprint("d/k.log-2025030", n, ".gz"), gz(read("d/k.log")))
		packtest.Do(os.Remove("d/k.log"))
		write("d/k.log", "")
	},
	"compressed and truncated": func(n int) {
		write(fmt.Sprint("d/k.log-2025030", n, ".gz"), gz(read("d/k.log")))
		write("d/k.log", "")
	},
}

func TestFollowThroughRotations(t *testing.T) {
	for name, rotate := range rotations {
		for _, path := range []string{"d", "d/k.log"} {
			for _, restarts := range []bool{false, true} {
				t.Run(fmt.Sprint(name, " ", path, " ", restarts), func(t *testing.T) {
					files{"d/k.log": numbered(0, 3000)}.Enter(t)
					opts := Options{StateFile: "d/state", Year: 2021, Location: time.UTC}
					f := follow(t, opts, path)
					meanwhile := func(change func()) {
						if restarts {
							require.Empty(t, f.interrupt())
						}
						change()
						if restarts {
							f = follow(t, opts, path)
						}
					}
					f.expect(0, 10)
					meanwhile(func() {
						add("d/k.log", numbered(3000, 3010))
						rotate(1)
						add("d/k.log", numbered(3010, 3100))
						rotate(2)
						add("d/k.log", numbered(3100, 3105))
					})
					f.expect(10, 3105)
					meanwhile(func() {
						rotate(3)
						add("d/k.log", numbered(3105, 3110))
					})
					f.expect(3105, 3110)
					meanwhile(func() { add("d/k.log", numbered(3110, 3111)) })
					f.expect(3110, 3111)
					assert.Empty(t, f.interrupt())
				})
			}
		}
	}
}

func TestFollowANamedFileLeavesItsPast(t *testing.T) {
	files{"k.log.1": numbered(0, 5), "k.log": numbered(5, 10), "other.log": numbered(0, 5)}.Enter(t)
	f := follow(t, Options{}, "k.log")
	f.expect(5, 10)
	write("k.log.2.gz", gz(read("k.log.1")))
	move("k.log", "k.log.1")
	write("k.log", numbered(10, 15))
	f.expect(10, 15)
}

func TestFollowTakesUpFiles(t *testing.T) {
	files{"d/a": numbered(0, 1), "d/empty": "", "d/prose": "starting\n", "d/bundle": gz(files{"x": numbered(1, 3)}.Tar())}.Enter(t)
	f := follow(t, Options{}, "d")
	assert.ElementsMatch(t, []string{"n0", "n1", "n2"}, []string{message(f.event()), message(f.event()), message(f.event())})
	add("d/empty", numbered(3, 5))
	f.expect(3, 5)
	write("d/new/folder/log", numbered(5, 7))
	f.expect(5, 7)
	add("d/prose", numbered(7, 8))
	assert.Equal(t, "starting", message(f.event()))
	f.expect(7, 8)
}

func TestFollowWaitsForTheEndOfALine(t *testing.T) {
	line := numbered(1, 2)
	files{"log": numbered(0, 1) + line[:20]}.Enter(t)
	f := follow(t, Options{}, "log")
	f.expect(0, 1)
	add("log", line[20:]+"I0307 09:00:00.000000       1 a.go:1] no end")
	f.expect(1, 2)
	assert.Equal(t, []string{"no end"}, f.interrupt())
}

func TestFollowFlagsALateContinuation(t *testing.T) {
	files{"log": klogAt(epoch, `"dump" text=<`)}.Enter(t)
	f := follow(t, Options{}, "log")
	f.event()
	add("log", "\tlate\n >\n")
	assert.ErrorIs(t, f.event().Err, kubelog.ErrIdle)
}

func TestFollowSaysWhatIsLost(t *testing.T) {
	files{"log": numbered(0, 20_000)}.Enter(t)
	opts := Options{StateFile: "state", Year: 2021, Location: time.UTC}
	f := follow(t, opts, "log")
	f.expect(0, 1)
	write("log", numbered(30_000, 30_002))
	var err error
	for err == nil { // what had been read still comes
		var ok bool
		_, err, ok = f.next()
		require.True(t, ok)
	}
	assert.ErrorIs(t, err, ErrLost)
	f.expect(30_000, 30_002)
	f.interrupt()

	write("log", numbered(40_000, 40_002))
	f = follow(t, opts, "log")
	assert.ErrorContains(t, f.failure(), "while nobody followed")
	f.expect(40_000, 40_002)
}

func TestFollowLetsGoOfARemovedFile(t *testing.T) {
	set(t, &linger, time.Millisecond)
	files{"d/a": numbered(0, 2), "d/b": ""}.Enter(t)
	f := follow(t, Options{StateFile: "state"}, "d")
	f.expect(0, 2)
	for !strings.Contains(read("state"), "d/a") {
		add("d/b", numbered(9, 10))
		f.expect(9, 10)
	}
	packtest.Do(os.Remove("d/a"))
	for strings.Contains(read("state"), "d/a") {
		add("d/b", numbered(9, 10))
		f.expect(9, 10)
	}
}

func TestFollowCrossesNewYear(t *testing.T) {
	for _, restarts := range []bool{false, true} {
		files{"d/etcd": zapOn("2020-12-31+01"), "d/api": klogOn("1231")}.Enter(t)
		f := follow(t, Options{StateFile: "state"}, "d")
		f.event()
		f.event()
		if restarts {
			f.interrupt()
			f = follow(t, Options{StateFile: "state"}, "d")
		}
		move("d/api", "d/api.1")
		write("d/api", klogOn("0101"))
		assert.Equal(t, "2021-01-01T10:00:00+01:00", f.event().Time.Format(time.RFC3339))
		f.interrupt()
	}
}

func TestFollowAPipeBesideAFile(t *testing.T) {
	files{"log": numbered(0, 1)}.Enter(t)
	r, w := io.Pipe()
	f := follow(t, Options{Stdin: r}, "log", "-")
	f.expect(0, 1)
	packtest.Must(io.WriteString(w, numbered(1, 3)))
	w.Close()
	f.expect(1, 3)

	f = follow(t, Options{Stdin: strings.NewReader(numbered(0, 1))}, "absent", "-")
	assert.ErrorIs(t, f.failure(), os.ErrNotExist)
	f.expect(0, 1)
	assert.NoError(t, f.failure(), "with nothing left to follow, the loop ends")
}

func TestWhatWasNotFlushedIsNotSaved(t *testing.T) {
	files{"log": numbered(0, 3)}.Enter(t)
	var full error
	f := follow(t, Options{StateFile: "state", Flush: func() error { return full }}, "log")
	f.expect(0, 1)
	full = errors.New("disk full")
	var err error
	for err == nil {
		_, err, _ = f.next()
	}
	assert.Equal(t, full, err)
	f.interrupt()
	follow(t, Options{StateFile: "state"}, "log").expect(0, 3)
}

func TestTheEventAtWhichTheLoopIsLeftComesAgain(t *testing.T) {
	files{"log": numbered(0, 10)}.Enter(t)
	set(t, &quiet, time.Millisecond)
	var got []string
	for _, last := range []string{"n0", "n3", "n3", "n9", "n9"} {
		var first string
		for e, err := range Follow(t.Context(), []string{"log"}, &Options{StateFile: "state"}) {
			require.NoError(t, err)
			first = cmp.Or(first, message(e))
			if message(e) == last {
				break
			}
		}
		got = append(got, first)
	}
	assert.Equal(t, []string{"n0", "n0", "n3", "n3", "n9"}, got)
}

func TestABadStateFileIsLeftAlone(t *testing.T) {
	const header = `{"format":"kubelog-follow-state","version":1`
	for text, want := range map[string]string{
		numbered(0, 1):                           "not a state file",
		zapAt(epoch, "m"):                        "not a state file",
		header:                                   "not a state file, or a damaged one",
		header + "0}":                            "version 10, from a newer kubelog",
		header + `,"logs":[{"checkpoint":"x"}]}`: "not a checkpoint",
		header + `,"logs":[{"head":{"size":9999}}]}`: "makes no sense",
	} {
		files{"state": text, "log": numbered(0, 1)}.Enter(t)
		f := follow(t, Options{StateFile: "state"}, "log")
		assert.ErrorContains(t, f.failure(), want)
		assert.Empty(t, f.interrupt())
		assert.Equal(t, text, read("state"))
	}
	assert.ErrorContains(t, follow(t, Options{StateFile: "absent/state"}, "log").failure(), "cannot save the state")
}

var addState = flag.String("add-state", "", "write testdata/state/`name`.json")

// Every release must open the samples of all earlier ones. None is ever changed or removed.
func TestStoredStates(t *testing.T) {
	folder := packtest.Must(filepath.Abs("testdata/state"))
	before := files{"d/etcd.log": zapOn("2020-12-31+01"), "d/k.log.1": klogOn("1230"), "d/k.log": klogOn("1231", "1231")}
	if *addState != "" {
		before.Enter(t)
		f := follow(t, Options{StateFile: filepath.Join(folder, *addState+".json")}, "d")
		for range 4 {
			f.event()
		}
		f.interrupt()
	}
	samples := packtest.Must(filepath.Glob(filepath.Join(folder, "*.json")))
	require.NotEmpty(t, samples)
	for _, sample := range samples {
		files{
			"state": read(sample), "d/etcd.log": before["d/etcd.log"], "d/k.log.2.gz": gz(before["d/k.log.1"]),
			"d/k.log.1": before["d/k.log"] + klogOn("0101"), "d/k.log": klogOn("0102"),
		}.Enter(t)
		f := follow(t, Options{StateFile: "state"}, "d")
		for _, want := range []string{"3 2021-01-01T10:00:00+01:00", "1 2021-01-02T10:00:00+01:00"} {
			e := f.event()
			assert.Equal(t, want, fmt.Sprint(e.Line, " ", e.Time.Format(time.RFC3339)), sample)
		}
		assert.Empty(t, f.interrupt())
	}
}
