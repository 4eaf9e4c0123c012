package stamp

import "time"

// Day is a day in seconds.
const Day = 24 * 60 * 60

// YearZero is the Unix time of 1 January of year 0.
const YearZero = -719528 * Day

// The months of a leap year.
var (
	daysIn     = [13]uint8{0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
	daysBefore = [13]uint16{0, 0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335}
)

// civil returns the days from 1970 to a date in year 0 or later, and whether
// that date exists.
func civil(year, month, day int) (days int64, ok bool) {
	if uint(month-1) >= 12 || uint(day-1) >= uint(daysIn[month]) {
		return 0, false
	}
	y := uint32(year)
	leapDays := (y+3)/4 - (y+99)/100 + (y+399)/400
	days = YearZero/Day + int64(y)*365 + int64(leapDays) + int64(daysBefore[month]) + int64(day-1)
	if !isLeap(y) {
		if month > 2 {
			days--
		}
		return days, month != 2 || day != 29
	}
	return days, true
}

func isLeap(year uint32) bool { return year%4 == 0 && (year%100 != 0 || year%400 == 0) }

// InYear returns the wall clock t in another year, and whether it exists
// there: 29 February may not.
func InYear(t time.Time, year int) (time.Time, bool) {
	const march = 60 * Day // in year 0
	if since := t.Unix() - YearZero; march <= since && since < 366*Day && year >= 0 && t.Location() == time.UTC {
		days, _ := civil(year, 3, 1) // from here on all years are alike, and Date is slow
		return time.Unix(days*Day+since-march, int64(t.Nanosecond())).UTC(), true
	}
	_, month, day := t.Date()
	days, ok := civil(year, int(month), day)
	if !ok || year < 0 {
		return t, false
	}
	if t.Location() != time.UTC {
		return t.AddDate(year-t.Year(), 0, 0), true
	}
	return time.Unix(days*Day+SinceMidnight(t), int64(t.Nanosecond())).UTC(), true
}

// LatestLeapYear returns the last year up to the given one that has a 29 February.
func LatestLeapYear(year int) int {
	year -= year % 4
	if year%100 == 0 && year%400 != 0 {
		return year - 4
	}
	return year
}

// SinceMidnight returns the seconds from the start of t's day in UTC.
func SinceMidnight(t time.Time) int64 { return (t.Unix()%Day + Day) % Day }

// NearestYear returns the wall clock t in the year that puts it nearest to ref.
func NearestYear(t, ref time.Time) time.Time {
	best, gap := t, int64(-1)
	year := ref.Year()
	// Past the neighbouring years, only 29 February is still looking.
	for away := 0; away <= 1 || (gap < 0 && away <= 8); away++ {
		for y := year - away; y <= year+away; y += max(2*away, 1) {
			moved, ok := InYear(t, y)
			d := moved.Unix() - ref.Unix()
			d = max(d, -d)
			if ok && (gap < 0 || d < gap) {
				best, gap = moved, d
			}
		}
		if 0 <= gap && gap < 180*Day {
			break
		}
	}
	return best
}

// NearestMonth returns the day and clock of t in the month that puts them
// nearest to ref, and whether that is within two days.
func NearestMonth(t, ref time.Time) (time.Time, bool) {
	for away := -2; away <= 2; away++ {
		if day := ref.UTC().AddDate(0, 0, away); day.Day() == t.Day() {
			return time.Unix(day.Unix()-SinceMidnight(day)+SinceMidnight(t), int64(t.Nanosecond())).UTC(), true
		}
	}
	return t, false
}
