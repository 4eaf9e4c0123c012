package timeline

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

// A Loop is a message that one log repeats in quick succession.
type Loop struct {
	Message string // one of them; they may differ in their numbers
	Source  string
	Line    int64 // the first
	Count   int
	Lasted  time.Duration
}

// PerSecond returns the rate. A loop within one tick of its log's clock is taken
// to have lasted a second.
func (l Loop) PerSecond() float64 { return float64(l.Count) / cmp.Or(l.Lasted, time.Second).Seconds() }

// What makes a loop. Routine messages need a higher count.
const (
	loopCount     = 10
	routineCount  = 100
	loopPerSecond = 0.5
	loopTime      = 250 * time.Millisecond
	loopGap       = 10 * time.Second

	maxLoops = 20
	maxRuns  = 8192
)

// A loopFinder finds the loops in one log.
type loopFinder struct {
	runs  map[uint64]run // by the hash of their gist
	loops map[uint64]Loop
	seed  maphash.Seed
	gist  []byte
}

// A run is the recent repeats of a message.
type run struct {
	first, last int64 // in Unix microseconds
	line        int64
	count       int
}

func (lf *loopFinder) see(e *kubelog.Event, record kubelog.Record) {
	if e.Time.IsZero() || isSpareConnection(e) {
		return
	}
	if lf.runs == nil {
		lf.runs, lf.loops, lf.seed = map[uint64]run{}, map[uint64]Loop{}, maphash.MakeSeed()
	}
	key, enough := lf.identify(e, record)
	now, r := e.Time.UnixMicro(), lf.runs[key]
	if gap := time.Duration(now-r.last) * time.Microsecond; r.count == 0 || gap.Abs() > loopGap {
		lf.makeRoom()
		r = run{first: now, last: now, line: e.Line}
	}
	r.count, r.last = r.count+1, max(r.last, now)
	if lf.runs[key] = r; r.count >= enough {
		lf.record(key, r, e)
	}
}

// isSpareConnection reports whether gRPC only dropped a connection that it did not
// need, as it does by the dozen in every apiserver that starts.
func isSpareConnection(e *kubelog.Event) bool {
	return startsWith(e.Message, "[core]", "grpc:") && containsAny(e.Message, "canceled", "use of closed network connection")
}

// identify returns what e has in common with its repeats, and how many make a loop.
func (lf *loopFinder) identify(e *kubelog.Event, record kubelog.Record) (key uint64, enough int) {
	switch failure, failed := record.(*k3slog.SyncError); {
	case failed: // a handler that loops does so over all its objects
		return maphash.Bytes(lf.seed, failure.Handler), loopCount
	case e.Level < kubelog.LevelWarn: // with other values, as in the request log, it is other work
		key = maphash.Bytes(lf.seed, e.Message)
		for i := range e.Fields {
			key = 31*key + maphash.Bytes(lf.seed, e.Fields[i].Value.Text())
		}
		return key, routineCount
	}
	lf.gist = appendGist(appendGist(lf.gist[:0], e.Message), errorOf(e))
	return maphash.Bytes(lf.seed, lf.gist), loopCount
}

func errorOf(e *kubelog.Event) []byte {
	if err := e.Fields.Get("err").Text(); len(err) > 0 {
		return err
	}
	return e.Fields.Get("error").Text()
}

// appendGist appends the start of text without its digits.
func appendGist(gist, text []byte) []byte {
	const length = 120
	for i, end := 0, len(gist)+length; i < len(text) && len(gist) < end; i++ {
		if c := text[i]; c < '0' || c > '9' {
			gist = append(gist, c)
		}
	}
	return gist
}

// makeRoom forgets the shortest runs when there are too many.
func (lf *loopFinder) makeRoom() {
	if len(lf.runs) < maxRuns {
		return
	}
	for short := 2; len(lf.runs) > maxRuns/2; short *= 2 {
		maps.DeleteFunc(lf.runs, func(_ uint64, r run) bool { return r.count < short })
	}
}

// record keeps r, of which e is the latest, if it is the longest loop of its message.
func (lf *loopFinder) record(key uint64, r run, e *kubelog.Event) {
	l, known := lf.loops[key]
	if r.count <= l.Count || !known && len(lf.loops) >= maxRuns {
		return
	}
	l.Source, l.Line, l.Count, l.Lasted = e.Origin.Source, r.line, r.count, time.Duration(r.last-r.first)*time.Microsecond
	burst := l.Lasted < loopTime && l.Count < routineCount/2 // as when all watches end together
	if l.PerSecond() < loopPerSecond || burst {
		return
	}
	if !known {
		line, _, _ := bytes.Cut(e.Message, []byte("\n"))
		if l.Message = clip(line, 2*maxText); len(errorOf(e)) > 0 {
			l.Message += ": " + clip(errorOf(e), 2*maxText)
		}
	}
	lf.loops[key] = l
}

func (lf *loopFinder) finish() []Loop { return slices.Collect(maps.Values(lf.loops)) }

// busiest returns the maxLoops longest.
func busiest(loops []Loop) []Loop {
	slices.SortFunc(loops, func(a, b Loop) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Source, b.Source), cmp.Compare(a.Line, b.Line))
	})
	return loops[:min(len(loops), maxLoops)]
}
