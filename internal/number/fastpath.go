package number

import (
	"time"

	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/word"
)

// durationFast is Duration for a whole number of nanoseconds in one term of seconds or
// milliseconds, such as 613.35705ms, in a text of eight bytes or more. For anything else
// n is 0. It reads the fraction as one word, and needs no floating point.
func durationFast(b []byte) (d time.Duration, n int) {
	var whole uint64
	for ; n < len(b) && word.IsDigit(b[n]); n++ {
		whole = whole*10 + uint64(b[n]-'0')
	}
	if n == 0 || n > 9 || len(b) < 8 || n+1 >= len(b) || b[n] != '.' || fastpath.Disabled {
		return 0, 0
	}
	n++
	from := min(n, len(b)-8)
	fraction := word.At(b, from) >> (8 * uint(n-from) & 63)
	stop := word.NonDigits(fraction)
	billionths := word.Decimal(fraction&((stop&-stop)>>7-1)) * 10
	decimals := word.FirstNonZero(stop)
	n += decimals
	if n < len(b) && word.IsDigit(b[n]) {
		billionths += uint64(b[n] - '0')
		n++
	}
	ns := whole*1e9 + billionths
	if n < len(b) && b[n] == 'm' && decimals <= 6 {
		ns /= 1000
		n++
	}
	if n == len(b) || b[n] != 's' || n+1 < len(b) && startsTerm(b[n+1]) {
		return 0, 0
	}
	return time.Duration(ns), n + 1
}

// startsTerm reports whether c is a digit or a point. It takes '/' too, which is between them.
func startsTerm(c byte) bool { return c-'.' <= '9'-'.' }
