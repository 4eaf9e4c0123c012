package number

import (
	"time"

	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/word"
)

var powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// durationFast is Duration for a whole number of nanoseconds in one term of seconds or
// milliseconds, such as 613.35705ms. For anything else n is 0. It needs no floating point,
// and saves 200 instructions for each SlowApply.
func durationFast(b []byte) (d time.Duration, n int) {
	var digits int64
	for ; n < len(b) && word.IsDigit(b[n]); n++ {
		digits = digits*10 + int64(b[n]-'0')
	}
	if n == 0 || n > 9 || fastpath.Disabled {
		return 0, 0
	}
	decimals := 0
	if n < len(b) && b[n] == '.' {
		point := n
		for n++; n < len(b) && word.IsDigit(b[n]); n++ {
			digits = digits*10 + int64(b[n]-'0')
		}
		decimals = n - point - 1
	}
	missing := 9 - decimals // to make nanoseconds of seconds
	if n < len(b) && b[n] == 'm' {
		missing -= 3
		n++
	}
	if missing < 0 || n == len(b) || b[n] != 's' || n+1 < len(b) && startsTerm(b[n+1]) {
		return 0, 0
	}
	return time.Duration(digits * powersOfTen[missing]), n + 1
}

// startsTerm reports whether c is a digit or a point. It takes '/' too, which is between them.
func startsTerm(c byte) bool { return c-'.' <= '9'-'.' }
