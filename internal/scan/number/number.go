// Package number reads integers and durations from bytes without allocating.
package number

import (
	"math"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// Uint reads the decimal digits that b starts with, and returns how many there
// are. That is 0 also when the number overflows.
func Uint(b []byte) (v uint64, n int) {
	if len(b) >= 8 {
		w := word.At(b, 0)
		if stop := word.NonDigits(w); stop != 0 {
			n = word.FirstNonZero(stop)
			return word.Decimal(w << ((56 - 8*n) & 63) << 8), n
		}
		v = word.Decimal(w)
		n = 8
	}
	for ; n < len(b) && word.IsDigit(b[n]); n++ {
		d := uint64(b[n] - '0')
		if v > (math.MaxUint64-d)/10 {
			return 0, 0
		}
		v = v*10 + d
	}
	return v, n
}

// Int is Uint with an optional minus sign.
func Int(b []byte) (v int64, n int) {
	if word.HasPrefix(b, "-") {
		u, n := Uint(b[1:])
		if n == 0 || u > 1<<63 {
			return 0, 0
		}
		return -int64(u), n + 1
	}
	u, n := Uint(b)
	if u > math.MaxInt64 {
		return 0, 0
	}
	return int64(u), n
}

// Small is Uint for numbers that fit an int on every platform: process ids and
// line numbers.
func Small(b []byte) (v, n int) {
	u, n := Uint(b)
	if u > math.MaxInt32 {
		return 0, 0
	}
	return int(u), n
}

// Hex is Uint for hexadecimal digits of either case.
func Hex(b []byte) (v uint64, n int) {
	for ; n < len(b); n++ {
		d := b[n] - '0'
		if d > 9 {
			d = b[n] | 0x20 - 'a'
			if d > 5 {
				break
			}
			d += 10
		}
		if v>>60 != 0 {
			return 0, 0
		}
		v = v<<4 | uint64(d)
	}
	return v, n
}
