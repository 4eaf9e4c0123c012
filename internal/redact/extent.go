package redact

import (
	"math/bits"

	"github.com/kubelog/kubelog/internal/jsonscan"
	"github.com/kubelog/kubelog/internal/word"
)

// This file finds where a value, a word or a line starts and ends.

var (
	letters         = word.NewClass(word.Lower + word.Upper)
	lowerCase       = word.NewClass(word.Lower)
	alphanumeric    = word.NewClass(word.Lower + word.Upper + word.Digits)
	spaces          = word.NewClass(" ")
	backslashes     = word.NewClass(`\`)
	indentBytes     = word.NewClass(" \t")
	blockIndicators = word.NewClass("|>-")
	separators      = word.NewClass(" \t\n,\"\\")
)

// span returns the offset after the bytes of class that start at offset at, up to limit of them.
func (f *Finder) span(class *word.Class, at, limit int) int {
	return min(at, len(f.text)) + class.Span(f.ahead(at, limit))
}

// spanBack is span for the bytes that end at offset at.
func (f *Finder) spanBack(class *word.Class, at, limit int) int {
	start := at
	for start > max(at-limit, 0) && class[f.text[start-1]] {
		start--
	}
	return start
}

// maxBackslashes stand before a quote in a text that has been quoted five times.
const maxBackslashes = 31

// quoteAt returns the double quote at offset at with the backslashes before it, or nil.
func (f *Finder) quoteAt(at int) []byte {
	if end := f.span(backslashes, at, maxBackslashes); f.has(end, `"`) {
		return f.text[at : end+1]
	}
	return nil
}

// depthOfQuote returns in how many other strings a quote with so many backslashes stands. Each
// quoting doubles the backslashes and adds one.
func depthOfQuote(backslashes int) int { return bits.TrailingZeros(^uint(backslashes)) }

// valueStart returns where the contents of the value at offset at start, behind any quote.
func (f *Finder) valueStart(at int) int {
	if f.has(at, "'") {
		return at + 1
	}
	return at + len(f.quoteAt(at))
}

// valueEnd returns where the contents of the value at offset at end, before any quote.
func (f *Finder) valueEnd(at int) int {
	switch quote := f.quoteAt(at); {
	case quote != nil:
		return f.stringEnd(at+len(quote), depthOfQuote(len(quote)-1))
	case f.has(at, "'"):
		return f.singleQuotedEnd(at + 1)
	case f.has(at, "<\n"): // klog's value of several lines
		if end := f.indexAhead(at, len(f.text), "\n >"); end >= 0 {
			return end + len("\n >")
		}
		return len(f.text)
	case f.has(at, `{"`): // an audit event's body can have megabytes, and this is far quicker
		scan := jsonscan.Scanner{Src: f.text, Pos: at}
		if scan.Skim(); scan.Problem == "" {
			return scan.Pos
		}
		return len(f.text)
	}
	return f.bareEnd(at)
}

// stringEnd returns the offset of the quote, with its backslashes, that ends a string of that
// depth or one around it. The contents start at offset at.
func (f *Finder) stringEnd(at, depth int) int {
	for from := at; ; {
		quote := word.Index(f.text, from, '"')
		if quote == len(f.text) {
			return quote
		}
		found := depthOfQuote(quote - f.spanBack(backslashes, quote, quote-at))
		if found <= depth {
			return quote - (1<<found - 1)
		}
		from = quote + 1
	}
}

func (f *Finder) singleQuotedEnd(at int) int {
	for ; at < len(f.text); at++ {
		if f.text[at] == '\'' && !f.hasBefore(at, `\`) && !alphanumeric[f.at(at+1)] {
			break
		}
	}
	return at
}

// bareEnd returns the end of a value without quotes. What it has in brackets is part of it,
// spaces too. Punctuation ends it only where a password would hardly go on.
func (f *Finder) bareEnd(at int) int {
	for at < len(f.text) {
		switch c := f.text[at]; c {
		case ' ', '\t', '\r', '\n':
			return at
		case '(', '[', '{':
			at = f.groupEnd(at)
			continue
		case ')', ']', '}', '>', '\'', ':':
			if f.endsWord(at + 1) {
				return at
			}
		case ',', ';', '&':
			if f.endsWord(at+1) || f.startsPair(at+1) {
				return at
			}
		case '"', '\\':
			if quote := f.quoteAt(at); quote != nil && !alphanumeric[f.at(at+len(quote))] {
				return at
			}
			if f.has(at, escapedAmpersand) && f.startsPair(at+len(escapedAmpersand)) {
				return at
			}
		}
		at++
	}
	return at
}

var (
	closingPunctuation = word.NewClass(")]}>,;:.'")
	wordEnds           = word.NewClass("\x00 \t\r\n\"\\")
)

// endsWord reports whether only closing punctuation lies between offset at and the next word or pair.
func (f *Finder) endsWord(at int) bool {
	end := f.span(closingPunctuation, at, 16)
	return wordEnds[f.at(end)] || end > at && (f.startsPair(end) || f.has(end, "{"))
}

// startsPair reports whether a name with "=" or ":" stands at offset at.
func (f *Finder) startsPair(at int) bool {
	end := f.span(nameBytes, at, maxName)
	return letters[f.at(at)] && (f.has(end, "=") || f.has(end, ":"))
}

// groupEnd returns the offset after the bracket that closes the one at offset at.
func (f *Finder) groupEnd(at int) int {
	for open := 0; at < len(f.text); at++ {
		switch f.text[at] {
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			open--
			if open == 0 {
				return at + 1
			}
		case '"':
			depth := depthOfQuote(at - f.spanBack(backslashes, at, maxBackslashes))
			at = word.Index(f.text, f.stringEnd(at+1, depth), '"')
		}
	}
	return len(f.text)
}

// queryValueEnd returns the end of a value in the query of a URL, where all else is escaped.
func (f *Finder) queryValueEnd(at int) int {
	for ; at < len(f.text); at++ {
		if c := f.text[at]; c == '&' || wordEnds[c] || c == ',' && f.startsPair(at+1) {
			break
		}
	}
	return at
}

// lineBreakAt returns the length of the line break at offset at, escaped or not, or 0.
func (f *Finder) lineBreakAt(at int) int {
	if f.has(at, "\n") {
		return 1
	}
	if end := f.span(backslashes, at, maxBackslashes); end > at && f.has(end, "n") {
		return end + 1 - at
	}
	return 0
}

func (f *Finder) lineEnd(at int) int {
	for at < len(f.text) && f.lineBreakAt(at) == 0 {
		at++
	}
	return at
}

// endsLine reports whether a line or a quoted message ends at offset at.
func (f *Finder) endsLine(at int) bool {
	return at == len(f.text) || f.has(at, "\r") || f.lineBreakAt(at) > 0 || f.quoteAt(at) != nil
}

// startsLine reports whether only an indent lies between offset at and the start of a line
// or of a message.
func (f *Finder) startsLine(at int) bool {
	at = f.spanBack(indentBytes, at, maxName)
	return at == 0 || lineStarts[f.at(at-1)] || f.hasBefore(at, `\n`)
}

var lineStarts = word.NewClass("\n\"]>")
