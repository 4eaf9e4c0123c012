package join

import (
	"github.com/kubelog/kubelog/internal/read/clock"
	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/scan/sniff"
)

// joinLine gives the line in hand, whose envelopes are off, to s.
func (j *Joiner) joinLine(s *Stream, f Frame, at *Place) {
	if j.newestFirst {
		j.joinUpward(s, f, at)
	} else {
		j.joinDownward(s, f, at)
	}
}

// joinDownward gives the line in hand to s by the usual rules.
func (j *Joiner) joinDownward(s *Stream, f Frame, at *Place) {
	switch {
	case f.Part != Unknown:
		j.joinKnown(s, f, at)
	case sniff.Of(j.line.Text) != sniff.Unknown:
		j.joinForeign(s, at)
	default:
		j.joinUnknown(s, at)
	}
}

// joinKnown gives the line in hand, which the Framer knows, to a record of s.
func (j *Joiner) joinKnown(s *Stream, f Frame, at *Place) {
	switch block := s.block; {
	case f.Part == Whole, f.Part == Open, f.Part == First:
		j.begin(s, f, at)
	case f.Part == More && s.open != nil:
		j.extend(s.open, at)
	case f.Part != More && block != nil && s.blockID == f.ID && s.blockFormat == f.Format:
		s.resumeBlock()
		j.extend(block, at)
		if f.Part == Last {
			s.close(block)
		}
	default:
		j.begin(s, f, at).noteDamage(orphaned)
	}
}

// joinForeign handles the start of a record in a format that another Framer knows.
func (j *Joiner) joinForeign(s *Stream, at *Place) {
	if s.open != nil && sniff.JoinsAbove(j.line.Text) {
		j.extend(s.open, at)
	} else {
		j.begin(s, Frame{}, at)
	}
}

// joinUnknown handles a line that starts no record.
func (j *Joiner) joinUnknown(s *Stream, at *Place) {
	text := j.line.Text
	if isBlank(text) && j.line.Problem == "" {
		if s.open != nil {
			j.holdBlank(s.open)
		}
		return
	}
	switch marker := j.line.Marker(); {
	case marker != envelope.NoMarker:
		j.begin(s, Frame{}, at)
		if marker == envelope.Boot {
			j.CloseAll()
		}
	case s.block != nil && sniff.IsIndented(text) && (s.open == nil || s.open == s.block):
		s.resumeBlock()
		j.extend(s.block, at)
	case s.open != nil && (!s.open.afterBlank || len(text) == 0 || text[0] == ' ' || text[0] == '\t'):
		j.extend(s.open, at)
	case sniff.IsIndented(text):
		j.begin(s, Frame{}, at).noteDamage(orphaned)
	default:
		j.begin(s, Frame{}, at)
	}
}

// begin starts a record of s with the line in hand, and closes those that can get no
// more lines.
func (j *Joiner) begin(s *Stream, f Frame, at *Place) *Record {
	s.closeOpen()
	if s.block != nil && (f.Part >= First || f.Part != Unknown && f.Format == s.blockFormat) {
		s.close(s.block)
	}
	r := j.enqueue(s, at)
	r.Plain = f.Part == Unknown
	s.last = r
	if f.Part != Unknown && f.Part != Whole && f.Part != Last {
		r.state = open
		s.open = r
	}
	if f.Part == First || f.Part == Middle {
		s.block = r
		s.blockID = f.ID
		s.blockFormat = f.Format
	}
	return r
}

// enqueue adds a closed record that holds the line in hand.
func (j *Joiner) enqueue(s *Stream, at *Place) *Record {
	l, q := &j.line, &j.queue
	if q.full() {
		q.grow()
	}
	text := l.Text[:min(len(l.Text), j.limits.RecordBytes)]
	r := q.push(len(text))
	r.start(s, text, at.Number, at.Offset)
	r.Received = clock.Moment{Time: l.Time, Lacks: l.Lacks}
	if len(text) < len(l.Text) {
		r.cut()
	}
	j.noteLineDamage(r, at)
	if l.Rewritten() {
		q.reserve(r, r.size)
	}
	return r
}

// noteLineDamage passes on to r what is wrong with the line in hand.
func (j *Joiner) noteLineDamage(r *Record, at *Place) {
	r.noteDamage(at.Damage)
	r.full = r.full || at.Damage == Cut
	if j.line.Problem != "" && (r.damage == Intact || r.damage == orphaned) {
		r.damage = BadEnvelope
		r.Problem = j.line.Problem
		r.ProblemAt = r.size
	}
}

// placeOf undoes enqueue for a record whose text is the line in hand again. It returns where
// that line is, and gives it back the Problem of its envelope.
func (j *Joiner) placeOf(r *Record) Place {
	at := Place{Number: r.Number, Offset: r.Offset, Damage: r.damage}
	if r.damage == BadEnvelope {
		at.Damage = Intact
		j.line.Problem = r.Problem
	}
	return at
}

// extend adds the line in hand to r.
func (j *Joiner) extend(r *Record, at *Place) {
	j.appendLine(r, "\n", at)
	r.afterBlank = false
}

// appendLine adds a separator and the line in hand to r, as far as they fit.
func (j *Joiner) appendLine(r *Record, separator string, at *Place) {
	r.idle = false
	r.reachTo(j.progress.lastLine)
	if r.full {
		return
	}
	text := j.line.Text
	if room := j.limits.RecordBytes - len(r.text) - len(separator); len(text) > room {
		r.cut()
		if room <= 0 {
			return
		}
		text = text[:room]
	}
	j.queue.append(r, separator, text)
	r.size = len(r.text)
	j.noteLineDamage(r, at)
}

// holdBlank holds a blank line, which is part of r only if r goes on.
func (j *Joiner) holdBlank(r *Record) {
	r.afterBlank = true
	if !r.full && len(r.text)+len(j.line.Text) < j.limits.RecordBytes {
		j.queue.append(r, "\n", j.line.Text)
	}
}

func isBlank(text []byte) bool {
	for _, c := range text {
		if c != ' ' && (c < '\t' || c > '\r') {
			return false
		}
	}
	return true
}
