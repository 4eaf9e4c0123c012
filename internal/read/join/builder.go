package join

import (
	"github.com/kubelog/kubelog/internal/read/clock"
	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A builder puts lines whose envelopes are off into records, by the rules of docs/formats.md.
//
// It adds the line in hand to at most one record, which is of that line's Sender and not closed.
// A new record goes to the end of the queue, where the caller can look at those that wait.
type builder struct {
	queue    queue
	framer   Framer
	limits   Limits
	lastLine int64            // the offset of the last line given to Add, or -1
	line     envelope.Guesser // the line in hand
}

// joinDownward gives the line in hand to s, and returns the kind of marker that it is.
func (b *builder) joinDownward(s *Sender, f Frame, at *Place) envelope.Marker {
	switch {
	case f.Part != Unknown:
		b.joinKnown(s, f, at)
	case sniff.Of(b.line.Text) != sniff.Unknown:
		b.joinForeign(s, at)
	case b.lineIsBlank():
		b.holdBlank(s.open)
	default:
		return b.joinUnknown(s, at)
	}
	return envelope.NoMarker
}

// joinKnown gives the line in hand, which the Framer knows, to a record of s.
func (b *builder) joinKnown(s *Sender, f Frame, at *Place) {
	switch {
	case f.Part == Whole, f.Part == Open, f.Part == First:
		b.begin(s, f, at)
	case f.Part == More && s.open != nil:
		b.extend(s.open, at)
	case s.blockTakes(f):
		s.resumeBlock()
		b.extend(s.block, at)
		if f.Part == Last {
			s.close(s.block)
		}
	default:
		b.begin(s, f, at).noteDamage(orphaned)
	}
}

// joinForeign handles the start of a record in a format that another Framer knows.
func (b *builder) joinForeign(s *Sender, at *Place) {
	if s.open != nil && sniff.JoinsAbove(b.line.Text) {
		b.extend(s.open, at)
	} else {
		b.begin(s, Frame{}, at)
	}
}

// joinUnknown handles a line that starts no record and is not blank.
func (b *builder) joinUnknown(s *Sender, at *Place) envelope.Marker {
	text, marker := b.line.Text, b.line.Marker()
	switch {
	case marker != envelope.NoMarker:
		b.begin(s, Frame{}, at)
	case s.block != nil && sniff.IsIndented(text) && (s.open == nil || s.open == s.block):
		s.resumeBlock()
		b.extend(s.block, at)
	case s.open != nil && s.open.isContinuedBy(text):
		b.extend(s.open, at)
	case sniff.IsIndented(text):
		b.begin(s, Frame{}, at).noteDamage(orphaned)
	default:
		b.begin(s, Frame{}, at)
	}
	return marker
}

// isContinuedBy reports whether an open record takes an unknown line. After a blank line, that
// needs an indent.
func (r *Record) isContinuedBy(text []byte) bool {
	return !r.afterBlank || len(text) == 0 || text[0] == ' ' || text[0] == '\t'
}

// begin starts a record of s with the line in hand, and closes those that can get no
// more lines.
func (b *builder) begin(s *Sender, f Frame, at *Place) *Record {
	s.closeOpen()
	if s.blockEndsAt(f) {
		s.close(s.block)
	}
	r := b.enqueue(s, at)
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
func (b *builder) enqueue(s *Sender, at *Place) *Record {
	l, q := &b.line, &b.queue
	if q.full() {
		q.grow()
	}
	text := l.Text[:min(len(l.Text), b.limits.RecordBytes)]
	r := q.push(len(text))
	r.start(s, text, at.Number, at.Offset)
	r.Received = clock.Moment{Time: l.Time, Lacks: l.Lacks}
	if len(text) < len(l.Text) {
		r.cut()
	}
	if at.Damage != Intact || l.Problem != "" {
		b.noteLineDamage(r, at)
	}
	if l.Rewritten() {
		q.reserve(r, r.size)
	}
	return r
}

// noteLineDamage passes on to r what is wrong with the line in hand.
func (b *builder) noteLineDamage(r *Record, at *Place) {
	r.noteDamage(at.Damage)
	r.full = r.full || at.Damage == Cut
	if b.line.Problem != "" && r.takesDamage() {
		r.damage = BadEnvelope
		r.Problem = b.line.Problem
		r.ProblemAt = r.size
	}
}

// placeOf undoes enqueue for a record whose text is the line in hand again. It returns where
// that line is, and gives it back the Problem of its envelope.
func (b *builder) placeOf(r *Record) Place {
	at := Place{Number: r.Number, Offset: r.Offset, Damage: r.damage}
	if r.damage == BadEnvelope {
		at.Damage = Intact
		b.line.Problem = r.Problem
	}
	return at
}

// extend adds the line in hand to r.
func (b *builder) extend(r *Record, at *Place) {
	b.appendLine(r, "\n", at)
	r.afterBlank = false
}

// appendLine adds a separator and the line in hand to r, as far as they fit.
func (b *builder) appendLine(r *Record, separator string, at *Place) {
	r.idle = false
	r.reachTo(b.lastLine)
	if r.full {
		return
	}
	text := b.line.Text
	if room := b.limits.RecordBytes - len(r.text) - len(separator); len(text) > room {
		r.cut()
		if room <= 0 {
			return
		}
		text = text[:room]
	}
	b.queue.append(r, separator, text)
	r.size = len(r.text)
	b.noteLineDamage(r, at)
}

// holdBlank holds a blank line, which is part of the open record r, if any, only if r goes on.
func (b *builder) holdBlank(r *Record) {
	if r == nil {
		return
	}
	r.afterBlank = true
	if !r.full && len(r.text)+len(b.line.Text) < b.limits.RecordBytes {
		b.queue.append(r, "\n", b.line.Text)
	}
}

// lineIsBlank reports whether the line in hand has nothing to give an event.
func (b *builder) lineIsBlank() bool { return isBlank(b.line.Text) && b.line.Problem == "" }

var blankBytes = word.NewClass(" \t\n\v\f\r")

func isBlank(text []byte) bool { return blankBytes.Span(text) == len(text) }
