// Package stamp reads timestamps without allocating.
//
// Each parser reads from the start of its input and returns how many bytes it
// took, or 0. A time that has no zone is returned as if it were UTC, and one
// that has no year is in year 0, which is a leap year.
package stamp

import (
	"time"

	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// Lacks says which parts a timestamp left out. NoYear and NoZone have the
// values of the Assumed flags that they become.
type Lacks uint8

// The parts that can be missing.
const (
	NoYear Lacks = 1 << iota
	NoZone
	NoMonth // named in a language that we don't know; the time is in January
	NoTime  // there was no timestamp at all
)

// ISO reads 2025-03-07T09:15:02.120+01:00. A space may stand for the T, the
// fraction and the zone are optional, and so is the zone's colon.
func ISO(b []byte) (t time.Time, lacks Lacks, n int) {
	if len(b) < 19 || (b[10] != 'T' && b[10] != ' ') {
		return time.Time{}, 0, 0
	}
	sec, nsec, n := dateAndClock(b, '-')
	switch {
	case n == 0:
		return time.Time{}, 0, 0
	case n < len(b) && b[n] == 'Z':
		return time.Unix(sec, nsec).UTC(), 0, n + 1
	}
	if east, size := offset(b[n:]); size > 0 {
		return time.Unix(sec-int64(east), nsec).In(Zone(east)), 0, n + size
	}
	return time.Unix(sec, nsec).UTC(), NoZone, n
}

// Slashed reads 2025/03/07 09:15:02, with an optional fraction.
func Slashed(b []byte) (t time.Time, n int) {
	if len(b) < 19 || b[10] != ' ' {
		return time.Time{}, 0
	}
	sec, nsec, n := dateAndClock(b, '/')
	return time.Unix(sec, nsec).UTC(), n
}

// dateAndClock reads a date whose parts are divided by sep, one byte, and a clock.
func dateAndClock(b []byte, sep byte) (sec, nsec int64, n int) {
	if word.NonDigits(word.At(b, 0))&0x00ffff00ffffffff|word.NonDigits(word.At(b, 2))>>48 != 0 || b[4] != sep || b[7] != sep {
		return 0, 0, 0
	}
	days, ok := civil(two(b)*100+two(b[2:]), two(b[5:]), two(b[8:]))
	if !ok {
		return 0, 0, 0
	}
	sec, nsec, n = clock(b, 11)
	return days*Day + sec, nsec, n
}

var zoneName = word.NewClass(word.Upper + word.Lower + word.Digits + "+-.=")

// GoString reads what time.Time.String prints:
//
//	2020-03-07 09:15:02.4 +0100 CET m=+61.500000001
func GoString(b []byte) (t time.Time, n int) {
	t, lacks, n := ISO(b)
	if lacks != NoZone || !word.HasPrefix(b[n:], " ") {
		return time.Time{}, 0
	}
	east, size := offset(b[n+1:])
	if size == 0 {
		return time.Time{}, 0
	}
	n += 1 + size
	if word.HasPrefix(b[n:], " ") {
		n += 1 + zoneName.Span(b[n+1:])
	}
	if word.HasPrefix(b[n:], " m=") {
		n += 1 + zoneName.Span(b[n+1:])
	}
	return WithOffset(t, east), n
}

// DayFirst reads the date of a Trace block: 07-Mar-2025 09:15:02.400.
func DayFirst(b []byte) (t time.Time, n int) {
	if !word.HasShape(b, "00-") || !word.HasShape(b[min(6, len(b)):], "-0000 ") {
		return time.Time{}, 0
	}
	return clockOn(two(b[7:])*100+two(b[9:]), englishMonth(b[3:6]), two(b), b, 12)
}

// clockOn returns the time that the clock at b[at] shows on a date, and where that clock ends, or 0.
func clockOn(year, month, day int, b []byte, at int) (t time.Time, n int) {
	days, ok := civil(year, month, day)
	sec, nsec, n := clock(b, at)
	if !ok || n == 0 {
		return time.Time{}, 0
	}
	return time.Unix(days*Day+sec, nsec).UTC(), n
}

// Clock reads 09:15:02.400 as the time since midnight.
func Clock(b []byte) (d time.Duration, n int) {
	sec, nsec, n := clock(b, 0)
	return time.Duration(sec*1e9 + nsec), n
}

// clock reads 09:15:02 at b[at] and an optional fraction, of which nine digits
// count. It returns where they end, or 0.
func clock(b []byte, at int) (sec, nsec int64, end int) {
	text := simd.ViewOf(b)
	end = at + 8
	if end > len(b) {
		return 0, 0, 0
	}
	sec = Seconds(text.Word(at))
	if sec >= Day {
		return 0, 0, 0
	}
	if end+2 > len(b) || text.Byte(end) != '.' || !word.IsDigit(text.Byte(end+1)) {
		return sec, 0, end
	}
	scale := int64(1e8)
	end++
	if end+8 <= len(b) {
		w := text.Word(end)
		stop := word.NonDigits(w)
		nsec = int64(word.Decimal(w&((stop&-stop)>>7-1))) * 10
		if stop != 0 {
			return sec, nsec, end + word.FirstNonZero(stop)
		}
		end, scale = end+8, 1
	}
	for ; end < len(b) && word.IsDigit(b[end]); end++ {
		nsec += int64(b[end]-'0') * scale
		scale /= 10
	}
	return sec, nsec, end
}

// Seconds reads the word "09:15:02". It returns a Day or more for any other.
func Seconds(w uint64) int64 {
	const (
		zero  = 0x30303a30303a3030 // "00:00:00"
		spare = 0x767a7f767a7f767d // what takes each byte of "29:59:59" to 0x7f
	)
	w ^= zero
	if (w+spare|w)&word.Highs != 0 {
		return Day
	}
	w = w*10 + w>>8
	return int64(w&0xff*3600 + w>>24&0xff*60 + w>>48&0xff)
}

// two reads two digits.
func two(b []byte) int { return int(b[0]-'0')*10 + int(b[1]-'0') }
