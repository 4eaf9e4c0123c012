package stamp

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// Viewer reads a time as browsers and spreadsheets print it, without a zone:
//
//	3/7/2025, 9:15:02.250 AM
//	07.03.2025 09:15
//	Mar 7, 2025 @ 09:15:02.250
//
// Where either of two numbers could be the month, it takes the one that is likelyMonth.
// Failing that, dots put the day first and AM or PM the month; other dates are not read.
func Viewer(b []byte, likelyMonth int) (t time.Time, n int) {
	d, rest := viewerDate(b)
	rest = bytes.TrimLeft(rest, ", @")
	since, american, size := viewerClock(rest)
	month, day := d.first, d.second
	switch {
	case size == 0:
		return time.Time{}, 0
	case d.ordered, month == day, day > 12, month == likelyMonth:
	case month > 12, day == likelyMonth, d.dotted:
		month, day = day, month
	case !american:
		return time.Time{}, 0
	}
	days, ok := civil(d.year, month, day)
	if !ok {
		return time.Time{}, 0
	}
	return time.Unix(days*Day, 0).Add(since).UTC(), len(b) - len(rest) + size
}

// A looseDate has a month and a day, which are in that order only if ordered is set.
type looseDate struct {
	year, first, second int
	ordered, dotted     bool
}

var dateSeparators = word.NewClass("/.-")

// viewerDate returns no rest if b does not start with a date.
func viewerDate(b []byte) (d looseDate, rest []byte) {
	if len(b) > 4 && b[3] == ' ' && englishMonth(b) > 0 {
		day, n := number.Small(b[4:])
		if n == 0 || !word.HasShape(b[4+n:], ", 0000") {
			return d, nil
		}
		year, size := number.Small(b[4+n+2:])
		return looseDate{year: year, first: englishMonth(b), second: day, ordered: true}, b[4+n+2+size:]
	}
	var parts, sizes [3]int
	var separator byte
	for i := range parts {
		if i > 0 {
			if len(b) == 0 || !dateSeparators[b[0]] {
				return d, nil
			}
			separator, b = b[0], b[1:]
		}
		parts[i], sizes[i] = number.Small(b)
		b = b[sizes[i]:]
	}
	switch {
	case sizes[0] == 4:
		return looseDate{year: parts[0], first: parts[1], second: parts[2], ordered: true}, b
	case sizes[2] == 4:
		return looseDate{year: parts[2], first: parts[0], second: parts[1], dotted: separator == '.'}, b
	}
	return d, nil
}

// viewerClock reads 9:15, 09:15:02.250 or 9:15:02 PM as the time since midnight.
// american is set for AM and PM in capitals.
func viewerClock(b []byte) (since time.Duration, american bool, n int) {
	hour, n := number.Small(b)
	isHour := 0 < n && n <= 2 && hour <= 23
	if !isHour || !word.HasShape(b[n:], ":00") || two(b[n+1:]) > 59 {
		return 0, false, 0
	}
	since = time.Duration(two(b[n+1:])) * time.Minute
	n += len(":00")
	if word.HasShape(b[n:], ":00") && two(b[n+1:]) <= 59 {
		since += time.Duration(two(b[n+1:])) * time.Second
		n += len(":00")
	}
	if word.HasShape(b[n:], ".0") || word.HasShape(b[n:], ",0") {
		n++
		for unit := time.Second / 10; n < len(b) && word.IsDigit(b[n]); unit /= 10 {
			since += time.Duration(b[n]-'0') * unit
			n++
		}
	}
	space := 0
	if word.HasPrefix(b[n:], " ") {
		space = len(" ")
	} else if word.HasPrefix(b[n:], "\u202f") { // as browsers print it
		space = len("\u202f")
	}
	if half := b[n+space:]; hour <= 12 && startsAMOrPM(half) {
		hour %= 12
		if half[0]|0x20 == 'p' {
			hour += 12
		}
		american = half[1] == 'M'
		n += space + len("AM")
	}
	return since + time.Duration(hour)*time.Hour, american, n
}

func startsAMOrPM(b []byte) bool {
	return len(b) >= 2 && b[1]|0x20 == 'm' && (b[0]|0x20 == 'a' || b[0]|0x20 == 'p')
}
