package kubelog

import (
	"github.com/kubelog/kubelog/internal/envelope"
	"github.com/kubelog/kubelog/internal/sniff"
)

// join gives the line in hand, which the Decoder knows, to a record of s.
func (a *Assembler) join(s *stream, f Frame) {
	if f.Part <= PartOpen || f.Part == PartFirst {
		a.begin(s, f)
		return
	}
	switch b := s.block; {
	case f.Part == PartMore && s.open != nil:
		a.extend(s.open)
	case f.Part != PartMore && b != nil && s.blockID == f.ID && s.blockFormat == f.Format:
		s.resumeBlock()
		if a.extend(b); f.Part == PartLast {
			s.close(b)
		}
	default:
		a.beginOrphan(s, f)
	}
}

// joinForeign handles the start of a record in a format that another Decoder
// knows. A stack still belongs to the record above it.
func (a *Assembler) joinForeign(s *stream) {
	if s.open != nil && sniff.IsGoroutine(a.line.Text) {
		a.extend(s.open)
	} else {
		a.begin(s, Frame{})
	}
}

// joinUnknown handles a line that starts no record.
func (a *Assembler) joinUnknown(s *stream) {
	text := a.line.Text
	if isBlank(text) && a.line.Problem == "" {
		if s.open != nil {
			a.extendBlank(s.open)
		}
		return
	}
	switch marker := a.line.Marker(); {
	case marker != envelope.NoMarker:
		a.begin(s, Frame{})
		if end, ok := envelope.JournalEnd(text); ok {
			a.clock.journalEnd = end
		}
		if marker == envelope.Boot {
			a.closeOpen(false)
		}
	case s.block != nil && isIndented(text) && (s.open == nil || s.open == s.block):
		s.resumeBlock()
		a.extend(s.block)
	case s.open != nil && (!s.open.afterBlank || len(text) == 0 || text[0] == ' ' || text[0] == '\t'):
		a.extend(s.open)
	case isIndented(text):
		a.beginOrphan(s, Frame{})
	default:
		a.begin(s, Frame{})
	}
}

// begin starts a record of s with the line in hand, and closes those that can
// get no more lines.
func (a *Assembler) begin(s *stream, f Frame) *record {
	if s.open != nil && s.open != s.block {
		s.open.state = closed
	}
	if s.block != nil && (f.Part >= PartFirst || f.Part != PartUnknown && f.Format == s.blockFormat) {
		s.close(s.block)
	}
	r := a.enqueue(s)
	s.open, s.closedEarly, r.plain = nil, false, f.Part == PartUnknown
	switch f.Part {
	case PartOpen, PartMore:
		r.state, s.open = open, r
	case PartFirst, PartMiddle:
		r.state, s.open, s.block = open, r, r
		s.blockID, s.blockFormat = f.ID, f.Format
	default:
	}
	return r
}

// beginOrphan is begin for a line that should have continued a record. If a
// limit closed that record, this one says so.
func (a *Assembler) beginOrphan(s *stream, f Frame) {
	split := s.closedEarly
	if r := a.begin(s, f); split && r.err == nil {
		r.err = errClosedEarly
	}
}

// enqueue adds a closed record that holds the line in hand.
func (a *Assembler) enqueue(s *stream) *record {
	l, r := &a.line, a.queue.push()
	r.text, r.size, r.stream = l.Text, len(l.Text), s
	r.line, r.offset, r.received = a.number, a.offset, l.Time
	r.err, r.flags = nil, flags{}
	r.state, r.lacks = closed, l.Lacks
	if r.size > a.opts.MaxRecordBytes || a.cut || l.Problem != "" || l.Rewritten() {
		a.enqueueUnusual(r)
	}
	a.queue.bytes += r.size
	return r
}

func (a *Assembler) enqueueUnusual(r *record) {
	if r.size > a.opts.MaxRecordBytes {
		r.size, r.err, r.full = a.opts.MaxRecordBytes, errCut, true
		r.text = r.text[:r.size]
	}
	a.noteDamage(r)
	if a.line.Rewritten() {
		a.queue.reserve(r, r.size)
	}
}

// noteDamage passes on to r what is wrong with the line in hand.
func (a *Assembler) noteDamage(r *record) {
	switch {
	case r.err != nil:
	case a.cut:
		r.err, r.full = errCut, true
	case a.line.Problem != "":
		r.err = &SyntaxError{Offset: r.size, Msg: "envelope: " + a.line.Problem}
	}
}

// extend adds the line in hand to r.
func (a *Assembler) extend(r *record) {
	a.appendTo(r, "\n")
	r.afterBlank = false
}

// appendTo adds a separator and the line in hand to r, as far as they fit.
func (a *Assembler) appendTo(r *record, separator string) {
	if r.idle = false; r.full {
		return
	}
	text := a.line.Text
	if room := a.opts.MaxRecordBytes - len(r.text) - len(separator); len(text) > room {
		if r.err, r.full = errCut, true; room <= 0 {
			return
		}
		text = text[:room]
	}
	a.queue.append(r, separator, text)
	r.size = len(r.text)
	a.noteDamage(r)
}

// extendBlank holds a blank line, which is part of r only if r goes on.
func (a *Assembler) extendBlank(r *record) {
	if r.afterBlank = true; !r.full && len(r.text)+len(a.line.Text) < a.opts.MaxRecordBytes {
		a.queue.append(r, "\n", a.line.Text)
	}
}
