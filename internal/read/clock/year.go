package clock

import (
	"time"

	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// findYear gives m a year, and reports whether that is more than an assumption.
func (c *Clock) findYear(w *Writer, m *Moment, position int64) (found bool) {
	m.Lacks &^= stamp.NoYear
	if c.opts.Year != 0 {
		m.Time = c.byCalendar(m.Time)
		return !c.calendar.doubtful && !c.precedesGivenYear(m.Year())
	}
	for _, scope := range c.scopes(w) {
		if !scope.year.any(position) {
			continue
		}
		m.Time, found = scope.year.nearest(m.Time, position, directionOf(c.newestFirst))
		// The record is evidence too, which carries the year through a long log.
		c.learnYear(&made(&w.evidence).year, fact{known: true, quarter: quarterOf(m.Unix()), guessed: !found})
		return found
	}
	m.Time = c.byCalendar(m.Time)
	return false
}

// precedesGivenYear reports whether a record of that year would come before the first, as the
// log runs. The Options then do not vouch for it.
func (c *Clock) precedesGivenYear(year int) bool {
	if c.newestFirst {
		return c.opts.Year != 0 && year > c.opts.Year
	}
	return year < c.opts.Year
}

// usualDisorder is how many days a record may be out of order without a doubt of its year.
const usualDisorder = 32

// directionOf returns 1 if times rise from record to record, and -1 if they fall.
func directionOf(newestFirst bool) int {
	if newestFirst {
		return -1
	}
	return 1
}

// nearest returns wall in the year that puts it nearest to t's last or next fact. That is only a guess if it has
// the log run backwards by months: the log may as well have been silent for the rest of the year.
func (t *factHistory) nearest(wall time.Time, position int64, direction int) (best time.Time, sure bool) {
	shortest := int64(-1)
	for i, f := range [...]fact{t.past, t.next(position).fact} {
		if !f.known {
			continue
		}
		moved := stamp.NearestYear(wall, time.Unix(f.quarter, 0).UTC())
		step := (quarterOf(moved.Unix()) - f.quarter) * int64(direction)
		if isNext := i == 1; isNext {
			step = -step
		}
		if gap := distance(step, 0); shortest < 0 || gap < shortest {
			best, shortest = moved, gap
			sure = !f.guessed && step > -usualDisorder*stamp.Day
		}
	}
	return best, sure
}

// A calendar carries a given or an assumed year from one record to the next.
type calendar struct {
	year, day int // of a recent record; day counts from 1 through the year
	// doubtful is set for good once January was followed by December of the same year. That may as
	// well have been an older file appended to a newer.
	doubtful bool

	// What bounds the assumed year before the calendar has started. Times are in Unix
	// seconds, and 0 if unknown.
	end       int64 // no record is later
	lastAhead int64 // the wall clock, in year 0, of the last record that was foreseen
	leapDay   bool  // one of those was on 29 February
}

func (c *calendar) started() bool { return c.day != 0 }

// foresee notes the wall clock of a later record that has no year.
func (c *calendar) foresee(wall time.Time) {
	const leapDay = 31 + 29 // year 0 has one
	if !c.started() {
		c.lastAhead = wall.Unix()
		c.leapDay = c.leapDay || wall.YearDay() == leapDay
	}
}

// byCalendar gives wall the calendar's year, unless New Year lies between the two. Logs
// run forward, so a long way back is the next year; only a short way back over New Year
// is the year before. In a log that is newest first, it is the other way round.
func (c *Clock) byCalendar(wall time.Time) time.Time {
	direction := directionOf(c.newestFirst)
	year := c.calendar.year
	disorder := usualDisorder
	if c.precedesGivenYear(year - direction) {
		disorder = 3 // enough for the lines around midnight, in any zone
	}
	switch days := (wall.YearDay() - c.calendar.day) * direction; {
	case !c.calendar.started():
		year = c.firstYear(wall)
	case days < -366/2:
		year += direction
	case days > 366-disorder:
		year -= direction
	case days > 366-usualDisorder:
		c.calendar.doubtful = true
	}
	t, exists := stamp.InYear(wall, year)
	if !exists { // 29 February
		t, _ = stamp.InYear(wall, stamp.LatestLeapYear(year))
	}
	// An assumed year that lacks the day was wrong, also for what follows.
	if exists || c.opts.firstYear() == 0 {
		c.turnCalendarTo(t)
	}
	return t
}

// turnCalendarTo leaves the calendar on a neighbouring day, for the reason that
// learnYear gives.
func (c *Clock) turnCalendarTo(t time.Time) {
	year, day := t.Year(), t.YearDay()
	if c.calendar.started() && year == c.calendar.year && distance(int64(day), int64(c.calendar.day)) <= 1 {
		return
	}
	c.calendar = calendar{year: year, day: day, doubtful: c.calendar.doubtful}
	c.version++
}

// firstYear returns the Options' year, or else the latest in which neither wall nor the
// records that were foreseen after it are in the future.
func (c *Clock) firstYear(wall time.Time) int {
	if year := c.opts.firstYear(); year != 0 {
		return year
	}
	now := time.Unix(c.calendar.end, 0)
	if c.calendar.end == 0 {
		now = c.opts.Now()
	}
	now = now.UTC().Add(14 * time.Hour) // the wall clock of the zone that is furthest ahead
	if c.calendar.lastAhead != 0 {
		first := wall.AddDate(4, 0, 0) // a leap year too, but one with years on both sides
		last := stamp.NearestYear(time.Unix(c.calendar.lastAhead, 0).UTC(), first)
		now = now.Add(-max(last.Sub(first), 0))
	}
	year := now.Year()
	if t, ok := stamp.InYear(wall, year); ok && t.After(now) {
		year--
	}
	switch {
	case !c.calendar.leapDay:
		return year
	case wall.Month() > time.August: // the leap day comes after New Year
		return stamp.LatestLeapYear(year+1) - 1
	default:
		return stamp.LatestLeapYear(year)
	}
}
