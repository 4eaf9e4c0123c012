package intake

import (
	"time"

	"github.com/kubelog/kubelog/internal/read/clock"
	"github.com/kubelog/kubelog/internal/read/join"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// A vote finds out from the first records of a source, joined as if they were oldest first,
// whether they are newest first. The zero value is ready.
//
// Each record is held against the last of its Sender. A time that falls counts for newest
// first, and one that rises counts three times as much against: programs write a little out
// of order, but a viewer sorts. One fall proves nothing, since a clock may have been set back.
type vote struct {
	lines int // that have been joined

	times tally // of the envelopes, and of the records that have none
	// tied has the records' own times under envelopes with the same time. A viewer may not have
	// turned those over, so they count only while the envelopes say next to nothing.
	tied tally

	voters   [16]voter
	oldest   int          // of the voters, which a new Sender replaces
	received clock.Moment // the last time on any envelope
}

// A tally is what some steps in time say.
type tally struct {
	lead         int // of newest first
	steps, falls int
}

// A voter is what the last record of one Sender said.
type voter struct {
	sender        *join.Sender
	received, own clock.Moment
	format        string // of the record that own is from

	block join.Frame // of the last line of a block
}

// What a fall adds to the lead. A rise takes three times as much.
const (
	forOwnTime      = 1
	forOtherSender  = 1
	forEnvelopeTime = 2
	forBlock        = 4
	riseFactor      = 3
)

// proof is how many falls rule out chance.
const proof = 2

// countLine takes the record that the last line has started, or nil.
func (v *vote) countLine(r *join.Record, format Format) {
	v.lines++
	if r == nil {
		return
	}
	f := format.Frame(r.Text())
	own := clock.Moment{Lacks: stamp.NoTime}
	// The first line of a block would be damaged without the others.
	if (f.Part == join.Whole || f.Part == join.Open) && !r.IsPartial() {
		own = format.WrittenTime(r.Text())
	}
	v.count(r, f, own)
}

// count takes a record of one line so far, with its Frame and the time that it gives itself.
func (v *vote) count(r *join.Record, f join.Frame, own clock.Moment) {
	last := v.voterOf(r.Sender)
	if f.Part >= join.First {
		if last.block.ID == f.ID && last.block.Part > f.Part { // a block is upside down
			v.times.lead += forBlock
			v.times.falls += proof
		}
		last.block = f
	}

	ownTally := &v.times
	if r.Received.Lacks != stamp.NoTime {
		ownTally = &v.tied
		v.countReceived(last, r.Received)
	}
	if own.Lacks != stamp.NoTime {
		if last.format == f.Format {
			ownTally.count(last.own, own, forOwnTime)
		}
		last.own = own
		last.format = f.Format
	}
}

// countReceived holds the first time of a Sender against another's, if both are instants.
func (v *vote) countReceived(last *voter, now clock.Moment) {
	switch {
	case last.received.Lacks != stamp.NoTime:
		v.times.count(last.received, now, forEnvelopeTime)
	case now.Lacks == 0 && !v.received.IsZero():
		v.times.count(v.received, now, forOtherSender)
	}
	if !now.Equal(last.received.Time) { // the same step must not count twice
		last.own.Lacks = stamp.NoTime
	}
	last.received = now
	v.received = now
}

func (t *tally) count(last, next clock.Moment, weight int) {
	if last.Lacks != next.Lacks {
		return
	}
	switch step := stepBetween(last, next); {
	case step < 0:
		t.lead += weight
		t.falls++
		t.steps++
	case step > 0:
		t.lead -= riseFactor * weight
		t.steps++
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

func (v *vote) voterOf(s *join.Sender) *voter {
	for i := range v.voters {
		if v.voters[i].sender == s {
			return &v.voters[i]
		}
	}
	fresh := &v.voters[v.oldest%len(v.voters)]
	v.oldest++
	*fresh = voter{sender: s, received: clock.Moment{Lacks: stamp.NoTime}, own: clock.Moment{Lacks: stamp.NoTime}}
	return fresh
}

// result returns the tally that decides so far.
func (v *vote) result() tally {
	if v.times.steps >= proof || v.tied.lead <= 0 {
		return v.times
	}
	return tally{lead: v.times.lead + v.tied.lead, falls: v.times.falls + v.tied.falls}
}

// isOver reports whether either side has the given lead, or more lines are not worth reading.
func (v *vote) isOver(lead int) bool {
	const maxLines = 2048 // a dump of goroutines may come first
	result := v.result()
	return result.lead >= lead || result.lead <= -lead || v.lines >= maxLines
}

// order returns the result so far.
func (v *vote) order() Order {
	if result := v.result(); result.lead > 1 && result.falls >= proof {
		return newestFirst
	}
	return oldestFirst
}
