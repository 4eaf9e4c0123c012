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
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/follow"
	"github.com/kubelog/kubelog/logfile/internal/packtest"
)

// A following is a loop over Follow that stalls whenever the test does not ask for more.
type following struct {
	*testing.T
	next   func() (*kubelog.Event, error, bool)
	cancel context.CancelFunc
}

// brisk is a timing in which a test waits for little.
var brisk = follow.Timing{
	Quiet: 30 * time.Millisecond, Linger: 300 * time.Millisecond, Remember: time.Minute, Abandoned: time.Hour, Save: 20 * time.Millisecond,
}

func startFollowing(t *testing.T, opts Options, paths ...string) *following {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be renamed")
	}
	opts.timing = cmp.Or(opts.timing, brisk)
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
					f := startFollowing(t, opts, path)
					meanwhile := func(change func()) {
						if restarts {
							require.Empty(t, f.interrupt())
						}
						change()
						if restarts {
							f = startFollowing(t, opts, path)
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
	f := startFollowing(t, Options{}, "k.log")
	f.expect(5, 10)
	write("k.log.2.gz", gz(read("k.log.1")))
	move("k.log", "k.log.1")
	write("k.log", numbered(10, 15))
	f.expect(10, 15)
}

func TestFollowTakesUpFiles(t *testing.T) {
	files{"d/a": numbered(0, 1), "d/empty": "", "d/prose": "starting\n", "d/bundle": gz(files{"x": numbered(1, 3)}.Tar())}.Enter(t)
	f := startFollowing(t, Options{}, "d")
	assert.ElementsMatch(t, []string{"n0", "n1", "n2"}, []string{message(f.event()), message(f.event()), message(f.event())})
	add("d/empty", numbered(3, 5))
	f.expect(3, 5)
	write("d/new/folder/log", numbered(5, 7))
	f.expect(5, 7)
	add("d/prose", numbered(7, 8))
	assert.Equal(t, "starting", message(f.event()))
	f.expect(7, 8)
}

func TestFollowPassesOverItsOwnOutputUnderAnyName(t *testing.T) {
	files{"d/k.log.1": numbered(0, 2)}.Enter(t)
	f := startFollowing(t, Options{}, "d")
	f.expect(0, 2)
	write("d/k.log", printed(t, numbered(0, 2)))
	write("d/other", numbered(2, 3))
	f.expect(2, 3)
	assert.Empty(t, f.interrupt())
}

func TestFollowWaitsForTheEndOfALine(t *testing.T) {
	line := numbered(1, 2)
	files{"log": numbered(0, 1) + line[:20]}.Enter(t)
	f := startFollowing(t, Options{}, "log")
	f.expect(0, 1)
	add("log", line[20:]+"I0307 09:00:00.000000       1 a.go:1] no end")
	f.expect(1, 2)
	assert.Equal(t, []string{"no end"}, f.interrupt())
}

func TestANameDoesNotEndALine(t *testing.T) {
	for _, name := range []string{"d/k.log.INFO.20250307-091501.812", "d/k.log.1"} {
		text := numbered(0, 2)
		files{name: text[:len(text)-3], "d/k.log": numbered(2, 3)}.Enter(t)
		f := startFollowing(t, Options{}, "d")
		assert.ElementsMatch(t, []string{"n0", "n2"}, []string{message(f.event()), message(f.event())})
		add("d/k.log", numbered(3, 4))
		f.expect(3, 4) // which takes a quiet time
		add(name, text[len(text)-3:])
		f.expect(1, 2)
	}
}

func TestALineWithoutAnEndComesOnceItsWriterIsGone(t *testing.T) {
	longAgo := time.Now().Add(-2 * brisk.Abandoned)
	for name, leave := range map[string]func(){
		"replaced":   func() { move("d/k.log", "d/old"); write("d/k.log", numbered(2, 3)) },
		"truncated":  func() { write("d/k.log", "") },
		"compressed": func() { write("d/old", gz(read("d/k.log"))); packtest.Do(os.Remove("d/k.log")) },
		"abandoned":  func() { packtest.Do(os.Chtimes("d/k.log", longAgo, longAgo)) },
	} {
		t.Run(name, func(t *testing.T) {
			files{"d/k.log": strings.TrimSuffix(numbered(0, 2), "\n")}.Enter(t)
			f := startFollowing(t, Options{StateFile: "state"}, "d")
			f.expect(0, 1)
			if name != "truncated" { // which leaves nothing for a later run
				f.interrupt()
			}
			leave()
			if name != "truncated" {
				f = startFollowing(t, Options{StateFile: "state"}, "d")
			}
			f.expect(1, 2)
		})
	}
}

func TestFollowAnExportThatIsCutAnywhere(t *testing.T) {
	var array, table []string
	for i := range 3 {
		line := strings.TrimSpace(numbered(i, i+1))
		array = append(array, fmt.Sprintf("{\n\"timestamp\": \"2021-03-07T08:00:00Z\",\n\"textPayload\": %q\n}", line))
		table = append(table, fmt.Sprintf("2021-03-07 08:00:00.000,%q,\"a\nb\"\n", line))
	}
	hasty := brisk
	hasty.Quiet = time.Millisecond
	for _, export := range []string{"[\n" + strings.Join(array, ",\n") + "\n]\n", "@timestamp,@message,note\n" + strings.Join(table, "")} {
		for cut := 1; cut < len(export); cut += 7 {
			files{"export": export[:cut]}.Enter(t)
			rounds := 0
			growLater := func() error { // by when all that could be taken for complete has been
				if rounds++; rounds == 2 {
					add("export", export[cut:])
				}
				return nil
			}
			quietSince := time.Now().Add(-time.Second)
			packtest.Do(os.Chtimes("export", quietSince, quietSince))
			f := startFollowing(t, Options{timing: hasty, Flush: growLater, StateFile: "state"}, "export")
			f.expect(0, 3)
			require.Empty(t, f.interrupt(), "cut at %d", cut)
		}
	}
}

func TestLogsThatStartAlikeAreTwo(t *testing.T) {
	banner := strings.Repeat("a banner without a time\n", 100) + numbered(0, 1)
	count := func(f *following, last string) (events int) {
		for events = 1; message(f.event()) != last; events++ {
		}
		return events
	}
	files{"d/a.log": banner + numbered(1, 50)}.Enter(t)
	f := startFollowing(t, Options{}, "d")
	assert.Equal(t, 150, count(f, "n49"))
	write("d/b.log", banner+numbered(50, 51))
	assert.Equal(t, 102, count(f, "n50"), "beside a longer one")

	files{"log": banner + numbered(1, 50)}.Enter(t)
	f = startFollowing(t, Options{}, "log")
	count(f, "n49")
	write("log", banner+numbered(50, 51))
	assert.Equal(t, 102, count(f, "n50"), "in place of a longer one")
}

func TestAFileThatOnlyStartsLikeAVanishedLogIsRead(t *testing.T) {
	export := func(from, to int) string {
		rows := "timestamp,message\n"
		for i := from; i < to; i++ {
			rows += "2021-03-07T08:00:00Z," + numbered(i, i+1)
		}
		return rows
	}
	files{"d/export-20250307.csv": export(0, 40)}.Enter(t)
	f := startFollowing(t, Options{StateFile: "state"}, "d")
	f.expect(0, 40)
	f.interrupt()
	packtest.Do(os.Remove("d/export-20250307.csv"))
	write("d/export-20250308.csv", export(40, 45))
	f = startFollowing(t, Options{StateFile: "state"}, "d")
	assert.ErrorContains(t, f.failure(), "export-20250307.csv: lines are lost, if any")
	f.expect(40, 45)
}

func TestASmallExportOnOneLineRepeatsNothing(t *testing.T) {
	entry := func(i int) string {
		return fmt.Sprintf(`{"timestamp":"2021-03-07T08:00:00Z","textPayload":%q},`, zapAt(epoch, fmt.Sprint("n", i)))
	}
	files{"export": "[" + entry(0)}.Enter(t)
	f := startFollowing(t, Options{StateFile: "state"}, "export")
	f.expect(0, 1)
	add("export", entry(1))
	f.expect(1, 2)
	f.interrupt()
	add("export", entry(2))
	startFollowing(t, Options{StateFile: "state"}, "export").expect(2, 3)
}

func TestAnInterruptDuringTheStartLeavesAUsableState(t *testing.T) {
	for pause := range 12 {
		files{"d/k.log": ""}.Enter(t)
		ctx, cancel := context.WithCancel(t.Context())
		for _, err := range Follow(ctx, []string{"d/k.log"}, &Options{StateFile: "state", Flush: func() error { cancel(); return nil }}) {
			require.NoError(t, err)
		}
		files{"d/k.log.2.gz": gz(numbered(0, 20_000)), "d/k.log.1.gz": gz(numbered(20_000, 40_000))}.Write()
		for _, name := range []string{"d/k.log.1.gz", "d/k.log.2.gz"} {
			packtest.Do(os.Chtimes(name, epoch, epoch))
		}
		ctx, cancel = context.WithTimeout(t.Context(), time.Duration(pause)*time.Millisecond)
		events := 0
		for _, err := range Follow(ctx, []string{"d/k.log"}, &Options{StateFile: "state"}) {
			require.NoError(t, err)
			events++
		}
		cancel()
		startFollowing(t, Options{StateFile: "state"}, "d/k.log").expect(events, min(events+1, 40_000))
	}
}

func TestAGoneLogIsForgottenAcrossShortRuns(t *testing.T) {
	files{"d/a": numbered(0, 1)}.Enter(t)
	f := startFollowing(t, Options{StateFile: "state"}, "d")
	f.expect(0, 1)
	write("d/a", numbered(1, 2))
	f.expect(1, 2)
	for i := 2; !strings.Contains(read("state"), "gone_since"); i++ {
		write("d/b", numbered(2, i+1))
		f.expect(i, i+1)
	}
	f.interrupt()
	write("state", regexp.MustCompile(`"gone_since": \d+`).ReplaceAllString(read("state"), `"gone_since": 1`))
	f = startFollowing(t, Options{StateFile: "state"}, "d/a", "d/b")
	add("d/a", numbered(9001, 9002))
	f.expect(9001, 9002)
	f.interrupt()
	assert.NotContains(t, read("state"), "gone_since")
}

func TestANamedFileIsReadThoughItsFolderComesFirst(t *testing.T) {
	files{"d/notes": "prose\n"}.Enter(t)
	assert.Equal(t, "prose", message(startFollowing(t, Options{}, "d", "d/notes").event()))
}

// Version 1 knew nothing of the files beside the target of a link, and took a copy for a log of its own.
func TestGoingOnFromVersion1(t *testing.T) {
	sample := read("testdata/state/links/v1.json")
	files{
		"state": sample, "pods/0.log.20250307-090000": numbered(0, 5), "pods/0.log": numbered(5, 8),
		"d/backup": numbered(100, 140), "d/k.log.1": numbered(100, 182),
	}.Enter(t)
	packtest.Do(os.Symlink("../pods/0.log", "d/web.log"))
	f := startFollowing(t, Options{StateFile: "state"}, "d")
	assert.ElementsMatch(t, []string{"n7", "n180", "n181"}, []string{message(f.event()), message(f.event()), message(f.event())})
	add("pods/0.log", numbered(8, 9))
	f.expect(8, 9)
}

func TestALogThatIsFetchedAgainGivesOnlyItsNewLines(t *testing.T) {
	files{"log": numbered(0, 500)}.Enter(t)
	patient := brisk
	patient.Linger = time.Minute
	f := startFollowing(t, Options{timing: patient}, "log")
	f.expect(0, 500)
	write("log", numbered(0, 300))
	time.AfterFunc(3*brisk.Quiet, func() { add("log", numbered(300, 510)) })
	f.expect(500, 510)
}

func TestFollowTheLinksOfTheKubelet(t *testing.T) {
	const log = "log/pods/shop_web_0f1e2d3c4b5a69788796a5b4c3d2e1f0/web/0.log"
	for _, path := range []string{"log", "log/containers", "log/containers/web.log"} {
		files{log: numbered(0, 50), log + ".20250307-090000.gz": gz("")}.Enter(t)
		packtest.Do(os.Mkdir("log/containers", 0o755))
		packtest.Do(os.Symlink("../../"+log, "log/containers/web.log"))
		f := startFollowing(t, Options{StateFile: "state"}, path)
		f.expect(0, 50)
		f.interrupt()
		write(log+".20250307-091501.gz", gz(numbered(0, 60)))
		write(log+".20250307-091502", numbered(60, 70))
		write(log, numbered(70, 80))
		startFollowing(t, Options{StateFile: "state"}, path).expect(50, 80)
	}
}

func TestAStateHoldsHoweverThePathIsSpelled(t *testing.T) {
	for _, spelling := range []func() string{
		func() string { return packtest.Must(filepath.Abs("d/k.log")) },
		func() string { packtest.Do(os.Symlink("d", "link")); return "link/k.log" },
		func() string { move("d", "moved"); return "moved/k.log" },
	} {
		files{"d/k.log": numbered(0, 10)}.Enter(t)
		f := startFollowing(t, Options{StateFile: "state"}, "d/k.log")
		f.expect(0, 10)
		f.interrupt()
		files{"d/k.log.2": numbered(0, 12), "d/k.log.1": numbered(12, 20), "d/k.log": numbered(20, 30)}.Write()
		startFollowing(t, Options{StateFile: "state"}, spelling()).expect(10, 30)
	}
}

func TestFollowListsEachFolderOnce(t *testing.T) {
	const depth = 40
	files{fmt.Sprint("d", depth, "/k.log"): numbered(0, 1)}.Enter(t)
	for i := range depth {
		packtest.Do(os.Mkdir(fmt.Sprint("d", i), 0o755))
		for _, name := range []string{"x", "y"} {
			packtest.Do(os.Symlink(fmt.Sprint("../d", i+1), fmt.Sprint("d", i, "/", name)))
		}
	}
	f := startFollowing(t, Options{}, "d10")
	f.expect(0, 1)
	assert.Empty(t, f.interrupt())
}

func TestAHardLinkIsReadOnce(t *testing.T) {
	files{"d/a.log": numbered(0, 1)}.Enter(t)
	packtest.Do(os.Link("d/a.log", "d/b.log"))
	assert.Equal(t, []string{"n0"}, viaEvents(t, find(t, Options{}, "d", "d/b.log"), message))
}

func TestAStateFileServesOneRun(t *testing.T) {
	files{"log": numbered(0, 1)}.Enter(t)
	first := startFollowing(t, Options{StateFile: "state"}, "log")
	first.expect(0, 1)
	packtest.Do(os.Symlink("state", "link"))
	for _, name := range []string{"state", "link"} {
		assert.ErrorContains(t, startFollowing(t, Options{StateFile: name}, "log").failure(), "another run is using")
	}
	first.interrupt()
	add("log", numbered(1, 2))
	startFollowing(t, Options{StateFile: "link"}, "log").expect(1, 2)
}

func TestTheStateReplacesNoInput(t *testing.T) {
	files{"d/rotated.log": "", "d/k.log": numbered(0, 1), "mktemp": ""}.Enter(t)
	packtest.Do(os.Link("d/rotated.log", "link"))
	for _, c := range [][2]string{{"d/rotated.log", "d/rotated.log"}, {"d/rotated.log", "d"}, {"link", "d"}, {"d/absent.log", "d/absent.log"}} {
		assert.ErrorContains(t, startFollowing(t, Options{StateFile: c[0]}, c[1], "d/k.log").failure(), "one of the logs", c)
	}
	assert.Empty(t, read("d/rotated.log")+read("link"))
	assert.NoFileExists(t, "d/absent.log")
	startFollowing(t, Options{StateFile: "mktemp"}, "d").expect(0, 1)
}

func TestFollowReportsACutArchive(t *testing.T) {
	packed := gz(numbered(0, 5000))
	files{"log.gz": packed[:len(packed)-20]}.Enter(t)
	f := startFollowing(t, Options{}, "log.gz")
	assert.ErrorIs(t, f.failure(), io.ErrUnexpectedEOF)
	f.expect(0, 100)
	add("log.gz", packed[len(packed)-20:])
	f.expect(100, 5000)
}

func TestFollowFlagsALateContinuation(t *testing.T) {
	files{"log": klogAt(epoch, `"dump" text=<`)}.Enter(t)
	f := startFollowing(t, Options{}, "log")
	f.event()
	add("log", "\tlate\n >\n")
	assert.ErrorIs(t, f.event().Err, kubelog.ErrIdle)
}

func TestFollowSaysWhatIsLost(t *testing.T) {
	files{"log": numbered(0, 20_000)}.Enter(t)
	opts := Options{StateFile: "state", Year: 2021, Location: time.UTC}
	f := startFollowing(t, opts, "log")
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
	f = startFollowing(t, opts, "log")
	assert.ErrorContains(t, f.failure(), "while nobody followed")
	f.expect(40_000, 40_002)
}

func TestFollowLetsGoOfARemovedFile(t *testing.T) {
	forgetful := brisk
	forgetful.Linger = time.Millisecond
	forgetful.Remember = time.Millisecond
	files{"d/a": numbered(0, 2), "d/b": ""}.Enter(t)
	f := startFollowing(t, Options{StateFile: "state", timing: forgetful}, "d")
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
		f := startFollowing(t, Options{StateFile: "state"}, "d")
		f.event()
		f.event()
		if restarts {
			f.interrupt()
			f = startFollowing(t, Options{StateFile: "state"}, "d")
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
	f := startFollowing(t, Options{Stdin: r}, "log", "-")
	f.expect(0, 1)
	packtest.Must(io.WriteString(w, numbered(1, 3)))
	w.Close()
	f.expect(1, 3)

	f = startFollowing(t, Options{Stdin: strings.NewReader(numbered(0, 1))}, "absent", "-")
	assert.ErrorIs(t, f.failure(), os.ErrNotExist)
	f.expect(0, 1)
	assert.NoError(t, f.failure(), "with nothing left to follow, the loop ends")
}

func TestWhatWasNotFlushedIsNotSaved(t *testing.T) {
	files{"log": numbered(0, 3)}.Enter(t)
	var full error
	f := startFollowing(t, Options{StateFile: "state", Flush: func() error { return full }}, "log")
	f.expect(0, 1)
	full = errors.New("disk full")
	var err error
	for err == nil {
		_, err, _ = f.next()
	}
	assert.Equal(t, full, err)
	f.interrupt()
	startFollowing(t, Options{StateFile: "state"}, "log").expect(0, 3)
}

func TestTheEventAtWhichTheLoopIsLeftComesAgain(t *testing.T) {
	files{"log": numbered(0, 10)}.Enter(t)
	var got []string
	for _, last := range []string{"n0", "n3", "n3", "n9", "n9"} {
		var first string
		for e, err := range Follow(t.Context(), []string{"log"}, &Options{StateFile: "state", timing: brisk}) {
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

func TestLeavingTheLoopAfterTheFileWasTruncated(t *testing.T) {
	files{"d/k.log": numbered(0, 20)}.Enter(t)
	for e, err := range Follow(t.Context(), []string{"d"}, &Options{StateFile: "state"}) {
		require.NoError(t, err)
		if message(e) == "n15" {
			rotations["copied and truncated"](1)
			break
		}
	}
	startFollowing(t, Options{StateFile: "state"}, "d").expect(15, 20)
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
		f := startFollowing(t, Options{StateFile: "state"}, "log")
		assert.ErrorContains(t, f.failure(), want)
		assert.Empty(t, f.interrupt())
		assert.Equal(t, text, read("state"))
	}
	assert.ErrorContains(t, startFollowing(t, Options{StateFile: "absent/state"}, "log").failure(), "cannot save the state")
}

var addState = flag.String("add-state", "", "write testdata/state/`name`.json")

// Every release must open the samples of all earlier ones. None is ever changed or removed.
func TestStoredStates(t *testing.T) {
	folder := packtest.Must(filepath.Abs("testdata/state"))
	before := files{"d/etcd.log": zapOn("2020-12-31+01"), "d/k.log.1": klogOn("1230"), "d/k.log": klogOn("1231", "1231")}
	if *addState != "" {
		before.Enter(t)
		f := startFollowing(t, Options{StateFile: "state"}, "d")
		for range 4 {
			f.event()
		}
		f.interrupt()
		write(filepath.Join(folder, *addState+".json"), strings.ReplaceAll(read("state"), packtest.Must(os.Getwd()), "/var/log"))
	}
	samples := packtest.Must(filepath.Glob(filepath.Join(folder, "*.json")))
	require.NotEmpty(t, samples)
	for _, sample := range samples {
		files{
			"state": read(sample), "d/etcd.log": before["d/etcd.log"], "d/k.log.2.gz": gz(before["d/k.log.1"]),
			"d/k.log.1": before["d/k.log"] + klogOn("0101"), "d/k.log": klogOn("0102"),
		}.Enter(t)
		f := startFollowing(t, Options{StateFile: "state"}, "d")
		for _, want := range []string{"3 2021-01-01T10:00:00+01:00", "1 2021-01-02T10:00:00+01:00"} {
			e := f.event()
			assert.Equal(t, want, fmt.Sprint(e.Line, " ", e.Time.Format(time.RFC3339)), sample)
		}
		assert.Empty(t, f.interrupt())
	}
}
