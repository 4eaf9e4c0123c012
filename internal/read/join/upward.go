package join

import (
	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// This file joins a source that is newest first, in which the later lines of a record stand
// above its first. Each of those is held in a record of its own, which keeps its place in
// the queue. When the first line comes, they are released: joined from the bottom up by the
// usual rules. Each record that this makes takes the place of its topmost line.

// heldPerRecord is how many lines may be held for each of Limits.OpenRecords. A dump of
// goroutines has thousands, and becomes one record.
const heldPerRecord = 32

// SetNewestFirst says in which order the next lines come.
func (j *Joiner) SetNewestFirst(newestFirst bool) {
	if newestFirst != j.newestFirst {
		j.CloseAll()
		j.newestFirst = newestFirst
	}
}

// StartedAt returns the record that the last line has started, given that line's offset, or nil.
func (j *Joiner) StartedAt(offset int64) *Record {
	if r := j.queue.end.prev; r.state != unused && r.Offset == offset {
		return r
	}
	return nil
}

// joinUpward gives the line in hand to s.
func (j *Joiner) joinUpward(s *Stream, f Frame, at *Place) {
	l := &j.line
	starts := startsRecord(l.Text, f)
	timed := l.Lacks != stamp.NoTime
	if s.held == nil && !starts && !l.Partial && s.goesOnDownward(f, timed) {
		j.joinDownward(s, f, at)
		return
	}
	s.closeAll()
	marker := !starts && !l.Partial && l.Marker() != envelope.NoMarker
	// Prose above a log has no envelope, and continues nothing.
	if s.held != nil && (marker || !s.heldBlock && timed != (s.held.Received.Lacks != stamp.NoTime)) {
		j.release(s)
	}
	if s.held == nil && (starts || marker || isBlank(l.Text)) {
		j.joinDownward(s, f, at)
		return
	}
	j.hold(s, f, at)
	if starts && (!s.heldBlock || s.blockFormat == f.Format || sniff.MayStartBlock(l.Text)) {
		j.release(s)
	}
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
func (s *Stream) goesOnDownward(f Frame, timed bool) bool {
	if f.Part >= Middle {
		return s.block != nil && s.blockID == f.ID && s.blockFormat == f.Format
	}
	return !timed && s.open != nil && s.open.Received.Lacks != stamp.NoTime
}

func (s *Stream) closeAll() {
	s.closeOpen()
	if s.block != nil {
		s.close(s.block)
	}
}

// hold keeps the line in hand for release. A line of a block makes s hold the records of
// other formats too, until one of the block's.
func (j *Joiner) hold(s *Stream, f Frame, at *Place) {
	r := j.enqueue(s, at)
	r.state = held
	r.part = j.line.Partial
	r.above = s.held
	s.held = r
	j.held++
	if f.Part >= Middle || sniff.EndsBlock(j.line.Text) {
		s.heldBlock = true
		s.blockFormat = f.Format
	}
}

// release joins the lines that s holds. It leaves the line in hand as it was.
func (j *Joiner) release(s *Stream) {
	inHand := j.line.Contents
	for s.held != nil {
		r := s.held
		for r.part && r.above != nil {
			j.joinPartAbove(r)
		}
		s.held = r.above
		at := j.takeInHand(r)
		last, block := j.queue.end.prev, s.block
		j.joinDownward(s, j.framer.Frame(j.line.Text), &at)
		var taker *Record
		switch {
		case j.queue.end.prev != last:
			taker = j.queue.end.prev
		case isBlank(j.line.Text) && j.line.Problem == "":
		case s.open != nil:
			taker = s.open
		default:
			taker = block
		}
		j.replaceHeld(r, taker)
	}
	s.heldBlock = false
	s.closeAll()
	j.line.Contents = inHand
}

// joinPartAbove adds to a held part of a line the next one.
func (j *Joiner) joinPartAbove(r *Record) {
	next := r.above
	at := j.takeInHand(next)
	j.appendLine(r, "", &at)
	r.part = next.part
	r.above = next.above
	j.replaceHeld(next, r)
}

// takeInHand makes a held line the line in hand again.
func (j *Joiner) takeInHand(r *Record) Place {
	j.line.Contents = envelope.Contents{Text: r.text, Time: r.Received.Time, Lacks: r.Received.Lacks}
	return j.placeOf(r)
}

// replaceHeld drops a held line, and moves the record that has taken it, if any, up to its place.
func (j *Joiner) replaceHeld(r, taker *Record) {
	if taker != nil {
		j.queue.moveBefore(taker, r)
		taker.Number = r.Number
		taker.Offset = r.Offset
		taker.reachTo(j.progress.lastLine)
	}
	j.queue.remove(r)
	j.held--
}
