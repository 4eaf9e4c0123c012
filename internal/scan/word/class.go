package word

import "slices"

// Letters and digits, for building a Class.
const (
	Lower  = "abcdefghijklmnopqrstuvwxyz"
	Upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	Digits = "0123456789"
)

// A Class is a set of bytes.
type Class [256]bool

// NewClass returns the set of the bytes in members.
func NewClass(members string) *Class {
	var c Class
	for i := range len(members) {
		c[members[i]] = true
	}
	return &c
}

// Span returns how many bytes at the start of b are in c.
func (c *Class) Span(b []byte) int {
	for i, x := range b {
		if !c[x] {
			return i
		}
	}
	return len(b)
}

// TrimEnd returns b without the bytes at its end that are in c.
func (c *Class) TrimEnd(b []byte) []byte {
	for len(b) > 0 && c[b[len(b)-1]] {
		b = b[:len(b)-1]
	}
	return b
}

// A List is a few words. Has compares with each, so a switch is quicker for a test that
// most lines take.
type List []string

// Has reports whether b is one of the words.
func (l List) Has(b []byte) bool {
	return slices.ContainsFunc(l, func(w string) bool { return w == string(b) })
}

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// SkipSpaces returns b without its leading spaces.
func SkipSpaces(b []byte) []byte {
	for len(b) > 0 && b[0] == ' ' {
		b = b[1:]
	}
	return b
}

// HasShape reports whether b starts with pattern, in which 0 stands for any digit.
func HasShape(b []byte, pattern string) bool {
	if len(b) < len(pattern) {
		return false
	}
	for i := range len(pattern) {
		if b[i] != pattern[i] && (pattern[i] != '0' || !IsDigit(b[i])) {
			return false
		}
	}
	return true
}
