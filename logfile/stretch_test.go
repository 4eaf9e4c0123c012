package logfile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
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

// The ways in which a file may be read.
const (
	bisected = 1 << iota
	skipped  // by the Reader that cuts it
	cut
)

var madeUpLogs = map[string]struct {
	write func(w *writer, progress float64)
	opts  Options
	ways  int
}{
	"etcd": {write: func(w *writer, _ float64) { w.etcd() }, ways: bisected | skipped | cut},
	"CRI":  {write: func(w *writer, _ float64) { w.cri() }, ways: bisected | skipped | cut},
	"k3s":  {write: func(w *writer, _ float64) { w.k3s() }, ways: bisected | skipped | cut},
	"klog, with year and zone given": {
		write: func(w *writer, _ float64) { w.lines("", w.klogLines(false)...) },
		opts:  Options{Year: 2020, Location: epoch.Location()}, ways: bisected | skipped | cut,
	},
	"klog, which tells its zone once": {write: func(w *writer, progress float64) {
		if progress == 0.6 {
			w.etcd()
		}
		w.lines("", w.klogLines(false)...)
	}, ways: cut},
	"klog, which tells its year once": {write: func(w *writer, progress float64) {
		for progress == 0.7 && !strings.HasSuffix(w.String(), "END\n") {
			w.lines("", w.klogLines(true)...)
		}
		w.lines("", klogAt(w.now, "m"), "\tgoes on")
	}, ways: cut},
	"k3s, whose zone changes": {write: func(w *writer, progress float64) {
		if progress == 0.4 {
			w.now = w.now.In(time.FixedZone("", 7200))
		}
		w.k3s()
	}, ways: cut},
	"two logs, one after the other": {write: func(w *writer, progress float64) {
		if progress == 0.5 {
			w.now = w.now.Add(-100 * day)
		}
		w.etcd()
	}, ways: skipped | cut},
	"headings": {write: func(w *writer, progress float64) {
		if w.IntN(500) == 0 || progress == 0 {
			w.lines("", fmt.Sprintf("==== START logs for container etcd of pod kube-system/etcd-%d ====", w.IntN(9)))
		}
		w.etcd()
	}},
}

func TestPartsAndWindowsGiveTheEventsOfAnUnbrokenReading(t *testing.T) {
	set(t, &leastIndexed, 64<<10)
	set(t, &lookahead, 16<<10)
	records := 6000
	windows := 3
	if testing.Short() {
		records = 4000
		windows = 2
	}
	for name, kind := range madeUpLogs {
		t.Run(name, func(t *testing.T) {
			start := time.Date(2020, 9, 1, 0, 0, 0, 0, epoch.Location()) // and on for 9 months
			const length = 270 * day
			w := &writer{Rand: rand.New(rand.NewPCG(1, uint64(len(name)))), now: start, step: length / time.Duration(records)}
			for i := range records {
				kind.write(w, float64(i)/float64(records))
				w.tick()
			}
			files{"log": w.String()}.Enter(t)
			opts := kind.opts
			opts.Workers = 3
			opts.CountLines = true
			s := find(t, opts, "log")
			l := s.Logs[0]
			x := l.index(t.Context())
			assert.Equal(t, kind.ways&skipped != 0, x != nil && x.steady, "steady")

			var all []string
			var times []time.Time
			var offsets []int64
			var last time.Time
			for r := k3slog.NewReader(strings.NewReader(w.String()), &l.options); r.Scan(); {
				if !r.Event().Time.IsZero() {
					last = r.Event().Time
				}
				all = append(all, everything(r.Event()))
				times = append(times, last)
				offsets = append(offsets, r.Event().Offset)
			}
			for round := range windows + 1 {
				set(t, &partSize, l.Size/int64(4+w.IntN(8)))
				var since, until time.Time
				if round > 0 {
					from := len(times)/8 + w.IntN(len(times)/4)
					since = times[from]
					until = times[from+w.IntN(len(times)/2)].Add(time.Nanosecond)
				}
				if round%3 == 2 {
					until = time.Time{}
				}
				s.SetWindow(since, until)
				var want []string
				for i, event := range all {
					if s.opts.inWindow(times[i]) {
						want = append(want, event)
					}
				}
				for range 8 { // the bounds alone are cheap to try
					at := w.IntN(len(times))
					s.SetWindow(times[at], times[at].Add(1))
					bounds := l.window(t.Context())
					require.True(t, bounds.whole() || bounds.start <= offsets[at] && offsets[at] < bounds.end, "event %d", at)
				}
				s.SetWindow(since, until)
				got, parts := viaEach(t, s, everything)
				requireSame(t, want, got)
				requireSame(t, want, viaPrint(t, s, everything))
				if round == 0 {
					assert.Equal(t, kind.ways&cut != 0, parts > 1, "%d parts", parts)
				} else {
					requireSame(t, want, viaEvents(t, s, everything))
					assert.Equal(t, kind.ways&bisected != 0, l.window(t.Context()).start > 0, "bisected")
				}
			}
		})
	}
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

func TestLinesAreNotCountedFarIntoAFile(t *testing.T) {
	set(t, &leastIndexed, 16<<10)
	set(t, &countedAnyway, 100<<10)
	var text strings.Builder
	for i := range 3000 {
		text.WriteString(zapAt(second(60*i), "m"))
	}
	files{"log": text.String()}.Enter(t)
	s := find(t, Options{}, "log")
	place := func(e *kubelog.Event) string { return fmt.Sprint(e.Line, e.Offset/int64(text.Len()/3000)) }
	for minute, want := range map[int]string{0: "1 0", 500: "501 500", 2500: "0 2500", 2999: "0 2999"} {
		s.SetWindow(second(60*minute), second(60*minute+1))
		assert.Equal(t, []string{want}, viaEvents(t, s, place))
	}
	for _, minute := range []int{-100, 4000} {
		s.SetWindow(second(60*minute), second(60*minute+1))
		assert.Empty(t, viaPrint(t, s, place))
	}
}

// A Reader resumes from where no record is under way, so each part would read all before it.
func TestNoCutFarIntoRecordsThatOverlap(t *testing.T) {
	set(t, &leastIndexed, 64<<10)
	set(t, &partSize, 64<<10)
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
	s := find(t, Options{Workers: 2}, "log")
	parts := slices.Collect(s.Logs[0].stretches(t.Context(), partSize))
	last := parts[len(parts)-1]
	assert.Greater(t, last.start, overlap-2*partSize, "there are cuts before the overlap")
	assert.Less(t, last.start, overlap+512<<10)
	got, _ := viaEach(t, s, everything)
	requireSame(t, viaEvents(t, s, everything), got)

	s.resetProgress()
	c := s.Logs[0].open(t.Context(), last, pace{})
	for c.next() && c.event.Offset < last.start+last.size/2 {
	}
	halfway, _ := s.Progress()
	require.NoError(t, c.close())
	closed, _ := s.Progress()
	assert.GreaterOrEqual(t, halfway, last.size/2, "a long part shows its progress")
	assert.Equal(t, last.size, closed)
}
