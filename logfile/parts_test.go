package logfile

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/logfile/internal/packtest"
)

// A writer makes up a log, in which time goes forward by random steps.
type writer struct {
	strings.Builder
	*rand.Rand
	now  time.Time
	step time.Duration
}

func (w *writer) tick() { w.now = w.now.Add(time.Duration(w.Int64N(int64(2 * w.step)))) }

// klogLines returns one record, sometimes of several lines.
func (w *writer) klogLines(traces bool) []string {
	header := strings.TrimSuffix(klogAt(w.now, ""), "\n")
	id := fmt.Sprintf("Trace[%d]: ", w.Int32())
	switch kind := w.IntN(10); {
	case kind == 0 && traces:
		return []string{
			header + id + `"Get" url:/api/v1/pods (` + w.now.Add(-time.Second).Format("02-Jan-2006 15:04:05.000") + ") (total time: 1000ms):",
			id + `---"About to write a response" 999ms (` + w.now.Format("15:04:05.000") + ")",
			id + "[1s] [1s] END",
		}
	case kind == 1:
		return []string{header + `"dump" text=<`, "\tfirst", "\tsecond", " >"}
	case kind == 2:
		return []string{header + "goes on", "here"}
	}
	return []string{header + fmt.Sprint("line ", w.Int32())}
}

func (w *writer) lines(prefix string, lines ...string) {
	for _, line := range lines {
		w.WriteString(prefix + strings.TrimSuffix(line, "\n") + "\n")
	}
}

func (w *writer) etcd() {
	w.lines("", zapAt(w.now, fmt.Sprint(w.Int32())))
	if w.IntN(50) == 0 {
		w.lines("", "a line without a time")
	}
}

// cri puts a line of stdout, in two pieces, in the midst of a record of stderr.
func (w *writer) cri() {
	stamp := w.now.UTC().Format(time.RFC3339Nano)
	record := w.klogLines(true)
	w.lines(stamp+" stdout P ", "first half, ")
	w.lines(stamp+" stderr F ", record[0])
	w.lines(stamp+" stdout F ", "second half")
	w.lines(stamp+" stderr F ", record[1:]...)
}

func (w *writer) k3s() {
	prefix := w.now.Format(time.Stamp) + " cp-1 k3s[812]: "
	if w.IntN(20) == 0 {
		w.lines(prefix, `time="`+w.now.Format(time.RFC3339)+`" level=info msg="tells the zone"`)
	}
	w.lines(prefix, w.klogLines(true)...)
}

var madeUpLogs = map[string]struct {
	write func(w *writer, progress float64)
	opts  Options
}{
	"etcd": {write: func(w *writer, _ float64) { w.etcd() }},
	"CRI":  {write: func(w *writer, _ float64) { w.cri() }},
	"k3s":  {write: func(w *writer, _ float64) { w.k3s() }},
	"klog, with year and zone given": {
		write: func(w *writer, _ float64) { w.lines("", w.klogLines(false)...) },
		opts:  Options{Year: 2020, Location: epoch.Location()},
	},
	"klog, which tells its zone once": {write: func(w *writer, progress float64) {
		if progress == 0.6 {
			w.etcd()
		}
		w.lines("", w.klogLines(false)...)
	}},
	"klog, which tells its year once": {write: func(w *writer, progress float64) {
		for progress == 0.7 && !strings.HasSuffix(w.String(), "END\n") {
			w.lines("", w.klogLines(true)...)
		}
		w.lines("", klogAt(w.now, "m"), "\tgoes on")
	}},
	"k3s, whose zone changes": {write: func(w *writer, progress float64) {
		if progress == 0.4 {
			w.now = w.now.In(time.FixedZone("", 7200))
		}
		w.k3s()
	}},
	"two logs, one after the other": {write: func(w *writer, progress float64) {
		if progress == 0.5 {
			w.now = w.now.Add(-100 * day)
		}
		w.etcd()
	}},
	"a host whose lines come late": {write: func(w *writer, progress float64) {
		if progress == 0.8 {
			w.lines("", zapAt(w.now.Add(-150*day), "late"))
		}
		w.etcd()
	}},
	"headings": {write: func(w *writer, progress float64) {
		if w.IntN(500) == 0 || progress == 0 {
			w.lines("", fmt.Sprintf("==== START logs for container etcd of pod kube-system/etcd-%d ====", w.IntN(9)))
		}
		w.etcd()
	}},
}

func TestPartsAndWindowsGiveTheEventsOfAnUnbrokenReading(t *testing.T) {
	const records, length = 4000, 270 * day
	for name, kind := range madeUpLogs {
		t.Run(name, func(t *testing.T) {
			start := time.Date(2020, 9, 1, 0, 0, 0, 0, epoch.Location())
			w := &writer{Rand: rand.New(rand.NewPCG(1, uint64(len(name)))), now: start, step: length / records}
			for i := range records {
				kind.write(w, float64(i)/records)
				w.tick()
			}
			files{"log": w.String()}.Enter(t)
			opts := kind.opts
			opts.PartSize = int64(w.Len() / (4 + w.IntN(8)))
			var all []string
			var times []time.Time
			var last time.Time
			for r := k3slog.NewReader(strings.NewReader(w.String()), &find(t, opts, "log").Logs[0].options); r.Scan(); {
				if !r.Event().Time.IsZero() {
					last = r.Event().Time
				}
				all = append(all, everything(r.Event()))
				times = append(times, last)
			}
			var partsOnOneCore int
			for opts.Workers = 1; opts.Workers <= 3; opts.Workers++ {
				s := find(t, opts, "log")
				var want []string
				for i, event := range all {
					if s.opts.inWindow(times[i]) {
						want = append(want, event)
					}
				}
				got, parts := viaEach(t, s, everything)
				requireSame(t, want, got)
				requireSame(t, want, viaPrint(t, s, everything))
				partsOnOneCore = cmp.Or(partsOnOneCore, parts)
				assert.Equal(t, partsOnOneCore, parts)
				assert.Greater(t, parts, 2)

				from := len(times)/8 + w.IntN(len(times)/8)
				opts.Since = times[from]
				opts.Until = times[from+len(times)/4].Add(time.Nanosecond)
			}
		})
	}
}

// Each worker waits for the others, so this ends only if parts are handed over.
func TestIdleWorkersGetParts(t *testing.T) {
	const workers, lines = 3, 20_000
	files{"log": strings.Repeat(zapAt(epoch, "m"), lines)}.Enter(t)
	s := find(t, Options{Workers: workers, PartSize: 16 << 10}, "log")
	var atWork, events atomic.Int64
	together := make(chan struct{})
	var once sync.Once
	require.NoError(t, s.Each(t.Context(), func(p *Part) error {
		defer atWork.Add(-1)
		if atWork.Add(1) == workers {
			once.Do(func() { close(together) })
		}
		select {
		case <-together:
		case <-time.After(200 * time.Millisecond): // the leader may have taken this part before the others had started
		}
		for range p.Events() {
			events.Add(1)
		}
		return nil
	}))
	assert.EqualValues(t, lines, events.Load())
	select {
	case <-together:
	default:
		t.Error("the workers never had a part each")
	}
}

func TestAPartThatIsLeftEarlyCostsTheNextNoEvent(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		text.WriteString(zapAt(second(i), "m"))
	}
	files{"log": text.String()}.Enter(t)
	s := find(t, Options{Workers: 1, PartSize: 32 << 10}, "log")
	firstLines := func(most int) (lines []int64) {
		require.NoError(t, s.Each(t.Context(), func(p *Part) error {
			taken := 0
			for e := range p.Events() {
				if taken == 0 {
					lines = append(lines, e.Line)
				}
				if taken++; taken == most {
					break
				}
			}
			return nil
		}))
		return lines
	}
	assert.Equal(t, firstLines(3000), firstLines(1))
}

func TestAllPartsAreOfTheFileThatWasOpened(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be renamed")
	}
	const lines = 20_000
	files{"log": strings.Repeat(zapAt(epoch, "m"), lines)}.Enter(t)
	rotate := sync.OnceFunc(func() {
		move("log", "log.1")
		write("log", zapAt(epoch, "of the next file"))
	})
	got, _ := viaEach(t, find(t, Options{Workers: 4, PartSize: 16 << 10}, "log"), func(e *kubelog.Event) string {
		rotate()
		return message(e)
	})
	requireSame(t, slices.Repeat([]string{"m"}, lines), got)
}

func TestTheLastPartIsNoCrumb(t *testing.T) {
	line := zapAt(epoch, "m")
	for lines, want := range map[int]int{2300: 1, 2900: 2, 4500: 2, 5100: 3} {
		files{"log": strings.Repeat(line, lines)}.Enter(t)
		_, parts := viaEach(t, find(t, Options{PartSize: int64(1800 * len(line))}, "log"), message)
		assert.Equal(t, want, parts, lines)
	}
}

func TestACutWaitsForAPause(t *testing.T) {
	const burst = 50
	var text strings.Builder
	for i := range 60 * burst {
		text.WriteString(zapAt(second(i/burst), "m"))
	}
	files{"log": text.String()}.Enter(t)
	require.NoError(t, find(t, Options{PartSize: 32 << 10}, "log").Each(t.Context(), func(p *Part) error {
		events := len(slices.Collect(p.Events()))
		assert.Less(t, events, 20*burst)
		assert.Zero(t, events%burst)
		return nil
	}))
}

// requireSame shows only the first difference.
func requireSame(t *testing.T, want, got []string) {
	t.Helper()
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			require.Equal(t, want[i], got[i], "event %d", i)
		}
	}
	require.Equal(t, len(want), len(got), "events")
}

// A Reader resumes from where no record is under way, so each part would read all before it.
func TestNoCutFarIntoRecordsThatOverlap(t *testing.T) {
	var w writer
	for i := range 9000 {
		for _, program := range []string{"a", "b"} {
			prefix := second(i).Format(time.Stamp) + " cp-1 " + program + "[7]: "
			if i >= 2000 {
				w.lines(prefix, "\tthe end of its last record")
			}
			w.lines(prefix, klogAt(second(i), "m"))
		}
	}
	overlap := int64(strings.Index(w.String(), "\t"))
	files{"log": w.String()}.Enter(t)
	s := find(t, Options{Workers: 2, PartSize: 64 << 10}, "log")
	got, parts := viaEach(t, s, everything)
	requireSame(t, viaEvents(t, s, everything), got)
	assert.GreaterOrEqual(t, int64(parts), overlap/(80<<10), "there are cuts before the overlap")
	assert.Less(t, int64(parts), (overlap+400<<10)/(64<<10))
}

func TestALogWithThousandsOfSendersIsSharedNoFurther(t *testing.T) {
	const lines, partSize = 40_000, 200_000
	for hosts, wantParts := range map[int]int{10: 16, lines: 2} {
		var text strings.Builder
		for i := range lines {
			fmt.Fprintf(&text, "Mar  7 09:15:02 host-%05d k3s[1]: I0307 09:15:02.000000 1 a.go:1] a line of usual size\n", i%hosts)
		}
		files{"log": text.String()}.Enter(t)
		logs := packtest.Must(Find(t.Context(), []string{"log"}, &Options{PartSize: partSize}))
		var parts, events atomic.Int64
		require.NoError(t, logs.Each(t.Context(), func(p *Part) error {
			parts.Add(1)
			for range p.Events() {
				events.Add(1)
			}
			return nil
		}))
		assert.EqualValues(t, lines, events.Load())
		assert.EqualValues(t, wantParts, parts.Load(), "%d hosts", hosts)
		require.NoError(t, logs.Close())
	}
}
