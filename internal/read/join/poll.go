package join

import (
	"time"

	"github.com/kubelog/kubelog/internal/read/clock"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// A Poll finds out from the first records of a source, joined as if they were oldest
// first, whether they are newest first. The zero value is ready.
//
// Each record is held against the last of its Stream. A time that falls counts for newest
// first, and one that rises counts three times as much against: programs write a little out
// of order, but a viewer sorts.
type Poll struct {
	Lines int // that the caller has joined

	lead     int // of newest first
	voters   [16]voter
	oldest   int          // of the voters, which a new Stream replaces
	received clock.Moment // the last time on any envelope
}

// A voter is what the last record of one Stream said.
type voter struct {
	stream *Sender
	format string // or empty for the time on the envelope
	time   clock.Moment

	inBlock bool // it was a later line of the block with this id, without the first
	blockID int64
}

// What each sign adds to the lead.
const (
	forOwnTime      = 1
	forOtherStream  = 1
	forEnvelopeTime = 2
	forBlock        = 4
	against         = -3
)

// Count takes a record of one line so far, with its Frame and the time that it gives itself.
func (p *Poll) Count(r *Record, f Frame, own clock.Moment) {
	v := p.voterOf(r.Sender)
	if f.Part == First && v.inBlock && v.blockID == f.ID {
		p.lead += forBlock
	}
	if f.Part >= First {
		v.inBlock = f.Part != First
		v.blockID = f.ID
	}

	switch {
	case r.Received.Lacks != stamp.NoTime:
		p.countReceived(v, r.Received)
	case own.Lacks != stamp.NoTime:
		if v.format == f.Format {
			p.countStep(v.time, own, forOwnTime)
		}
		v.time = own
		v.format = f.Format
	}
}

// countReceived holds the first time of a Stream against another's, if both are instants.
func (p *Poll) countReceived(v *voter, now clock.Moment) {
	switch {
	case v.time.Lacks != stamp.NoTime && v.format == "":
		p.countStep(v.time, now, forEnvelopeTime)
	case now.Lacks == 0 && !p.received.IsZero():
		p.countStep(p.received, now, forOtherStream)
	}
	v.time = now
	v.format = ""
	p.received = now
}

func (p *Poll) countStep(last, next clock.Moment, weight int) {
	if last.Lacks != next.Lacks {
		return
	}
	switch step := stepBetween(last, next); {
	case step < 0:
		p.lead += weight
	case step > 0:
		p.lead += weight * against
	}
}

// stepBetween returns how much later next is than last, over New Year if that is nearer.
func stepBetween(last, next clock.Moment) time.Duration {
	const halfYear = 183 * 24 * time.Hour
	step := next.Sub(last.Time)
	if next.Lacks&stamp.NoYear != 0 && step.Abs() > halfYear {
		return -step
	}
	return step
}

func (p *Poll) voterOf(s *Sender) *voter {
	for i := range p.voters {
		if p.voters[i].stream == s {
			return &p.voters[i]
		}
	}
	v := &p.voters[p.oldest%len(p.voters)]
	p.oldest++
	*v = voter{stream: s, time: clock.Moment{Lacks: stamp.NoTime}}
	return v
}

// Over reports whether either side has the given lead, or more lines are not worth reading.
func (p *Poll) Over(lead int) bool {
	const maxLines = 2048 // a dump of goroutines may come first
	return p.lead >= lead || p.lead <= -lead || p.Lines >= maxLines
}

// NewestFirst returns the result so far. One program's own time that falls once is not enough.
func (p *Poll) NewestFirst() bool { return p.lead > forOwnTime }
