// Package jsonscan reads JSON in place. It accepts exactly what encoding/json
// accepts, up to MaxDepth, but leaves invalid UTF-8 as it is.
package jsonscan

import (
	"iter"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// MaxDepth is how deep the arrays and objects of one value may nest.
const MaxDepth = 100

// Problems that callers tell apart.
const (
	CutOff  = "JSON is cut off"
	TooDeep = "JSON is nested too deeply"
)

// A Scanner reads Src from Pos on. After the first problem it stays where that
// is, and its methods read nothing more.
type Scanner struct {
	Src     []byte
	Pos     int
	Problem string
}

// Valid reports whether b is one JSON value.
func Valid(b []byte) bool {
	s := Scanner{Src: b}
	s.Raw()
	s.End()
	return s.Problem == ""
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// Peek skips white space and returns the next byte, or 0 if there is none.
func (s *Scanner) Peek() byte {
	for ; s.Pos < len(s.Src); s.Pos++ {
		if c := s.Src[s.Pos]; c > ' ' || !isSpace(c) {
			return c
		}
	}
	return 0
}

// Open enters an object or an array, and reports whether it has a first item.
func (s *Scanner) Open(bracket byte) bool {
	if s.Peek() != bracket {
		return s.fail("JSON lacks an opening bracket")
	}
	s.Pos++
	if s.Peek() == closingBracket(bracket) {
		s.Pos++
		return false
	}
	return true
}

// More reports whether another item follows in what bracket opened, and leaves
// that if not.
func (s *Scanner) More(bracket byte) bool {
	if s.Problem != "" {
		return false
	}
	switch s.Peek() {
	case ',':
		s.Pos++
		return true
	case closingBracket(bracket):
		s.Pos++
		return false
	}
	return s.fail("JSON lacks a comma or a closing bracket")
}

func closingBracket(bracket byte) byte { return bracket + '}' - '{' }

// Keys yields the name of each member of the object that comes next, as Key reads it, up to any
// damage. The caller must read that member's value.
func (s *Scanner) Keys(buf *[]byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := s.Open('{'); more; more = s.More('{') {
			if key, ok := s.Key(buf); !ok || !yield(key) {
				return
			}
		}
	}
}

// Key reads a member's name as String does, and its colon.
func (s *Scanner) Key(buf *[]byte) (key []byte, ok bool) {
	if s.Peek() != '"' {
		return nil, s.fail("JSON lacks a key")
	}
	key = s.String(buf)
	if s.Problem != "" || s.Peek() != ':' {
		return nil, s.fail("JSON lacks a colon")
	}
	s.Pos++
	return key, true
}

// Raw checks the next value and returns it as written, or nil.
func (s *Scanner) Raw() []byte {
	s.Peek()
	start := s.Pos
	s.skip(0)
	if s.Problem != "" {
		return nil
	}
	return s.Src[start:s.Pos:s.Pos]
}

// End checks that only white space is left.
func (s *Scanner) End() {
	if s.Problem != "" {
		return
	}
	s.Peek() // skips spaces
	if s.Pos < len(s.Src) {
		s.fail("text follows the JSON")
	}
}

func (s *Scanner) skip(depth int) {
	switch c := s.Peek(); c {
	case '"':
		s.String(nil)
	case '{', '[':
		if depth == MaxDepth {
			s.fail(TooDeep)
			return
		}
		for more := s.Open(c); more; more = s.More(c) {
			if c == '{' {
				if _, ok := s.Key(nil); !ok {
					return
				}
			}
			s.skip(depth + 1)
		}
	default:
		n := Scalar(s.Src[s.Pos:])
		if n == 0 {
			s.fail("JSON has a bad value")
		}
		s.Pos += n
	}
}

// fail notes the first problem. It returns false for its callers to return.
func (s *Scanner) fail(problem string) bool {
	if s.Problem == "" {
		s.Problem = problem
		if s.Pos >= len(s.Src) {
			s.Problem = CutOff
		}
	}
	return false
}

// Scalar returns the length of the number, true, false or null that b starts
// with, or 0.
func Scalar(b []byte) int {
	n := 0
	if word.HasPrefix(b, "-") {
		n++
	}
	switch {
	case n < len(b) && b[n] == '0':
		n++
	case n < len(b) && word.IsDigit(b[n]):
		n = digits(b, n)
	case word.HasPrefix(b, "true"), word.HasPrefix(b, "null"):
		return 4
	case word.HasPrefix(b, "false"):
		return 5
	default:
		return 0
	}
	if n < len(b) && b[n] == '.' {
		n = digits(b, n+1)
		if n == 0 {
			return 0
		}
	}
	if n < len(b) && b[n]|0x20 == 'e' {
		n++
		if n < len(b) && (b[n] == '+' || b[n] == '-') {
			n++
		}
		return digits(b, n)
	}
	return n
}

// digits returns the end of the digits at b[i], or 0 if there are none.
func digits(b []byte, i int) int {
	end := i
	for end < len(b) && word.IsDigit(b[end]) {
		end++
	}
	if end == i {
		return 0
	}
	return end
}
