// Package stamp reads timestamps without allocating.
//
// Each parser reads from the start of its input and returns how many bytes it
// took, or 0. A time that has no zone is returned as if it were UTC, and one
// that has no year is in year 0, which is a leap year.
package stamp

import (
	"time"

	"github.com/kubelog/kubelog/internal/word"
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
	if len(b) < 19 || b[10] != 'T' && b[10] != ' ' {
		return time.Time{}, 0, 0
	}
	sec, nsec, n := dateAndClock(b, '-')
	if n == 0 {
		return time.Time{}, 0, 0
	}
	if word.Has(b[n:], "Z") {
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

var zoneName = word.NewClass(word.Upper + word.Lower + word.Digits + "+-.=")

// GoString reads what time.Time.String prints:
//
//	2020-03-07 09:15:02.4 +0100 CET m=+61.500000001
func GoString(b []byte) (t time.Time, n int) {
	t, lacks, n := ISO(b)
	if lacks != NoZone || !word.Has(b[n:], " ") {
		return time.Time{}, 0
	}
	east, size := offset(b[n+1:])
	if size == 0 {
		return time.Time{}, 0
	}
	if n += 1 + size; word.Has(b[n:], " ") {
		n += 1 + zoneName.Span(b[n+1:])
	}
	if word.Has(b[n:], " m=") {
		n += 1 + zoneName.Span(b[n+1:])
	}
	return WithOffset(t, east), n
}

// KlogLen is the length of the timestamp that Klog reads.
const KlogLen = len("0307 09:15:02.000431")

// Klog reads 0307 09:15:02.000431, and reports whether b starts with that.
func Klog(b []byte) (t time.Time, ok bool) {
	if len(b) < KlogLen {
		return time.Time{}, false
	}
	date, micros := word.At(b, 0), word.At(b, 12)
	sec, ok := hms(word.At(b, 5))
	month, day := pairs(date)&0xff, pairs(date)>>16&0xff
	if !ok || uint32(word.NonDigits(date)) != 0 || b[4] != ' ' || b[13] != '.' ||
		word.NonDigits(micros)>>16 != 0 || month-1 >= 12 || day-1 >= uint64(daysIn[month]) {
		return time.Time{}, false
	}
	sec += yearZero + (int64(daysBefore[month])+int64(day)-1)*Day
	return time.Unix(sec, int64(word.Decimal(micros&^0xffff))*1000).UTC(), true
}

// DayFirst reads the date of a Trace block: 07-Mar-2025 09:15:02.400.
func DayFirst(b []byte) (t time.Time, n int) {
	if !word.Like(b, "00-") || !word.Like(b[min(6, len(b)):], "-0000 ") {
		return time.Time{}, 0
	}
	days, ok := civil(two(b[7:])*100+two(b[9:]), englishMonth(b[3:6]), two(b))
	sec, nsec, n := clock(b[12:])
	if !ok || n == 0 {
		return time.Time{}, 0
	}
	return time.Unix(days*Day+sec, nsec).UTC(), 12 + n
}

// Clock reads 09:15:02.400 as the time since midnight.
func Clock(b []byte) (d time.Duration, n int) {
	sec, nsec, n := clock(b)
	return time.Duration(sec*1e9 + nsec), n
}

// dateAndClock reads a date whose parts are divided by sep, one byte, and a
// clock. b has at least 19 bytes.
func dateAndClock(b []byte, sep byte) (sec, nsec int64, n int) {
	head, tail := word.At(b, 0), word.At(b, 2)
	if word.NonDigits(head)&0x00ffff00ffffffff|word.NonDigits(tail)>>48 != 0 || b[4] != sep || b[7] != sep {
		return 0, 0, 0
	}
	head, tail = pairs(head), pairs(tail)
	days, ok := civil(int(head&0xff*100+tail&0xff), int(head>>40&0xff), int(tail>>48&0xff))
	sec, nsec, n = clock(b[11:])
	if !ok || n == 0 {
		return 0, 0, 0
	}
	return days*Day + sec, nsec, 11 + n
}

// clock reads 09:15:02 and an optional fraction, of which nine digits count.
func clock(b []byte) (sec, nsec int64, n int) {
	if len(b) < 8 {
		return 0, 0, 0
	}
	sec, ok := hms(word.At(b, 0))
	if !ok {
		return 0, 0, 0
	}
	if len(b) < 10 || b[8] != '.' || !word.IsDigit(b[9]) {
		return sec, 0, 8
	}
	if len(b) >= 17 {
		w := word.At(b, 9)
		if stop := word.NonDigits(w); stop != 0 {
			return sec, int64(word.Decimal(w&((stop&-stop)>>7-1))) * 10, 9 + word.First(stop)
		}
	}
	n = 9
	for scale := int64(1e8); n < len(b) && word.IsDigit(b[n]); n++ {
		nsec += int64(b[n]-'0') * scale
		scale /= 10
	}
	return sec, nsec, n
}

// hms reads the word "09:15:02" as seconds.
func hms(w uint64) (sec int64, ok bool) {
	const colons = 0xff<<16 | 0xff<<40
	p := pairs(w &^ colons)
	h, m, s := p&0xff, p>>24&0xff, p>>48&0xff
	ok = word.NonDigits(w)&^colons|w&colons == ':'<<16|':'<<40 && h < 24 && m < 60 && s < 60
	return int64(h*3600 + m*60 + s), ok
}

// pairs gives each byte of w the two-digit number that starts there.
func pairs(w uint64) uint64 {
	w &= word.Ones * 0x0f
	return w*10 + w>>8
}

// two reads two digits.
func two(b []byte) int { return int(b[0]-'0')*10 + int(b[1]-'0') }
