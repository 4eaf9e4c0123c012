package carrier

import (
	"bytes"
	"unicode/utf8"

	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// The widths that a terminal can have.
const (
	minWidth = 60
	maxWidth = 500
)

// A screen puts together the lines that a terminal has wrapped into rows:
//
//	Mar 07 09:15:04 node-a k3s[812]: {"level":"warn","ts":"2024-03-07T09:15:0
//	4.000000Z","msg":"slow fdatasync","took":"1.9s"}
//
// A row that fills the width goes on in the next, unless that starts a line of its own.
// So does a row that is one short, as copying drops a space at its end.
type screen struct {
	paused pause
	width  int
	trial  envelope.Guesser
	line   []byte
}

// A form is how a row starts.
type form uint8

const (
	formless form = iota
	bareRecord
	prefixed  // a record behind a prefix that is only guessed
	enveloped // anything in an evident envelope
)

// WrapWidth returns the width at which a terminal has wrapped the lines of a source, or 0.
// head is the first bytes of that. s must then be Reset.
func (s *Stage) WrapWidth(head []byte) int {
	head = bytes.TrimPrefix(head[:bytes.LastIndexByte(head, '\n')+1], []byte(byteOrderMark))
	s.screen.paused = pause{}
	s.screen.width = s.screen.widest(head)
	if s.screen.width < minWidth || s.screen.width > maxWidth || !s.screen.isWrapped(head) {
		return 0
	}
	return s.screen.width
}

// widest returns the width of the widest row that starts a line of a log. Prose around a
// paste may be wider.
func (c *screen) widest(head []byte) (width int) {
	for row := range bytes.Lines(head) {
		if len(row) > width && width <= maxWidth && c.formOf(trimRow(row)) != formless {
			width = max(width, columns(trimRow(row)))
		}
	}
	return width
}

// isWrapped reports whether the rows that fill the width mostly go on, and not by chance.
// Chance is ruled out by JSON or a quoted value that joining makes whole, or by a line of three
// rows. Two lines that are equally long prove nothing.
func (c *screen) isWrapped(head []byte) bool {
	var breaks, ends int
	var proven bool
	for len(head) > 0 {
		first := head[:word.Index(head, 0, '\n')+1]
		if len(first) < c.width || columns(trimRow(first)) != c.width || c.formOf(trimRow(first)) == formless {
			head = head[len(first):]
			continue
		}
		size, _ := c.join(head, true)
		rest := head[len(first):size]
		head = head[size:]
		if len(rest) == 0 {
			ends++
			continue
		}
		breaks++
		second, third, _ := bytes.Cut(rest, []byte("\n"))
		hasThreeRows := columns(trimRow(second)) == c.width && len(third) > 0
		mendsValue := endsInValue(first) && !endsInValue(c.line)
		proven = proven || hasThreeRows || mendsValue || endsWithJSON(c.line, len(first))
	}
	return proven && breaks > ends
}

// endsWithJSON reports whether line ends with a whole record in JSON that starts in its first row.
func endsWithJSON(line []byte, firstRow int) bool {
	start := bytes.Index(line[:min(len(line), firstRow)], []byte(`{"`))
	return start >= 0 && sniff.Of(line[start:]) != sniff.Unknown && jsonscan.Valid(line[start:])
}

// endsInValue reports whether b ends within key="value", which no logger breaks.
func endsInValue(b []byte) bool {
	for {
		at := bytes.Index(b, []byte(`="`))
		if at < 0 {
			return false
		}
		size := quote.Skip(b[at+1:])
		if size == 0 {
			return true
		}
		b = b[at+1+size:]
	}
}

func (c *screen) step(v *view) step {
	size, complete := c.join(v.text, v.final())
	switch {
	case !complete:
		return step{action: wait}
	case size == 0 || size == word.Index(v.text, 0, '\n')+1:
		return step{action: pass}
	}
	return step{action: emit, size: size, entry: Line{Text: c.line}}
}

// A pause is how far join had come when its text ran out. It goes on from there with more of
// the same text, so that a long line takes linear time.
type pause struct {
	size, short, searched int
	first                 form
}

// join puts the rows of the first line of text into c.line, and returns their size. Unless
// text is final, the line is complete only if a row that ends it is there too.
func (c *screen) join(text []byte, final bool) (size int, complete bool) {
	size, short := c.paused.size, c.paused.short
	first, searched := c.paused.first, c.paused.searched
	c.paused = pause{}
	if size == 0 {
		c.line = c.line[:0]
	}
	for short <= 1 {
		end := word.Index(text, max(size, searched), '\n')
		if end == len(text) {
			if !final {
				c.paused = pause{size, short, end, first}
			}
			return size, final
		}
		row := trimRow(text[size : end+1])
		if size == 0 {
			row = bytes.TrimPrefix(row, []byte(byteOrderMark))
			first = c.formOf(row)
		} else if c.startsLine(row, first) {
			break
		}
		if short == 1 {
			c.line = append(c.line, ' ')
		}
		c.line = append(c.line, row...)
		size = end + 1
		short = c.width - columns(row)
		if len(row) == c.width { // fold counts bytes
			short = 0
		}
		if short < 0 || (word.HasSuffix(row, "}") && endsWithJSON(c.line, c.width)) {
			break
		}
	}
	return size, true
}

// startsLine reports whether row is no part of the line above, whose first row had the form
// first. Where lines have envelopes, what has none is the rest of one, unless it has a header
// that stands nowhere else in a line.
func (c *screen) startsLine(row []byte, first form) bool {
	if len(row) == 0 || columns(row) > c.width || word.HasPrefix(row, "```") {
		return true
	}
	bare := first != enveloped && first != prefixed
	switch c.formOf(row) {
	case enveloped:
		return true
	case prefixed:
		return first == prefixed || first == formless
	case bareRecord:
		return bare || sniff.IsKlog(row) || sniff.IsZap(row)
	}
	return bare && (row[0] == '\t' || word.HasPrefix(row, "        "))
}

func (c *screen) formOf(row []byte) form {
	if c.trial.StartsRecord(row) {
		return bareRecord
	}
	p := &c.trial
	p.Reset()
	p.Begin(row)
	switch {
	case p.Peel():
		return enveloped
	case p.Guess():
		return prefixed
	}
	return formless
}

// trimRow returns a row without its line end, and without the spaces with which some terminals
// fill it up. A few spaces may be the line's own.
func trimRow(row []byte) []byte {
	row = word.TrimLineEnd(row)
	if word.HasSuffix(row, "         ") {
		return bytes.TrimRight(row, " ")
	}
	return row
}

// columns returns how wide row is on a terminal.
func columns(row []byte) (n int) {
	const tabStop = 8
	for {
		tab := bytes.IndexByte(row, '\t')
		if tab < 0 {
			return n + runes(row)
		}
		n = (n + runes(row[:tab]) + tabStop) / tabStop * tabStop
		row = row[tab+1:]
	}
}

// runes is utf8.RuneCount, which allocates for text that is not ASCII.
func runes(b []byte) (n int) {
	for _, c := range b {
		if utf8.RuneStart(c) {
			n++
		}
	}
	return n
}
