// Package word looks at text eight bytes at a time. A word holds its first
// byte in its lowest bits, on every platform.
package word

import (
	"encoding/binary"
	"math/bits"
)

// Ones and Highs have the lowest and the highest bit of each byte set.
const (
	Ones  = 0x0101010101010101
	Highs = 0x8080808080808080
)

// At returns b[i:i+8].
func At(b []byte, i int) uint64 { return binary.LittleEndian.Uint64(b[i : i+8]) }

// HasPrefix reports whether b starts with s. Where s is a constant of up to 8 bytes,
// the compiler makes no call.
func HasPrefix(b []byte, s string) bool { return len(b) >= len(s) && string(b[:len(s)]) == s }

// HasSuffix reports whether b ends with s.
func HasSuffix(b []byte, s string) bool { return len(b) >= len(s) && string(b[len(b)-len(s):]) == s }

var lineEnds = NewClass("\r\n")

// TrimLineEnd returns b without the "\r" and "\n" at its end.
func TrimLineEnd(b []byte) []byte { return lineEnds.TrimEnd(b) }

// NonDigits sets the high bit of each byte of w that is no ASCII digit.
func NonDigits(w uint64) uint64 {
	w ^= Ones * '0'
	return (w&^Highs + Ones*(0x80-10) | w) & Highs
}

// NonLetters sets the high bit of each byte of w that is no ASCII letter.
func NonLetters(w uint64) uint64 {
	lower := w&^Highs | Ones*0x20
	return (^(lower + Ones*(0x80-'a')) | (lower + Ones*(0x7f-'z')) | w) & Highs
}

// markFirst sets the high bit of the first byte of w that is c, and of none before it.
func markFirst(w uint64, c byte) uint64 {
	w ^= Ones * uint64(c)
	return (w - Ones) &^ w & Highs
}

// FirstNonZero returns the index of the first byte of w that is not zero, or 8.
func FirstNonZero(w uint64) int { return bits.TrailingZeros64(w) >> 3 }

// Decimal returns the number spelled by the low halves of w's eight bytes.
func Decimal(w uint64) uint64 {
	w = w & (Ones * 0x0f) * (10<<8 + 1) >> 8
	w = w & 0x00ff00ff00ff00ff * (100<<16 + 1) >> 16
	return w & 0x0000ffff0000ffff * (10000<<32 + 1) >> 32
}

// TrailingNumber returns the number that the four bytes of w end with, and how many
// digits it has.
func TrailingNumber(w uint32) (value, digits int) {
	w ^= 0x30303030
	stop := (w&0x7f7f7f7f + 0x76767676 | w) >> 7 // the low bit of each byte that is no digit
	stop |= stop >> 8                            // and of all before it: a bit scan is slower
	keep := ^(stop | stop>>16) & 0x01010101
	w = w & (keep * 0x0f) * (10<<8 + 1) >> 8
	return int(w & 0x00ff00ff * (100<<16 + 1) >> 16), int(keep * 0x01010101 >> 24)
}

// Index returns the index of the first c in b at or after i, or len(b). It
// beats bytes.IndexByte when c is a few words away.
func Index(b []byte, i int, c byte) int {
	for ; i+8 <= len(b); i += 8 {
		if found := markFirst(At(b, i), c); found != 0 {
			return i + FirstNonZero(found)
		}
	}
	for i < len(b) && b[i] != c {
		i++
	}
	return i
}

// IndexEither is Index for the first of two bytes.
func IndexEither(b []byte, i int, c, d byte) int {
	for ; i+8 <= len(b); i += 8 {
		if found := markFirst(At(b, i), c) | markFirst(At(b, i), d); found != 0 {
			return i + FirstNonZero(found)
		}
	}
	for i < len(b) && b[i] != c && b[i] != d {
		i++
	}
	return i
}

// IndexNeedsEscape is Index for a quote, a backslash or a control character.
func IndexNeedsEscape(b []byte, i int) int {
	for ; i+8 <= len(b); i += 8 {
		// Flipping bit 1 moves the quote to just above the control characters.
		w := At(b, i)
		if found := ((w ^ Ones*2 - Ones*0x21) | (w ^ Ones*'\\' - Ones)) &^ w & Highs; found != 0 {
			return i + FirstNonZero(found)
		}
	}
	for i < len(b) && b[i] >= ' ' && b[i] != '"' && b[i] != '\\' {
		i++
	}
	return i
}
