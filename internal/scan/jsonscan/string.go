package jsonscan

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// String reads the string whose opening quote is at Pos. The result is part of
// Src if the string has no escapes, and is otherwise appended to *buf; with a
// nil buf, it is the text between the quotes as written. After a problem it is
// what came before that.
func (s *Scanner) String(buf *[]byte) []byte {
	start := s.Pos + 1
	end := simd.IndexNeedsEscape(s.Src, start)
	if end < len(s.Src) && s.Src[end] == '"' {
		s.Pos = end + 1
		return s.Src[start:end:end]
	}
	return s.escaped(start, end, buf)
}

// escaped is String once the first special byte, at i, is not the closing quote.
func (s *Scanner) escaped(start, i int, buf *[]byte) []byte {
	src, from := s.Src, start
	var out []byte
	if buf != nil {
		out = *buf
	}
	kept := len(out)
	for i < len(src) && src[i] == '\\' {
		r, size := unescape(src[i:])
		if size == 0 {
			break
		}
		if buf != nil {
			out = utf8.AppendRune(append(out, src[from:i]...), r)
		}
		from = i + size
		i = simd.IndexNeedsEscape(s.Src, from)
	}
	s.Pos = i
	switch {
	case i >= len(src)-1 && !word.HasPrefix(src[i:], `"`):
		s.Problem = CutOff
	case src[i] == '"':
		s.Pos++
	case src[i] == '\\':
		s.fail("JSON has a bad escape")
	default:
		s.fail("JSON has a control character in a string")
	}
	if buf == nil {
		return src[start:i:i]
	}
	out = append(out, src[from:i]...)
	*buf = out
	return out[kept:len(out):len(out)]
}

var simpleEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape decodes the escape that b starts with, and returns its length, or 0.
func unescape(b []byte) (r rune, n int) {
	if len(b) >= 2 && simpleEscapes[b[1]] != 0 {
		return rune(simpleEscapes[b[1]]), 2
	}
	r, ok := codeUnit(b)
	if !ok {
		return 0, 0
	}
	if !utf16.IsSurrogate(r) {
		return r, 6
	}
	low, _ := codeUnit(b[6:])
	r = utf16.DecodeRune(r, low)
	if r != utf8.RuneError {
		return r, 12
	}
	return r, 6
}

func codeUnit(b []byte) (rune, bool) {
	if len(b) < 6 || !word.HasPrefix(b, `\u`) {
		return 0, false
	}
	v, n := number.Hex(b[2:6])
	return rune(v), n == 4
}

// AppendString appends the string at Pos to dst, whether it has escapes or not.
func (s *Scanner) AppendString(dst []byte) []byte {
	s.escaped(s.Pos+1, simd.IndexNeedsEscape(s.Src, s.Pos+1), &dst)
	return dst
}
