package etcdlog

import (
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/word"
	"github.com/kubelog/kubelog/trace"
)

const (
	// joinWindow is how long after its first line a request waits for its others.
	joinWindow = 5 * time.Second
	maxHeld    = 2048
	maxSteps   = 32
	// defaultSlow is etcd's default threshold for traces and slow applies.
	defaultSlow = 100 * time.Millisecond
)

// A Joiner turns the lines about slow requests into requests. etcd logs one
// request up to three times, as a [SlowApply], as a trace and as [RequestStats],
// so a count of lines is too high.
//
// The lines share no id, which makes joining a heuristic. Lines are joined if
// they have the same Origin and operation, name no different keys, and their
// times nest: the apply within the trace, and that within the stats. The closest
// fit wins. It can err in these ways:
//
//   - The trace of a txn names no key. Txns that start within microseconds of
//     each other can get each other's Steps and Revision.
//   - Every member logs the slow apply of a write, but only the one that was asked
//     logs the rest. On the others the apply counts as a request of its own, or is
//     taken for part of a txn that waited behind it. Request.ID finds the copies.
//   - Lines more than 5 seconds apart may not be joined.
//   - Members that share an Origin, as in a file without envelopes that was merged
//     from several, are taken for one.
//
// It holds at most 2048 requests, with 32 steps and 1 KiB of each text. When it
// is full it yields the oldest as it is. It is not safe for concurrent use.
type Joiner struct {
	emit func(*SlowRequest)
	held []*pending // in the order of their first lines, from held[head]
	head int
	free []*pending

	apply   SlowApply
	stats   RequestStats
	trace   trace.Trace
	request Request // that of the trace
}

// NewJoiner returns a Joiner that calls emit once for each request, in the order
// of their first lines. The request is valid until emit returns;
// [SlowRequest.Clone] makes a copy that lasts.
func NewJoiner(emit func(*SlowRequest)) *Joiner { return &Joiner{emit: emit} }

// Add takes the next event, of any kind, and keeps no reference to it. It yields
// the requests that can get no more lines.
//
// It returns [kubelog.ErrFormat] if e is not about a slow request. With any other
// error a value in e is bad, and the line counts with what could be read.
func (j *Joiner) Add(e *kubelog.Event) error {
	for j.head < len(j.held) && j.held[j.head].isOverAt(e) {
		j.yield()
	}
	if err := j.apply.Parse(e); err != kubelog.ErrFormat && !j.apply.Rejected {
		j.addApply(e)
		return err
	}
	if err := j.stats.Parse(e); err != kubelog.ErrFormat && j.addStats(e) {
		return err
	}
	if word.Has(e.Message, "trace") {
		if err := j.trace.Parse(e); err != kubelog.ErrFormat && j.addTrace(e) {
			return err
		}
	}
	return kubelog.ErrFormat
}

// Flush yields all requests that are held. Call it at the end of the input, and
// when a log that you follow has been quiet for a while.
func (j *Joiner) Flush() {
	for j.head < len(j.held) {
		j.yield()
	}
}

// addApply only holds the line. Which request it belongs to shows once the
// traces and stats of all that waited together are in.
func (j *Joiner) addApply(e *kubelog.Event) {
	a, p := &j.apply, j.hold(e)
	p.ApplyLine, p.ApplyTook, p.Response, p.Assumed = e.Line, a.Took, a.Response, e.Assumed
	p.buf = p.Request.copyFrom(&a.Request, p.buf)
	p.Error = keep(&p.buf, a.Error)
	if p.Took = a.Took; !e.Time.IsZero() {
		p.setTime(e.Time.Add(-a.Took), a.Took)
	}
}

func (j *Joiner) addTrace(e *kubelog.Event) bool {
	root, r := &j.trace.Spans[0], &j.request
	if string(root.Name) == "linearizableReadLoop" { // serves all reads at once
		return false
	}
	r.readTrace(root)
	p := j.hold(e)
	p.TraceLine, p.buf = e.Line, p.Request.copyFrom(r, p.buf)
	p.setTime(root.Start, root.Duration)
	p.Revision, _ = root.Fields.Get("response_revision").Int64()
	p.Response.Count, _ = root.Fields.Get("response_count").Int64()
	for i := 1; i < min(len(j.trace.Spans), 1+maxSteps); i++ {
		s := &j.trace.Spans[i]
		p.Steps = append(p.Steps, Step{Name: r.Key.intern(s.Name[:min(len(s.Name), maxText)]), Took: s.Duration})
	}
	return true
}

// readTrace fills in what the root of an etcd trace says of its request.
func (r *Request) readTrace(root *trace.Span) {
	r.reset()
	key := root.Fields.Get("key").Text()
	switch string(root.Name) {
	case "range", "range_streaming":
		r.Op, key = OpRange, root.Fields.Get("range_begin").Text()
	case "transaction":
		r.Op = OpTxn
	case "compact":
		r.Op = OpCompaction
		r.Revision, _ = root.Fields.Get("revision").Int64()
	default:
		r.Op = Op(r.Key.intern(root.Name))
	}
	r.RangeEnd = root.Fields.Get("range_end").Text()
	r.Key.Parse(key, r.RangeEnd)
}

func (j *Joiner) addStats(e *kubelog.Event) bool {
	s := &j.stats
	p := j.traceOf(s, e)
	if p == nil {
		if e.Level == kubelog.LevelDebug && s.Took < defaultSlow { // there, every call is logged
			return false
		}
		p = j.hold(e)
		p.Response.Count = s.Response.Count
	}
	p.StatsLine, p.Response.Size = e.Line, s.Response.Size
	if p.TraceLine == 0 || s.Request.Op != OpCompaction { // of which the stats say nothing
		p.buf = p.Request.copyFrom(&s.Request, p.buf[:0])
	}
	p.Remote = keep(&p.buf, s.Remote)
	p.setTime(s.Start, s.Took)
	return true
}

// hold returns a new request at the end of the queue.
func (j *Joiner) hold(e *kubelog.Event) *pending {
	if len(j.held)-j.head == maxHeld {
		j.yield()
	}
	if j.head > len(j.held)/2 {
		j.held, j.head = j.held[:copy(j.held, j.held[j.head:])], 0
	}
	var p *pending
	if last := len(j.free) - 1; last >= 0 {
		p, j.free = j.free[last], j.free[:last]
	} else {
		p = new(pending)
	}
	*p = pending{
		SlowRequest: SlowRequest{Origin: e.Origin, Steps: p.Steps[:0]},
		format:      e.Format, logged: e.Time.UnixMicro(), buf: p.buf[:0],
	}
	j.held = append(j.held, p)
	return p
}

// yield emits the oldest request.
func (j *Joiner) yield() {
	p := j.held[j.head]
	j.head++
	j.free = append(j.free, p)
	if p.taken {
		return
	}
	if p.ApplyLine != 0 {
		if rest := j.restOf(p); rest != nil {
			p.take(rest)
		}
	}
	j.emit(&p.SlowRequest)
}
