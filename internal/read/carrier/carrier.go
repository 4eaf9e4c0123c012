// Package carrier makes lines of files that do not hold one entry to a line: JSON arrays
// and indented JSON, tables, the journal's export format, and lines that a terminal has wrapped.
//
// A wrapped line becomes what it was, and an object one line of JSON. A row or a list of fields
// gives its values, as the JSON wrapper of a shipper does. The brackets, heads and rules around
// the entries are framing and are dropped. All else passes as the lines that it was.
package carrier

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/read/envelope/wrapper"
	"github.com/kubelog/kubelog/internal/read/lines"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// headLines is how many lines of prose may stand before a carrier.
const headLines = 64

const byteOrderMark = "\ufeff"

type kind uint8

const (
	undecided kind = iota
	none
	jsonKind
	tableKind
	exportKind
	wrappedKind
)

// A Stage chooses the carrier of one source, and reads it.
//
// It passes lines on as they come until it sees a carrier, a record or headLines lines,
// and the choice then stands. It decides only by the first limit bytes that are unread,
// and waits while fewer leave the answer open, so its memory is bounded and no result
// depends on where a read ends.
type Stage struct {
	kind   kind
	limit  int
	number int64 // of the line that the unread text starts in

	textUntil  int64 // the lines that start before this offset pass as they are
	afterEntry bool  // see isFraming
	searched   int   // the unread text has no newline before this

	trial    envelope.Line
	document document
	table    table
	export   export
	screen   screen
}

// A Line is an entry, or a line that is in no carrier.
type Line struct {
	// Text and Values are valid until the next call of Next or Fill. If there are Values, they
	// stand for the entry, and Problem says why that is damaged or is empty.
	Text    []byte
	Values  *wrapper.Entry
	Problem string
	// Number and Offset are where it starts in the source. No two have the same Offset.
	Number, Offset int64
	// End is where it ends in the source, without its line end. A line over the limit counts a final "\r".
	End int64
	// Cut is set if an entry was longer than the limit.
	Cut bool
}

// A view is what a reader of one carrier sees of the source.
type view struct {
	text   []byte
	offset int64
	full   bool // text is as long as the limit
	ended  bool // text is all that is left, and ends in a newline
}

// final reports whether waiting would not make text longer.
func (v *view) final() bool { return v.full || v.ended }

// A step is what to do with the unread text.
type step struct {
	action action
	size   int
	entry  Line // without its place
}

type action uint8

const (
	wait action = iota // for more input
	skip               // size bytes of framing
	emit               // the entry that size bytes hold
	pass               // the next line, and all that start within size bytes
)

// Init lets s know the caller's own formats too.
func (s *Stage) Init(decoderKnows func(text []byte) bool) {
	s.trial.DecoderKnows = decoderKnows
	s.screen.trial.DecoderKnows = decoderKnows
}

// Reset starts on a new source, whose entries may have up to limit bytes. wrapWidth is what
// WrapWidth has returned for it, or 0. Reset keeps the memory that s has grown.
func (s *Stage) Reset(limit, wrapWidth int) {
	s.screen.paused = pause{}
	s.screen.width = wrapWidth
	s.kind = undecided
	if wrapWidth > 0 {
		s.kind = wrappedKind
	}
	s.limit = limit
	s.number = 1
	s.textUntil = 0
	s.afterEntry = false
	s.searched = 0
	s.document.reset(&s.trial)
	s.table.reset(&s.trial)
	s.export.reset()
}

// Active reports whether the lines must come from Next. Once it is false, the rest of
// the source is plain lines.
func (s *Stage) Active() bool { return s.kind != none }

// Stop makes s inactive.
func (s *Stage) Stop() { s.kind = none }

// Chosen reports whether the source has a carrier.
func (s *Stage) Chosen() bool { return s.kind > none }

// Undecided reports whether the source may yet turn out to have one.
func (s *Stage) Undecided() bool { return s.kind == undecided }

// IsTable reports whether the carrier is a table.
func (s *Stage) IsTable() bool { return s.kind == tableKind }

// Next takes the next entry or line from in. If it returns false, in must be filled, and
// not shortened.
func (s *Stage) Next(in *lines.Splitter) (Line, bool) {
	for {
		text, offset := in.Unread()
		if offset < s.textUntil {
			line, ok := s.passLine(in)
			if ok && s.afterEntry && s.isFraming(line.Text) {
				continue
			}
			s.afterEntry = s.afterEntry && !ok
			return line, ok
		}
		if len(text) == 0 {
			return Line{}, false
		}
		v := view{text: text[:min(len(text), s.limit)], offset: offset, full: len(text) >= s.limit}
		v.ended = !v.full && in.Err() != nil
		next := s.step(&v)
		if next.action == wait {
			return Line{}, false
		}
		s.searched = 0
		if next.action == pass {
			s.textUntil = offset + int64(max(next.size, 1))
			continue
		}
		line := next.entry
		line.Number = s.number
		line.Offset = offset
		line.End = offset + int64(len(word.TrimLineEnd(text[:next.size])))
		s.number += int64(bytes.Count(text[:next.size], []byte{'\n'}))
		in.Discard(next.size)
		if next.action == emit {
			s.afterEntry = s.kind != wrappedKind
			return line, true
		}
	}
}

// isFraming reports whether a line after an entry is no part of a record. Closing brackets come as lines if their array was damaged.
func (s *Stage) isFraming(line []byte) bool {
	line = word.TrimLineEnd(line)
	return len(line) == 0 || (s.kind == jsonKind && len(bytes.Trim(line, " ]}")) == 0)
}

// passLine takes a line as it is.
func (s *Stage) passLine(in *lines.Splitter) (Line, bool) {
	if !in.Ready() {
		in.Shorten(s.limit)
		return Line{}, false
	}
	text, offset := in.Next()
	line := Line{Text: text, Number: s.number, Offset: offset, End: offset + int64(len(word.TrimLineEnd(text)))}
	if end := in.Offset() - int64(len("\n")); end-offset-1 > int64(s.limit) { // its last bytes may have been dropped
		line.End = end
	}
	s.number++
	if s.kind == undecided && (s.number > headLines || s.holdsRecord(text)) {
		s.kind = none
	}
	return line, true
}

// holdsRecord reports whether a line shows its source to be a log of lines.
func (s *Stage) holdsRecord(line []byte) bool {
	p := &s.trial
	p.Begin(line[:min(len(line), s.limit)])
	for range envelope.MaxLayers {
		if p.StartsRecord(p.Text) {
			return true
		}
		if peeled := p.Peel(); !peeled {
			break
		}
	}
	return false
}

func (s *Stage) step(v *view) step {
	switch s.kind {
	case tableKind:
		return s.stepTable(v)
	case exportKind:
		return s.export.step(v)
	case wrappedKind:
		return s.screen.step(v)
	}
	next, isJSON := s.document.step(v)
	if s.document.chosen {
		s.kind = jsonKind
	}
	switch {
	case isJSON:
		return next
	case s.kind == jsonKind:
		return step{action: pass}
	}
	return s.choose(v)
}

// choose looks for the start of a table or an export in the next line.
func (s *Stage) choose(v *view) step {
	size := s.lineSize(v)
	if size == 0 {
		return v.waitOrPass()
	}
	line := v.text[:size]
	if word.HasPrefix(line, byteOrderMark) {
		line = line[len(byteOrderMark):]
	}
	switch {
	case s.holdsRecord(line):
	case startsExport(line):
		s.kind = exportKind
		return step{action: skip, size: size - len(line)}
	case namesSeparator(line):
		return step{action: skip, size: size}
	case s.table.readHead(line, s.number == 1):
		s.kind = tableKind
		return step{action: skip, size: size}
	case s.table.guessHead(line):
		s.kind = tableKind
		return step{action: skip, size: size - len(line)}
	}
	return step{action: pass}
}

func (s *Stage) stepTable(v *view) step {
	size := s.lineSize(v)
	if size == 0 {
		return v.waitOrPass()
	}
	return s.table.step(v, size)
}

// lineSize returns the length of the first line with its newline, or 0 if v has none.
func (s *Stage) lineSize(v *view) int {
	n := bytes.IndexByte(v.text[s.searched:], '\n')
	if n < 0 {
		s.searched = len(v.text)
		return 0
	}
	s.searched += n
	return s.searched + 1
}

// waitOrPass is the step for a line whose end is not in v.
func (v *view) waitOrPass() step {
	if v.final() {
		return step{action: pass}
	}
	return step{action: wait}
}
