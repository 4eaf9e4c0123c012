package join

import (
	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// A reverser is a builder that can also join a source which is newest first, where the later
// lines of a record stand above its first.
//
// Each of those is held in a record of its own, which keeps its place in the queue. When the
// first line comes, they are released: joined from the bottom up by the builder's rules. Each
// record that this makes takes the place of its topmost line.
type reverser struct {
	newestFirst bool
	held        int // how many of the records are held
	builder
}

// heldPerRecord is how many lines may be held for each of Limits.OpenRecords. A dump of
// goroutines has thousands, and becomes one record.
const heldPerRecord = 32

// joinUpward is joinDownward for a source that is newest first.
func (v *reverser) joinUpward(s *Sender, f Frame, at *Place) envelope.Marker {
	l := &v.line
	starts := startsRecord(l.Text, f)
	timed := l.Lacks != stamp.NoTime
	laterLine := !starts && !l.Partial
	if s.held == nil && laterLine && s.goesOnDownward(f, timed) {
		return v.joinDownward(s, f, at)
	}
	s.closeAll()
	marker := false
	if laterLine {
		marker = l.Marker() != envelope.NoMarker
	}
	if s.held != nil && (marker || s.holdsOtherText(timed)) {
		v.release(s)
	}
	if s.held == nil && (starts || marker || isBlank(l.Text)) {
		return v.joinDownward(s, f, at)
	}
	v.hold(s, f, at)
	if starts && (!s.heldBlock || s.blockFormat == f.Format || sniff.MayStartBlock(l.Text)) {
		v.release(s)
	}
	return envelope.NoMarker
}

// holdsOtherText reports whether only one of the held line and the next has a time on its
// envelope. Prose above a log has no envelope, and continues nothing.
func (s *Sender) holdsOtherText(timed bool) bool {
	return !s.heldBlock && timed != (s.held.Received.Lacks != stamp.NoTime)
}

func startsRecord(text []byte, f Frame) bool {
	if f.Part == Unknown {
		return sniff.Of(text) != sniff.Unknown && !sniff.JoinsAbove(text)
	}
	return f.Part == Whole || f.Part == Open || f.Part == First
}

// goesOnDownward reports whether a line belongs to the record above it after all. A viewer
// turns entries over, but not the lines within one, which have no time of their own. Nor
// does it always turn over the entries of one instant, as those of a block are.
func (s *Sender) goesOnDownward(f Frame, timed bool) bool {
	if f.Part >= Middle {
		return s.blockTakes(f)
	}
	return !timed && s.open != nil && s.open.Received.Lacks != stamp.NoTime
}

// hold keeps the line in hand for release. A line of a block makes s hold the records of
// other formats too, until one of the block's.
func (v *reverser) hold(s *Sender, f Frame, at *Place) {
	r := v.enqueue(s, at)
	r.state = held
	r.part = v.line.Partial
	r.above = s.held
	s.held = r
	v.held++
	if f.Part >= Middle || sniff.EndsBlock(v.line.Text) {
		s.heldBlock = true
		s.blockFormat = f.Format
	}
}

// release joins the lines that s holds. It leaves the line in hand as it was.
func (v *reverser) release(s *Sender) {
	inHand := v.line.Contents
	for s.held != nil {
		r := s.held
		for r.part && r.above != nil {
			v.joinPartAbove(r)
		}
		s.held = r.above
		at := v.takeInHand(r)
		last, block := v.queue.end.prev, s.block
		v.joinDownward(s, v.framer.Frame(v.line.Text), &at)
		var taker *Record
		switch {
		case v.queue.end.prev != last:
			taker = v.queue.end.prev
		case v.lineIsBlank():
		case s.open != nil:
			taker = s.open
		default:
			taker = block
		}
		v.replaceHeld(r, taker)
	}
	s.heldBlock = false
	s.closeAll()
	v.line.Contents = inHand
}

// joinPartAbove adds to a held part of a line the next one.
func (v *reverser) joinPartAbove(r *Record) {
	next := r.above
	at := v.takeInHand(next)
	v.appendLine(r, "", &at)
	r.part = next.part
	r.above = next.above
	v.replaceHeld(next, r)
}

// takeInHand makes a held line the line in hand again.
func (v *reverser) takeInHand(r *Record) Place {
	v.line.Contents = envelope.Contents{Text: r.text, Time: r.Received.Time, Lacks: r.Received.Lacks}
	return v.placeOf(r)
}

// replaceHeld drops a held line, and moves the record that has taken it, if any, up to its place.
func (v *reverser) replaceHeld(r, taker *Record) {
	if taker != nil {
		v.queue.moveBefore(taker, r)
		taker.Number = r.Number
		taker.Offset = r.Offset
		taker.reachTo(v.lastLine)
	}
	v.queue.remove(r)
	v.held--
}
