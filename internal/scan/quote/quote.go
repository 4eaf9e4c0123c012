// Package quote reads Go-quoted strings. Protobuf's text format uses a subset
// of their escapes.
package quote

import (
	"strconv"
	"unicode/utf8"

	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// What can be wrong with a string.
const (
	Unclosed  = "string is cut off"
	BadEscape = "bad escape in a string"
)

// Read reads the string that b starts with, whose first byte is a quote, and
// returns its value and its length in b. The value is part of b if it has no
// escapes, and is otherwise appended to *buf.
//
// A string ends at the end of its line at the latest. If there is a problem,
// the value still holds all the text, with bad escapes as they were written.
func Read(b []byte, buf *[]byte) (value []byte, n int, problem string) {
	n = simd.IndexNeedsEscape(b, 1)
	if n < len(b) && b[n] == '"' {
		return b[1:n:n], n + 1, ""
	}
	out, start := *buf, len(*buf)
	for from := 1; ; n = simd.IndexNeedsEscape(b, from) {
		out = append(out, b[from:n]...)
		if n == len(b) || b[n] == '\n' {
			problem = Unclosed
			break
		}
		if b[n] == '"' {
			n++
			break
		}
		size := 0
		if b[n] == '\\' {
			out, size = appendEscape(out, b[n:])
			if size == 0 {
				problem = BadEscape
			}
		}
		if size == 0 {
			out, size = append(out, b[n]), 1
		}
		from = n + size
	}
	*buf = out
	return out[start:len(out):len(out)], n, problem
}

// Skip returns the length of the string that b starts with, or 0 if it does
// not close on its line.
func Skip(b []byte) int {
	for i := 1; i < len(b); i++ {
		i = simd.IndexNeedsEscape(b, i)
		if i == len(b) || b[i] == '\n' {
			break
		}
		if b[i] == '"' {
			return i + 1
		}
		if b[i] == '\\' && !word.HasPrefix(b[i+1:], "\n") {
			i++
		}
	}
	return 0
}

// usualEscapes are those that are worth sparing a call. Protobuf also escapes an apostrophe, which
// strconv would refuse between double quotes.
var usualEscapes = [256]byte{'"': '"', '\'': '\'', '\\': '\\', 'n': '\n', 't': '\t'}

// appendEscape decodes the escape that b starts with, and returns its length, or 0.
func appendEscape(out, b []byte) ([]byte, int) {
	if len(b) >= 2 && usualEscapes[b[1]] != 0 {
		return append(out, usualEscapes[b[1]]), 2
	}
	r, multibyte, rest, err := strconv.UnquoteChar(simd.StringOf(b), '"')
	switch {
	case err != nil:
		return out, 0
	case multibyte:
		return utf8.AppendRune(out, r), len(b) - len(rest)
	}
	return append(out, byte(r)), len(b) - len(rest)
}
