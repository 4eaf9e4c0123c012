package etcdlog

import (
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/etcdtrace"
)

const (
	// joinWindow is how long after its first line a request waits for its others.
	joinWindow = 5 * time.Second
	maxQueued  = 2048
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
//   - Lines more than 5 seconds apart may not be joined. Nor are those in different files, so
//     a request in the middle of which the log was rotated counts twice.
//   - Members that share an Origin, as in a file without envelopes that was merged
//     from several, are taken for one.
//
// It holds at most 2048 requests, with 32 steps and 1 KiB of each text. When it
// is full it yields the oldest as it is. It is not safe for concurrent use.
// Get one from [NewJoiner].
type Joiner struct {
	emit  func(*SlowRequest)
	queue []queueEntry // in the order of their first lines, from queue[head]
	head  int
	free  []*pending

	// Of the event at hand.
	lender  cursor.Lender
	apply   SlowApply
	stats   RequestStats
	request Request // of a trace
}

// NewJoiner returns a Joiner that calls emit once for each request, in the order
// of their first lines. The request is valid until emit returns, and emit must
// not call the Joiner.
func NewJoiner(emit func(*SlowRequest)) *Joiner { return &Joiner{emit: emit} }

// Add takes the next event, of any kind, and keeps no reference to it. It yields
// the requests whose first lines are over 5 seconds before e in the same log.
//
// It returns [kubelog.ErrFormat] if e is not about a slow request. With any other
// error a value in e is bad, and the line counts with what could be read.
func (j *Joiner) Add(e *kubelog.Event) error {
	e = j.lender.WithArena(e)
	j.yieldComplete(e)
	// The read loop serves all reads at once, and is no request itself.
	if _, operation, ok := cursor.EtcdTrace(e); ok && string(operation) != "linearizableReadLoop" {
		return j.addTrace(e, operation)
	}
	if err := j.apply.Parse(e); err != kubelog.ErrFormat && !j.apply.Rejected {
		j.addApply(e)
		return err
	}
	if err := j.stats.Parse(e); err != kubelog.ErrFormat && j.addStats(e) {
		return err
	}
	return kubelog.ErrFormat
}

// yieldComplete yields the requests that e shows to be complete.
func (j *Joiner) yieldComplete(e *kubelog.Event) {
	for j.head < len(j.queue) && j.queue[j.head].isCompleteAt(e) {
		j.yield()
	}
}

// Tick yields the requests that have waited for 5 seconds, as measured by the values of now. It is for a
// log that you follow, whose last requests would otherwise wait for its next line: set Tick in
// logfile.Options to it, or call it every second once you have added all events that have come.
//
// The times in the log play no part, so the log may be old, or its clock wrong.
func (j *Joiner) Tick(now time.Time) {
	for i := len(j.queue) - 1; i >= j.head && j.queue[i].firstTick.IsZero(); i-- {
		j.queue[i].firstTick = now
	}
	for j.head < len(j.queue) && now.Sub(j.queue[j.head].firstTick) >= joinWindow {
		j.yield()
	}
}

// Flush yields all requests that are held. Call it at the end of the input, and not
// before: a request whose other lines are still to come would count twice.
func (j *Joiner) Flush() {
	for j.head < len(j.queue) {
		j.yield()
	}
}

// addApply only holds the line. Which request it belongs to shows once the
// traces and stats of all that waited together are in.
func (j *Joiner) addApply(e *kubelog.Event) {
	a, p := &j.apply, j.enqueue(e)
	p.ApplyLine = lineOf(e)
	p.ApplyTook = a.Took
	p.Response = a.Response
	p.Assumed = e.Assumed
	p.buf = p.Request.copyFrom(&a.Request, p.buf)
	p.Error = keepText(&p.buf, a.Error)
	p.Took = a.Took
	if !e.Time.IsZero() {
		p.setTime(e.Time.Add(-a.Took), a.Took)
	}
}

func (j *Joiner) addTrace(e *kubelog.Event, operation []byte) error {
	c := cursor.At(e, nil)
	r := &j.request
	p := j.enqueue(e)
	p.TraceLine = lineOf(e)
	var f cursor.EtcdTraceFields
	f.Find(e.Fields)
	start, ok := f.StartTime(c.Arena())
	if !ok {
		start = c.Field("start").Time() // for its error
	}
	p.setTime(start, c.Value("duration", f.Duration.Text()).Duration())
	j.queue[len(j.queue)-1].makeSearchable()
	*r = Request{}
	r.setOperation(operation)
	var key []byte
	for fields := etcdtrace.Braced(f.Detail.Text()); fields.More(); {
		switch name, value := fields.Next(); string(name) {
		case "key", "range_begin":
			key = value
		case "range_end":
			r.RangeEnd = value
		case "revision":
			r.Revision = c.Value("revision", value).Int()
		case "response_revision":
			p.Revision = c.Value("response_revision", value).Int()
		case "response_count":
			p.Response.Count = c.Value("response_count", value).Int()
		}
	}
	r.Key.Raw = key
	p.buf = p.Request.copyFrom(r, p.buf)

	for step := range etcdtrace.Steps(f.StepList(), c.Arena().Text()) {
		if len(p.Steps) == maxSteps {
			break
		}
		name, _, took, ok := etcdtrace.Step(step)
		if !ok {
			c.Fail("steps", step)
		}
		p.Steps = append(p.Steps, Step{Name: intern.String(name[:min(len(name), intern.MaxLen)]), Took: took})
	}
	return c.Err
}

// setOperation names the operation of a trace as the raft log names its request.
func (r *Request) setOperation(name []byte) {
	switch string(name) {
	case "range", "range_streaming":
		r.Op = OpRange
	case "transaction":
		r.Op = OpTxn
	case "compact":
		r.Op = OpCompaction
	default:
		r.Op = Op(intern.String(name))
	}
}

func (j *Joiner) addStats(e *kubelog.Event) bool {
	s := &j.stats
	at := j.traceOf(s, e)
	if at == nil {
		if e.Level == kubelog.LevelDebug && s.Took < defaultSlow { // At this level every call is logged.
			return false
		}
		j.enqueue(e).Response.Count = s.Response.Count
		at = &j.queue[len(j.queue)-1]
	}
	p := at.pending
	p.StatsLine = lineOf(e)
	p.Response.Size = s.Response.Size
	if p.TraceLine == 0 || s.Request.Op != OpCompaction { // The stats of a compaction lack its request.
		p.buf = p.Request.copyFrom(&s.Request, p.buf[:0])
	}
	p.Remote = keepText(&p.buf, s.Remote)
	p.setTime(s.Start, s.Took)
	at.makeSearchable()
	return true
}

// lineOf returns e's line number, or -1 if it has none. In a SlowRequest, 0 means no such line.
func lineOf(e *kubelog.Event) int64 {
	if e.Line == 0 {
		return -1
	}
	return e.Line
}

// enqueue returns a new request at the end of the queue.
func (j *Joiner) enqueue(e *kubelog.Event) *pending {
	if len(j.queue)-j.head == maxQueued {
		j.yield()
	}
	if j.head > len(j.queue)/2 {
		j.queue = j.queue[:copy(j.queue, j.queue[j.head:])]
		j.head = 0
	}
	var p *pending
	if last := len(j.free) - 1; last >= 0 {
		p = j.free[last]
		j.free = j.free[:last]
	} else {
		p = new(pending)
	}
	steps, buf := p.Steps, p.buf
	*p = pending{} // A literal with values would be built elsewhere and then copied.
	p.Origin = e.Origin
	p.Steps = steps[:0]
	p.format = e.Format
	p.logged = e.Time.UnixMicro()
	p.buf = buf[:0]
	j.queue = append(j.queue, queueEntry{from: unsearchable, pending: p})
	return p
}

// yield emits the oldest request.
func (j *Joiner) yield() {
	p := j.queue[j.head].pending
	j.head++
	j.free = append(j.free, p)
	if arena.Overwrites {
		defer p.expire()
	}
	if p.taken {
		return
	}
	if p.ApplyLine != 0 {
		if rest := j.requestAround(p); rest != nil {
			p.merge(rest.pending)
			rest.from = unsearchable
		}
	}
	p.Request.Key.Parse(p.Request.Key.Raw, p.Request.RangeEnd)
	j.emit(&p.SlowRequest)
}
