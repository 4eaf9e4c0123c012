package redact

import (
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// This file finds where a value starts and ends. One that does not end runs to the end of the text.

// valueStart returns where the contents of the value at offset at start, behind any quote.
func (t text) valueStart(at int) int {
	if t.has(at, "'") {
		return at + 1
	}
	return at + len(t.quoteAt(at))
}

func (t text) isQuoted(at int) bool { return t.valueStart(at) > at }

// valueEnd returns where the contents of the value at offset at end, before any quote. See
// bareEnd for listSeparator.
func (t text) valueEnd(at int, listSeparator byte) int {
	switch quote := t.quoteAt(at); {
	case quote != nil:
		return t.stringEnd(at+len(quote), depthOfQuote(len(quote)-1))
	case t.has(at, "'"):
		return t.singleQuotedEnd(at + 1)
	case t.has(at, "<\n"): // klog's value of several lines
		return min(t.indexOrEnd(at, "\n >")+len("\n >"), len(t))
	case t.has(at, `{"`): // an audit event's body can have megabytes, and this is far quicker
		scan := jsonscan.Scanner{Src: t, Pos: at}
		scan.Skim()
		if scan.Problem != "" {
			return len(t)
		}
		return scan.Pos
	}
	return t.bareEnd(at, listSeparator)
}

// stringEnd returns the offset of the quote, with its backslashes, that ends a string of that
// depth or one around it. The contents start at offset at.
func (t text) stringEnd(at, depth int) int {
	for from := at; ; {
		quote := word.Index(t, from, '"')
		if quote == len(t) {
			return quote
		}
		found := depthOfQuote(quote - t.spanBack(backslashes, quote, quote-at))
		if found <= depth {
			return quote - (1<<found - 1)
		}
		from = quote + 1
	}
}

func (t text) singleQuotedEnd(at int) int {
	for ; at < len(t); at++ {
		if t[at] == '\'' && !t.hasBefore(at, `\`) && !alphanumeric[t.at(at+1)] {
			break
		}
	}
	return at
}

// escapedAmpersand is how Go's JSON writes the "&" in a URL.
const escapedAmpersand = `\u0026`

// bareEnd returns the end of a value without quotes. What it has in brackets is part of it,
// spaces too. Punctuation ends it only where a password would hardly go on. So "," and ";" end it
// before "name=" only if they are the listSeparator, which stands before the value's own name.
func (t text) bareEnd(at int, listSeparator byte) int {
	for at < len(t) {
		var ends bool
		switch c := t[at]; c {
		case '(', '[', '{':
			at = t.groupEnd(at)
			continue
		case ' ', '\t', '\r', '\n':
			ends = true
		case ')', ']', '}', '>', '\'', ':':
			ends = t.endsWord(at + 1)
		case ',', ';', '&':
			separates := c == listSeparator || c == '&'
			ends = t.endsWord(at+1) || t.startsPair(at+1, ':') || (separates && t.startsPair(at+1, '='))
		case '"', '\\':
			quote := t.quoteAt(at)
			endsString := quote != nil && !alphanumeric[t.at(at+len(quote))]
			ends = endsString || (t.has(at, escapedAmpersand) && t.startsPair(at+len(escapedAmpersand), '='))
		}
		if ends {
			break
		}
		at++
	}
	return at
}

var (
	closingPunctuation = word.NewClass(")]}>,;:.'")
	wordEnds           = word.NewClass("\x00 \t\r\n\"\\")
)

// endsWord reports whether only closing punctuation lies between offset at and the next word or member.
func (t text) endsWord(at int) bool {
	end := t.span(closingPunctuation, at, 16)
	startsMember := t.startsPair(end, ':') || t.has(end, "{")
	return wordEnds[t.at(end)] || (end > at && startsMember)
}

// startsPair reports whether a name and that separator stand at offset at.
func (t text) startsPair(at int, separator byte) bool {
	return letters[t.at(at)] && t.at(t.span(nameBytes, at, maxWord)) == separator
}

// groupEnd returns the offset after the bracket that closes the one at offset at. Brackets of
// other kinds do not count, as a shell script has unmatched ones.
func (t text) groupEnd(at int) int {
	opener, closer := t[at], t[at]+2 // as in "[]" and "{}"
	if opener == '(' {
		closer = ')'
	}
	for open := 0; at < len(t); at++ {
		switch t[at] {
		case opener:
			open++
		case closer:
			open--
		case '"':
			depth := depthOfQuote(at - t.spanBack(backslashes, at, maxBackslashes))
			at = word.Index(t, t.stringEnd(at+1, depth), '"')
		}
		if open == 0 {
			return at + 1
		}
	}
	return len(t)
}

// queryValueEnd returns the end of a value in the query of a URL. In a Trace block, the next field
// follows that with a comma.
func (t text) queryValueEnd(at int) int {
	for ; at < len(t); at++ {
		startsField := t[at] == ',' && t.startsPair(at+1, ':')
		if t[at] == '&' || wordEnds[t[at]] || startsField {
			break
		}
	}
	return at
}
