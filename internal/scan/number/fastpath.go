package number

import (
	"time"

	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// durationFast is Duration for a whole number of nanoseconds in one term of seconds or
// milliseconds, such as 613.35705ms, in a text of eight bytes or more. For anything else
// n is 0. It reads the fraction as one word, and needs no floating point.
func durationFast(b []byte) (d time.Duration, n int) {
	if len(b) < 8 || fastpath.Disabled {
		return 0, 0
	}
	text, size := simd.ViewOf(b), len(b)
	var whole uint64
	for ; n < 6 && word.IsDigit(text.Byte(n)); n++ {
		whole = whole*10 + uint64(text.Byte(n)-'0')
	}
	if n == 0 || text.Byte(n) != '.' {
		return 0, 0
	}
	n++
	from := min(n, size-8)
	fraction := text.Word(from) >> (8 * uint(n-from) & 63)
	stop := word.NonDigits(fraction)
	ns := whole*1e9 + word.Decimal(fraction&((stop&-stop)>>7-1))*10
	decimals := word.FirstNonZero(stop)
	n += decimals
	switch {
	case n >= size:
		return 0, 0
	case text.Byte(n) == 'm' && decimals <= 6:
		ns /= 1000
		n++
	case word.IsDigit(text.Byte(n)):
		ns += uint64(text.Byte(n) - '0')
		n++
	}
	if n >= size || text.Byte(n) != 's' || n+1 < size && startsTerm(text.Byte(n+1)) {
		return 0, 0
	}
	return time.Duration(ns), n + 1
}

// startsTerm reports whether c is a digit or a point. It takes '/' too, which is between them.
func startsTerm(c byte) bool { return c-'.' <= '9'-'.' }
