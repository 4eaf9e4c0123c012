package stamp

import (
	"time"

	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// Loose reads a time in whatever layout a tool has put in front of a line:
//
//	2025-03-07 09:15:02,120 UTC
//	Fri Mar  7 09:15:02 2025
//	07/Mar/2025:09:15:02 +0100
//	3/7/2025 9:15:02 AM
//	1741338902120
//	09:15:02.120
//
// A time that does not tell its day, as the last one, lacks NoTime.
func Loose(b []byte) (t time.Time, lacks Lacks, n int) {
	b = b[:min(len(b), 80)]
	start := weekdayLen(b)
	t, lacks, n = looseDateAndClock(b[start:])
	if n == 0 {
		return time.Time{}, 0, 0
	}
	n += start
	if lacks&NoZone == 0 && lacks != NoTime {
		return t, lacks, n
	}
	east, known, size := looseZone(b[n:])
	n += size
	if lacks == NoYear|NoZone && word.HasShape(b[n:], " 2000") && dateBytes.Span(b[n+1:]) == len("2025") {
		year, _ := number.Small(b[n+1:])
		if dated, ok := InYear(t, year); ok {
			t = dated
			lacks = NoZone
			n += len(" 2025")
		}
	}
	if known && lacks == NoZone {
		return WithOffset(t, east), 0, n
	}
	return t, lacks, n
}

func weekdayLen(b []byte) int {
	if len(b) < len("Fri, 7") {
		return 0
	}
	switch string(b[:3]) {
	case "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun":
		if b[3] == ' ' {
			return len("Fri ")
		}
		if word.HasPrefix(b[3:], ", ") {
			return len("Fri, ")
		}
	}
	return 0
}

var (
	digits    = word.NewClass(word.Digits)
	dateBytes = word.NewClass(word.Digits + "/.-")
)

func looseDateAndClock(b []byte) (t time.Time, lacks Lacks, n int) {
	if len(b) < len("9:15:02") || !mayBeLoose(b) {
		return time.Time{}, 0, 0
	}
	if t, lacks, n := ISO(b); n > 0 && lacks == 0 {
		return t, lacks, n
	}
	if t, n := looseEpoch(b); n > 0 {
		return t, 0, n
	}
	if t, n := Viewer(b, 0); n > 0 {
		return t, NoZone, n
	}
	if t, lacks, n := ISO(b); n > 0 {
		return t, lacks, n
	}
	if t, n := spelledOut(b); n > 0 {
		return t, NoZone, n
	}
	if t, lacks, n := Syslog(b); n > 0 && lacks&NoMonth == 0 {
		return t, lacks, n
	}
	if t, n := MonthFirst(b); n > 0 {
		return t, NoYear | NoZone, n
	}
	return time.Time{}, NoTime, clockLen(b)
}

// mayBeLoose spares most words and numbers the trial of every layout.
func mayBeLoose(b []byte) bool {
	n := digits.Span(b)
	switch {
	case n == 0:
		return englishMonth(b) > 0
	case n >= 10:
		return true
	case n > 4 || len(b) < n+len(":00"):
		return false
	case b[n] == ':':
		return word.HasShape(b[n:], ":00:00")
	case !dateSigns[b[n]]:
		return b[n] >= 0x80 // as in 2025年
	}
	rest := b[n+1:]
	return word.IsDigit(rest[0]) || rest[0] == ' ' || monthNamed(rest[:letters.Span(rest)]) > 0
}

// clockLen returns the length of a clock with seconds, and of a date before it that
// could be read in two ways.
func clockLen(b []byte) int {
	start := dateBytes.Span(b)
	switch {
	case start < len("3/7/25") || start > len("03/07/2025"):
		start = 0
	case word.HasPrefix(b[start:], ", "):
		start += len(", ")
	case word.HasPrefix(b[start:], " "):
		start += len(" ")
	}
	_, _, n := viewerClock(b[start:])
	hasSeconds := word.HasShape(b[start:], "0:00:00") || word.HasShape(b[start:], "00:00:00")
	if !hasSeconds || n == 0 || word.HasShape(b[start+n:], "0") {
		return 0
	}
	return start + n
}

// looseEpoch reads a count of seconds, or of their thousandths and so on, from the
// years 2014 to 2033. One before a colon is grep's offset in a large file.
func looseEpoch(b []byte) (t time.Time, n int) {
	size := digits.Span(b)
	hasSizeOfUnit := size >= 10 && size%3 == 1 // 10 digits for seconds, 13 for milliseconds
	if !hasSizeOfUnit || b[0] != '1' || b[1] < '4' || word.HasPrefix(b[size:], ":") {
		return time.Time{}, 0
	}
	return Epoch(b)
}

// spelledOut reads a date with words in it, and a clock:
//
//	07/Mar/2025:09:15:02
//	March 7th 2025, 09:15:02.120
//	7 mars 2025 à 09:15:02
//	2025年3月7日 下午4:15:02
func spelledOut(b []byte) (t time.Time, n int) {
	var year, month, day int
	var morning, afternoon bool
	for n < len(b) {
		complete := year > 0 && month > 0 && day > 0
		v, size := number.Small(b[n:])
		switch {
		case size > 0 && complete:
			since, _, size := viewerClock(b[n:])
			days, ok := civil(year, month, day)
			if size == 0 || !ok {
				return time.Time{}, 0
			}
			if morning || afternoon {
				since %= 12 * time.Hour
			}
			if afternoon {
				since += 12 * time.Hour
			}
			return time.Unix(days*Day, 0).Add(since).UTC(), n + size
		case size == 4 && year == 0:
			year = v
		case 0 < size && size <= 2 && year > 0 && month == 0:
			month = v
		case 0 < size && size <= 2 && day == 0:
			day = v
		case size > 0:
			return time.Time{}, 0
		case dateSigns[b[n]]:
			size = 1
		default:
			size = letters.Span(b[n:])
			w := b[n : n+size]
			morning = morning || string(w) == "上午" || string(w) == "오전"
			afternoon = afternoon || string(w) == "下午" || string(w) == "오후"
			if named := monthNamed(w); month == 0 && named > 0 {
				month = named
			} else if !dateFillers.Has(w) {
				return time.Time{}, 0
			}
		}
		n += size
	}
	return time.Time{}, 0
}

var (
	dateSigns = word.NewClass(" ,./-:@")
	letters   = func() *word.Class {
		c := word.NewClass(word.Lower + word.Upper)
		for i := 0x80; i < len(c); i++ {
			c[i] = true
		}
		return c
	}()
)

// monthNamed is localMonth that also knows the whole English names.
func monthNamed(name []byte) int {
	if len(name) > 3 {
		if month := englishMonth(name); month > 0 && string(name) == time.Month(month).String() {
			return month
		}
	}
	return localMonth(name)
}

var dateFillers = word.List{"st", "nd", "rd", "th", "at", "de", "um", "à", "年", "月", "日", "년", "월", "일", "上午", "下午", "오전", "오후"}

var capitals = word.NewClass(word.Upper)

// looseZone reads what can follow a clock: "Z", " +0100", " UTC", " CEST" or " +0100 CET".
func looseZone(b []byte) (east int, known bool, n int) {
	if word.HasPrefix(b, "Z") {
		return 0, true, 1
	}
	if word.HasPrefix(b, " ") {
		n++
	}
	east, size := offset(b[n:])
	if size > 0 {
		n += size
		return east, true, n + zoneNameLen(b[n:])
	}
	n = zoneNameLen(b)
	return 0, string(b[:n]) == " UTC" || string(b[:n]) == " GMT", n
}

// zoneNameLen returns the length of " UTC" or " CEST", or 0.
func zoneNameLen(b []byte) int {
	if !word.HasPrefix(b, " ") {
		return 0
	}
	n := 1 + capitals.Span(b[1:])
	likeCET := (n == len(" CET") || n == len(" CEST")) && b[n-1] == 'T'
	if likeCET || string(b[:n]) == " UTC" {
		return n
	}
	return 0
}
