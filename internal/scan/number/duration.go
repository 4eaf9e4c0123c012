package number

import (
	"math"
	"strconv"
	"time"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// Duration reads the Go duration that b starts with, such as 1m2.5s or
// 261.007µs, and returns its length, or 0.
func Duration(b []byte) (d time.Duration, n int) {
	negative := word.HasPrefix(b, "-")
	if negative || word.HasPrefix(b, "+") {
		n++
	}
	start := n
	var total uint64
	for n < len(b) && (word.IsDigit(b[n]) || b[n] == '.') {
		term, size := durationTerm(b[n:])
		if size == 0 {
			break
		}
		if term > 1<<63-total {
			return 0, 0
		}
		total, n = total+term, n+size
	}
	switch {
	case n == start && string(b[n:]) == "0": // the one duration without a unit
		return 0, n + 1
	case n == start, total == 1<<63 && !negative:
		return 0, 0
	case negative:
		return -time.Duration(total), n
	}
	return time.Duration(total), n
}

// maxSeconds bounds a duration that is a bare number. Nothing in a log takes days, so a
// larger number is in another unit.
const maxSeconds = 1e5

// FieldDuration reads all of b as a Go duration, or as the seconds that zap's default
// encoder writes: 0.25 or 9.5e-05. It returns len(b), or 0.
func FieldDuration(b []byte) (d time.Duration, n int) {
	d, n = Duration(b)
	if n == len(b) {
		return d, n
	}
	// ParseFloat allocates for an error, and for a long string.
	if len(b) > 32 || !isDecimal(b) {
		return 0, 0
	}
	seconds, err := strconv.ParseFloat(string(b), 64)
	if err != nil || seconds >= maxSeconds {
		return 0, 0
	}
	return time.Duration(math.Round(seconds * 1e9)), len(b)
}

var digits = word.NewClass(word.Digits)

// isDecimal reports whether b is digits, with a fraction and a small exponent if any.
func isDecimal(b []byte) bool {
	n := digits.Span(b)
	if n > 0 && word.HasShape(b[n:], ".0") {
		n += 1 + digits.Span(b[n+1:])
	}
	exponent := b[n:]
	if n == 0 || len(exponent) == 0 {
		return n > 0
	}
	return word.HasShape(exponent, "e-0") && len(exponent) <= len("e-00") && word.IsDigit(exponent[len(exponent)-1])
}

// durationTerm reads one number with its unit, as nanoseconds. Overflow gives
// more than 1<<63.
func durationTerm(b []byte) (ns uint64, n int) {
	whole, n := Uint(b)
	digits := n
	fraction, scale := uint64(0), 1.0
	if word.HasPrefix(b[n:], ".") {
		for n++; n < len(b) && word.IsDigit(b[n]); n++ {
			if fraction < 1<<63/10 {
				fraction, scale = fraction*10+uint64(b[n]-'0'), scale*10
			}
			digits++
		}
	}
	unit, size := durationUnit(b[n:])
	if digits == 0 || size == 0 {
		return 0, 0
	}
	if whole > 1<<20 && whole > 1<<63/uint64(unit) {
		return 1<<63 + 1, n + size
	}
	// Floating point, to round as time.ParseDuration does.
	return whole*uint64(unit) + uint64(float64(fraction)*(float64(unit)/scale)), n + size
}

func durationUnit(b []byte) (unit time.Duration, n int) {
	switch {
	case word.HasPrefix(b, "ms"):
		return time.Millisecond, 2
	case word.HasPrefix(b, "s"):
		return time.Second, 1
	case word.HasPrefix(b, "\u00b5s"), word.HasPrefix(b, "\u03bcs"): // the micro sign, and mu
		return time.Microsecond, 3
	case word.HasPrefix(b, "us"):
		return time.Microsecond, 2
	case word.HasPrefix(b, "ns"):
		return time.Nanosecond, 2
	case word.HasPrefix(b, "m"):
		return time.Minute, 1
	case word.HasPrefix(b, "h"):
		return time.Hour, 1
	}
	return 0, 0
}
