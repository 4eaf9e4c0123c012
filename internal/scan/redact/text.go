package redact

import (
	"bytes"
	"math/bits"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// A text is what is searched. Its methods take offsets, which may lie outside it.
type text []byte

var (
	letters      = word.NewClass(word.Lower + word.Upper)
	lowerCase    = word.NewClass(word.Lower)
	digits       = word.NewClass(word.Digits)
	alphanumeric = word.NewClass(word.Lower + word.Upper + word.Digits)
	nameBytes    = word.NewClass(word.Lower + word.Upper + word.Digits + "-_./")
	spaces       = word.NewClass(" ")
	backslashes  = word.NewClass(`\`)
	indentBytes  = word.NewClass(" \t")
)

// maxWord is how far a name or another word is followed.
const maxWord = 128

// has reports whether s stands at offset at.
func (t text) has(at int, s string) bool {
	return at >= 0 && at+len(s) <= len(t) && string(t[at:at+len(s)]) == s
}

// hasBefore reports whether s ends at offset at.
func (t text) hasBefore(at int, s string) bool { return t.has(at-len(s), s) }

// at returns the byte at offset i, or 0 outside the text.
func (t text) at(i int) byte {
	if i < 0 || i >= len(t) {
		return 0
	}
	return t[i]
}

// ahead returns up to size bytes from offset at on.
func (t text) ahead(at, size int) text { return t[min(at, len(t)):min(at+size, len(t))] }

// indexAhead returns the offset of the first s within size bytes from at, or -1.
func (t text) indexAhead(at, size int, s string) int {
	if i := bytes.Index(t.ahead(at, size), []byte(s)); i >= 0 {
		return at + i
	}
	return -1
}

// indexOrEnd returns the offset of the first s from at on, or else the end.
func (t text) indexOrEnd(at int, s string) int {
	if i := t.indexAhead(at, len(t), s); i >= 0 {
		return i
	}
	return len(t)
}

// span returns the offset after the bytes of class that start at offset at, up to limit of them.
func (t text) span(class *word.Class, at, limit int) int {
	return min(at, len(t)) + class.Span(t.ahead(at, limit))
}

// spanBack is span for the bytes that end at offset at.
func (t text) spanBack(class *word.Class, at, limit int) int {
	start := at
	for start > max(at-limit, 0) && class[t[start-1]] {
		start--
	}
	return start
}

// maxBackslashes stand before a quote in a text that has been quoted five times.
const maxBackslashes = 31

// escapedLen returns the length of s with the backslashes before it, if that is what stands at
// offset at, or else 0.
func (t text) escapedLen(at int, s string) int {
	if end := t.span(backslashes, at, maxBackslashes); t.has(end, s) {
		return end + len(s) - at
	}
	return 0
}

// quoteAt returns the double quote at offset at with the backslashes before it, or nil.
func (t text) quoteAt(at int) []byte {
	if size := t.escapedLen(at, `"`); size > 0 {
		return t[at : at+size]
	}
	return nil
}

// depthOfQuote returns in how many other strings a quote with so many backslashes stands. Each
// quoting doubles the backslashes and adds one.
func depthOfQuote(backslashes int) int { return bits.TrailingZeros(^uint(backslashes)) }

// lineBreakAt returns the length of the line break at offset at, escaped or not, or 0.
func (t text) lineBreakAt(at int) int {
	switch t.at(at) {
	case '\n':
		return 1
	case '\\':
		return t.escapedLen(at, "n")
	}
	return 0
}

func (t text) lineEnd(at int) int {
	for at < len(t) && t.lineBreakAt(at) == 0 {
		at++
	}
	return at
}

// endsLine reports whether a line or a message ends at offset at. In zap's console, a tab ends one.
func (t text) endsLine(at int) bool {
	endsMessage := t.has(at, "\t") || t.quoteAt(at) != nil
	return endsMessage || at == len(t) || t.has(at, "\r") || t.lineBreakAt(at) > 0
}

// messageEnd returns where the line or the message that has offset at ends. A quote within a word
// ends neither.
func (t text) messageEnd(at int) int {
	for !t.endsLine(at) || (t.has(at, `"`) && alphanumeric[t.at(at+1)]) {
		at++
	}
	return at
}

var (
	itemIndentBytes = word.NewClass(" -")
	// beforeMessage has the bytes that end a line, or the header of a record in some format.
	beforeMessage = word.NewClass("\x00\n\t\"]>|")
)

// startsLine reports whether only an indent lies between offset at and the start of a line
// or of a message.
func (t text) startsLine(at int) bool {
	at = t.spanBack(itemIndentBytes, at, maxWord)
	isAfterClock := t.at(at-len(":00")) == ':' && digits[t.at(at-1)]
	return isAfterClock || beforeMessage[t.at(at-1)] || t.hasBefore(at, `\n`) || t.hasBefore(at, `\t`)
}
