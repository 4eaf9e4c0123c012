package etcdlog

import (
	"bytes"
	"cmp"
	"math"
	"time"
	"unicode/utf8"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/arena"
)

// Times are compared as microseconds since 1970.
const (
	windowMicros = int64(joinWindow / time.Microsecond)
	// slack allows for versions that print times to the millisecond.
	slack = 1100
	// maxWakeUpDelay is how long after the apply of a write its trace may end, if nothing
	// else ties the two together.
	maxWakeUpDelay = 50_000
)

// A pending request waits for more lines. It is an apply, or else a trace, stats
// or both; the two sorts meet when the apply is yielded. Until then, only the Raw of its
// Key is valid.
type pending struct {
	logged    int64     // the time of the first line
	firstTick time.Time // after that line was added, or zero
	taken     bool      // by an apply, which has been yielded
	format    kubelog.Format
	buf       []byte // its text
	SlowRequest
}

func (p *pending) setTime(start time.Time, took time.Duration) {
	p.Took = took
	if !start.IsZero() {
		p.Start = start
		p.End = start.Add(took)
	}
}

// expire overwrites what a caller may have kept of p.
func (p *pending) expire() {
	arena.Expire(p.buf)
	clear(p.Steps)
	p.SlowRequest = SlowRequest{Steps: p.Steps}
}

// A queueEntry is a request in the Joiner's queue. It repeats what the searches look at first,
// so that they need to touch few of the requests.
type queueEntry struct {
	from, to   int64 // Start and End, or zero
	wantsStats bool  // it is a trace alone
	*pending
}

// unsearchable is the value of from that hides an entry from the searches. An apply has it,
// and so have a trace and stats that were merged into an apply.
const unsearchable = math.MaxInt64

// makeSearchable lets the searches find a trace or stats, by the times that it has now.
func (p *queueEntry) makeSearchable() {
	p.wantsStats = p.StatsLine == 0
	p.from = 0
	p.to = 0
	if !p.Start.IsZero() {
		p.from = p.Start.UnixMicro()
		p.to = p.End.UnixMicro()
	}
}

// isCompleteAt reports whether e shows that p will get no more lines. Only the same
// logger's clock can tell: another's may be hours off.
func (p *pending) isCompleteAt(e *kubelog.Event) bool {
	since := e.Time.UnixMicro() - p.logged
	return max(since, -since) > windowMicros && !e.Time.IsZero() && e.Format == p.format && e.Origin.Equal(&p.Origin)
}

// traceOf returns the trace that s covers best, or nil.
func (j *Joiner) traceOf(s *RequestStats, e *kubelog.Event) (best *queueEntry) {
	from, to := s.Start.UnixMicro(), s.Start.Add(s.Took).UnixMicro()
	var least int64
	for i := len(j.queue) - 1; i >= j.head; i-- {
		p := &j.queue[i]
		isWithin := from-slack <= p.from && max(p.from, p.to) <= to+slack
		if !p.wantsStats || !isWithin || p.logged < from-windowMicros {
			continue
		}
		// A txn that timed out has no trace, and must not take that of a short one.
		late := p.from - from
		if late > slack && p.Took < s.Took/2 {
			continue
		}
		// A trace starts microseconds after its call, but the call can end much
		// later, as it waits for its turn to log. Ends only break ties.
		cost := max(late, -8*late)*1024 + min((s.Took-p.Took).Abs().Microseconds()/16, 1023)
		if (best == nil || cost <= least) && p.Request.agreesWith(&s.Request) && p.Origin.Equal(&e.Origin) {
			best, least = p, cost
		}
	}
	return best
}

// requestAround returns the trace and stats of the request that a applied, or nil.
func (j *Joiner) requestAround(a *pending) (best *queueEntry) {
	if a.Start.IsZero() {
		return nil
	}
	var least score
	from, to := a.Start.UnixMicro()+slack, a.End.UnixMicro()-slack
	for i := j.head; i < len(j.queue); i++ {
		p := &j.queue[i]
		if p.from > from || p.to < to {
			continue
		}
		if p.logged > a.logged+windowMicros || !p.Request.agreesWith(&a.Request) || !p.Origin.Equal(&a.Origin) {
			continue
		}
		if s, ok := p.scoreFor(a); ok && (best == nil || s.less(least)) {
			best, least = p, s
		}
	}
	return best
}

// A score says how likely it is that an apply belongs to a request that covers it.
// Less is better, and grade counts first.
type score struct{ grade, distance int64 }

func (s score) less(other score) bool {
	return cmp.Or(cmp.Compare(s.grade, other.grade), cmp.Compare(s.distance, other.distance)) < 0
}

func (p *queueEntry) scoreFor(a *pending) (s score, ok bool) {
	isReadOnlyTxn := a.Request.Op == OpTxn && a.Request.ID == 0
	switch after := p.to - a.End.UnixMicro(); {
	case a.Request.Op == OpRange || isReadOnlyTxn:
		// A read's apply line times nearly all of it.
		return score{0, int64((p.Took - a.Took).Abs())}, true
	case a.Request.Op != OpTxn || len(p.Request.Key.Raw) > 0:
		return score{0, after}, true
	case p.ownWork() > a.Took/2:
		return score{1, int64((p.ownWork() - a.Took).Abs())}, true
	default:
		// All txns that waited behind a slow one cover it, and have later revisions.
		return score{2, p.Revision}, after < maxWakeUpDelay
	}
}

// ownWork returns the time of the steps of a write that were not waiting for raft.
func (p *pending) ownWork() (sum time.Duration) {
	for _, s := range p.Steps {
		if s.Name != "process raft request" {
			sum += s.Took
		}
	}
	return sum
}

// agreesWith reports whether nothing that is known of r differs from other.
func (r *Request) agreesWith(other *Request) bool {
	bothHaveRevisions := r.Revision != 0 && other.Revision != 0
	if r.Op != other.Op || (bothHaveRevisions && r.Revision != other.Revision) {
		return false
	}
	if len(r.Key.Raw) == 0 || len(other.Key.Raw) == 0 {
		return true
	}
	return sameKey(r.Key.Raw, other.Key.Raw) && sameKey(r.RangeEnd, other.RangeEnd) && r.ModRevision == other.ModRevision
}

// sameKey compares as much as a Joiner keeps. In a trace, zap has replaced the
// bytes that are not UTF-8, so all of those are alike.
func sameKey(a, b []byte) bool {
	a, b = a[:min(len(a), maxText)], b[:min(len(b), maxText)]
	if bytes.Equal(a, b) {
		return true
	}
	for len(a) > 0 && len(b) > 0 {
		x, n := utf8.DecodeRune(a)
		y, m := utf8.DecodeRune(b)
		a = a[n:]
		b = b[m:]
		if x != y {
			return false
		}
	}
	return len(a) == len(b)
}

// merge adds what rest, a trace or stats or both, says to p, which is an apply.
// rest stays in the queue, so its text outlasts the call to emit.
func (p *pending) merge(rest *pending) {
	rest.taken = true
	p.TraceLine = rest.TraceLine
	p.StatsLine = rest.StatsLine
	p.Revision = rest.Revision
	p.Remote = rest.Remote
	p.Start = rest.Start
	p.End = rest.End
	p.Took = rest.Took
	p.Assumed = 0
	p.Steps = append(p.Steps, rest.Steps...)
}
