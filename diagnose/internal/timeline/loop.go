package timeline

import (
	"cmp"
	"hash/maphash"
	"slices"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/diagnose/internal/fact"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
)

// A Loop is a message that one log repeats in quick succession.
type Loop struct {
	Message string // one of them; they may differ in what varies
	Source  string
	Line    int64  // the first
	Text    string // of that line, if details are kept
	Count   int
	fact.Period
}

// PerSecond returns the rate. A loop within one tick of its log's clock is taken
// to have lasted a second.
func (l Loop) PerSecond() float64 {
	return float64(l.Count) / cmp.Or(l.Length(), time.Second).Seconds()
}

// What makes a loop. Informative lines need far more: a controller that logs the same
// words every second or two is only doing its work.
const (
	loopCount        = 10
	loopPerSecond    = 0.5
	routineCount     = 100
	routinePerSecond = 5
	routineTime      = 10 * time.Second       // longer than a start, which repeats much
	loopTime         = 250 * time.Millisecond // less is a burst, as when all watches end together
	loopGap          = 10 * time.Second

	maxLoops   = 20
	maxRepeats = 256  // that are kept from the parts, to be joined
	maxOpen    = 8192 // repeats that a scanner follows
)

// A repeat is a run of one message, which may turn out to be a loop or a part of one.
type repeat struct {
	Loop
	key     uint64
	routine bool
}

func (r *repeat) isFast() bool {
	if r.routine {
		return r.PerSecond() >= routinePerSecond
	}
	return r.PerSecond() >= loopPerSecond
}

func (r *repeat) isLoop() bool {
	if r.routine {
		return r.Count >= routineCount && r.isFast() && r.Length() >= routineTime
	}
	return r.Count >= loopCount && r.isFast() && (r.Length() >= loopTime || r.Count >= routineCount)
}

// A loopFinder finds the repeats in one part of a log.
type loopFinder struct {
	keepsLines bool
	open       map[uint64]*repeat
	ended      []repeat
	pattern    []byte
	spare      []*repeat // closed repeats, whose memory is used again
}

// reset starts on a part, and keeps the memory.
func (lf *loopFinder) reset(keepsLines bool) {
	if lf.open == nil {
		lf.open = map[uint64]*repeat{}
	}
	clear(lf.open)
	lf.keepsLines = keepsLines
	lf.ended = nil
}

var loopSeed = maphash.MakeSeed()

func (lf *loopFinder) see(e *kubelog.Event, record kubelog.Record) {
	if e.Time.IsZero() || !isProgramsRecord(e) || isChatter(e, record) {
		return
	}
	key, routine := lf.identify(e, record)
	r := lf.open[key]
	if r == nil {
		lf.makeRoom()
		r = lf.newRepeat()
		lf.open[key] = r
	}
	if r.Count == 0 || e.Time.Sub(r.End).Abs() > loopGap {
		lf.end(r)
		*r = repeat{key: key, routine: routine, Loop: Loop{Message: r.Message, Source: e.Origin.Source, Line: e.Line}}
		if lf.keepsLines {
			r.Text = clip(e.Raw, maxRaw)
		}
	}
	r.Count++
	r.Extend(e.Time)
	if r.Count == 2 && r.Message == "" {
		r.Message = clip(before(e.Message, "\n"), 2*maxText)
		if err := errorOf(e); len(err) > 0 {
			r.Message += ": " + clip(before(err, "\n"), 2*maxText)
		}
	}
}

// isChatter reports whether e is what a healthy cluster repeats, or is shown elsewhere.
func isChatter(e *kubelog.Event, record kubelog.Record) bool {
	switch r := record.(type) {
	case *klog.DialFailure: // a connection that gRPC did not need, as in every apiserver that starts
		return containsAny(r.Error, "canceled", "use of closed network connection")
	case *k3slog.TLSFailure: // a check of the port
		return r.ErrorKind() == kubelog.ErrorClosed
	case *klog.WatchFailure: // all watches end with each change of leader
		return r.ErrorKind() == kubelog.ErrorNoLeader
	case *k3slog.SyncError:
		return false
	case *k3slog.SlowSQL, *k3slog.SQLError, *klog.HTTPRequest, *klog.Timeout, *klog.StorageError,
		*etcdlog.ClientRetry, *etcdlog.SlowReadIndex, *etcdlog.LateHeartbeat:
		return true
	case nil:
		return startsWith(e.Message, "trace", "storing new hash", "Skipping API ", "Use of insecure cipher", "unrecognized environment variable",
			"ClusterQuotaAdmission received non-meta object", "Adding GroupVersion ")
	}
	return e.Level < kubelog.LevelWarn
}

// identify returns what e has in common with its repeats.
func (lf *loopFinder) identify(e *kubelog.Event, record kubelog.Record) (key uint64, routine bool) {
	if failure, ok := record.(*k3slog.SyncError); ok { // a handler that loops does so over all its objects
		return maphash.Bytes(loopSeed, failure.Handler), false
	}
	if e.Level >= kubelog.LevelWarn {
		lf.pattern = e.AppendPattern(lf.pattern[:0])
		return maphash.Bytes(loopSeed, lf.pattern), false
	}
	key = maphash.Bytes(loopSeed, e.Message)
	for i := range e.Fields { // with other values, it is other work
		key = 31*key + maphash.Bytes(loopSeed, e.Fields[i].Value.Text())
	}
	return key, true
}

// makeRoom ends the shortest repeats when there are too many.
func (lf *loopFinder) makeRoom() {
	if len(lf.open) < maxOpen {
		return
	}
	for short := 2; len(lf.open) > maxOpen/2; short *= 2 {
		for key, r := range lf.open {
			if r.Count < short {
				lf.close(key, r)
			}
		}
	}
}

func (lf *loopFinder) newRepeat() *repeat {
	last := len(lf.spare) - 1
	if last < 0 {
		return new(repeat)
	}
	r := lf.spare[last]
	lf.spare = lf.spare[:last]
	return r
}

func (lf *loopFinder) close(key uint64, r *repeat) {
	lf.end(r)
	delete(lf.open, key)
	*r = repeat{}
	lf.spare = append(lf.spare, r)
}

func (lf *loopFinder) end(r *repeat) {
	if r.Count < 2 || !r.isFast() {
		return
	}
	lf.ended = append(lf.ended, *r)
	if len(lf.ended) > 2*maxRepeats {
		lf.ended = longestRepeats(lf.ended, maxRepeats)
	}
}

func (lf *loopFinder) finish() []repeat {
	for key, r := range lf.open {
		lf.close(key, r)
	}
	return lf.ended
}

// longestRepeats returns the n repeats with the highest counts.
func longestRepeats(repeats []repeat, n int) []repeat {
	slices.SortFunc(repeats, func(a, b repeat) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Source, b.Source), cmp.Compare(a.Line, b.Line))
	})
	return repeats[:min(len(repeats), n)]
}

// loops joins the repeats that the end of a part has cut, and returns the longest loop of
// each message in each log.
func loops(repeats []repeat) (found []Loop) {
	slices.SortFunc(repeats, func(a, b repeat) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.key, b.key), cmp.Compare(a.Line, b.Line))
	})
	var whole []repeat
	for _, r := range repeats {
		last := len(whole) - 1
		if last >= 0 && whole[last].Source == r.Source && whole[last].key == r.key && r.Start.Sub(whole[last].End).Abs() <= loopGap {
			whole[last].Count += r.Count
			whole[last].Include(r.Period)
		} else {
			whole = append(whole, r)
		}
	}
	type message struct {
		source string
		key    uint64
	}
	seen := map[message]bool{}
	for _, r := range longestRepeats(whole, len(whole)) {
		if m := (message{r.Source, r.key}); r.isLoop() && !seen[m] && len(found) < maxLoops {
			seen[m] = true
			found = append(found, r.Loop)
		}
	}
	return found
}
