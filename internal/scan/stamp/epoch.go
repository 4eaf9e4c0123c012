package stamp

import (
	"time"

	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// Epoch reads a count since 1970: 1709802902.4418237 or 1.7098029024418237e+09.
// Its size tells its unit: seconds below 1e11 (the year 5138), then milliseconds,
// microseconds and nanoseconds. It reads digits, as a float64 would round them.
func Epoch(b []byte) (t time.Time, n int) {
	var digits [32]byte
	count, point := 0, -1
	for ; n < len(b); n++ {
		if b[n] == '.' && point < 0 {
			point = n
		} else if !word.IsDigit(b[n]) {
			break
		} else if count < len(digits) {
			digits[count] = b[n] - '0'
			count++
		}
	}
	if point < 0 {
		point = n
	}
	if point == 0 || point > 20 {
		return time.Time{}, 0
	}
	if n < len(b) && b[n]|0x20 == 'e' {
		n++
		if word.HasPrefix(b[n:], "+") {
			n++
		}
		exponent, size := number.Small(b[n:])
		if size == 0 || exponent > 20-point {
			return time.Time{}, 0
		}
		point, n = point+exponent, n+size
	}
	for point > 11 {
		point -= 3
	}
	var sec, nsec int64
	for _, d := range digits[:point] {
		sec = sec*10 + int64(d)
	}
	for _, d := range digits[point : point+9] {
		nsec = nsec*10 + int64(d)
	}
	return time.Unix(sec, nsec).In(Anywhere), n
}
