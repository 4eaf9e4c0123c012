// Package prototext splits the text that etcd logs for a request or a response
// into tokens:
//
//	header:<ID:77 > txn:<compare:<target:MOD key:"/a" > failure:<request_range:{key:"/a"}>>
//
// It resembles protobuf's text format, but parts are formatted by hand: both
// kinds of bracket appear, spacing varies, and some strings are not quoted.
package prototext

import (
	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A Token is a kind of item.
type Token uint8

// The tokens.
const (
	End   Token = iota // of the text, with every bracket closed
	Bad                // the text is cut off, or is something else
	Field              // name:value
	Open               // name:< or name:{
	Close              // > or }
)

// A Scanner reads Rest token by token.
type Scanner struct {
	Rest  []byte
	Name  []byte // of a Field or an Open
	Value []byte // of a Field, as written
	Depth int    // how many brackets are open
}

var nameBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "_")

// Next reads a token. After End or Bad, Rest starts at the place of the problem.
func (s *Scanner) Next() Token {
	b := word.SkipSpaces(s.Rest)
	s.Rest = b
	switch {
	case len(b) == 0 && s.Depth == 0:
		return End
	case len(b) == 0:
		return Bad
	case s.Depth > 0 && (b[0] == '>' || b[0] == '}'):
		s.Rest = b[1:]
		s.Depth--
		return Close
	}
	n := nameBytes.Span(b)
	if n == 0 || !word.HasPrefix(b[n:], ":") {
		return Bad
	}
	s.Name = b[:n]
	b = b[n+1:]
	switch {
	case word.HasPrefix(b, "<"), word.HasPrefix(b, "{"):
		s.Rest = b[1:]
		s.Depth++
		return Open
	case word.HasPrefix(b, `"`):
		n = quote.Skip(b)
		if n == 0 {
			return Bad
		}
	default:
		for n = 0; n < len(b) && b[n] != ' ' && b[n] != '>' && b[n] != '}'; {
			n++
		}
	}
	s.Value = b[:n:n]
	s.Rest = b[n:]
	return Field
}

// Text returns the Value without quotes, and whether its escapes are all good.
// A value that has any is appended to *buf.
func (s *Scanner) Text(buf *[]byte) ([]byte, bool) {
	if !word.HasPrefix(s.Value, `"`) {
		return s.Value, true
	}
	text, _, problem := quote.Read(s.Value, buf)
	return text, problem == ""
}
