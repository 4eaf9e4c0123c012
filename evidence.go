package kubelog

import (
	"time"

	"github.com/kubelog/kubelog/internal/stamp"
)

// evidence is what the events of a process, a host or a file say about its time.
// A container's program and its host's syslog can be in different zones.
type evidence struct {
	year, zone, carrierZone trail
	leapDay                 bool // the lookahead saw 29 February
}

// A trail is the last fact of one kind, and the next ones that differ.
type trail struct {
	past     fact
	ahead    [3]fact
	lastSeen int64 // the last line on which the lookahead saw such a fact
}

// A fact is the time of one event.
type fact struct {
	line  int64
	since int64 // for a fact ahead, the last line that had the one before it
	unix  int64
	east  int
}

func (f fact) known() bool { return f.line != 0 }

func (c *clock) scopes(s *stream) [3]*evidence { return [...]*evidence{&s.process, s.host, &c.file} }

// facts passes note each trail that p has a fact for.
func (c *clock) facts(p *pair, s *stream, line int64, note func(*trail, fact)) {
	first := p.first()
	for _, scope := range c.scopes(s) {
		if first.lacks&(stamp.NoYear|stamp.NoTime) == 0 {
			note(&scope.year, fact{line: line, unix: first.Unix()})
		}
		if f, ok := p.own.zoneFact(line); ok {
			note(&scope.zone, f)
		}
		if f, ok := p.carrier.zoneFact(line); ok {
			note(&scope.carrierZone, f)
		}
	}
}

func (m moment) zoneFact(line int64) (fact, bool) {
	if m.lacks != 0 || m.Location() == stamp.Anywhere {
		return fact{}, false
	}
	_, east := m.Zone()
	return fact{line: line, unix: m.Unix(), east: east}, true
}

// learn takes p as evidence for the events after it.
func (c *clock) learn(p *pair, s *stream, line int64) {
	if first := p.first(); first.lacks&stamp.NoYear == 0 {
		if c.version++; c.calendar.IsZero() && first.Year() == c.opts.Year {
			c.calendar = first.Time
		}
		c.facts(p, s, line, func(t *trail, f fact) { t.past = f })
	}
}

// foresee takes a record of s that is still to come as evidence for those before it.
func (c *clock) foresee(e *Event, r *record, s *stream) {
	if e.Time.IsZero() && r.lacks == stamp.NoTime {
		return
	}
	p := c.pair(e, r)
	if first := p.first(); first.lacks&stamp.NoYear != 0 {
		const leapDay = 31 + 29 // year 0 has one
		c.lastAhead, c.file.leapDay = first.Time, c.file.leapDay || first.YearDay() == leapDay
		return
	}
	c.version++
	c.facts(&p, s, r.line, (*trail).foresee)
}

func (t *trail) foresee(f fact) {
	f.since, t.lastSeen = t.lastSeen, f.line
	for i := range t.ahead {
		if t.ahead[i].known() {
			continue
		}
		if i == 0 || f.east != t.ahead[i-1].east || distance(f.unix, t.ahead[i-1].unix) > 30*stamp.Day {
			t.ahead[i] = f
		}
		return
	}
}

// next returns the first fact ahead of line.
func (t *trail) next(line int64) fact {
	for t.ahead[0].known() && t.ahead[0].line <= line {
		copy(t.ahead[:], t.ahead[1:])
		t.ahead[len(t.ahead)-1] = fact{}
	}
	return t.ahead[0]
}

func distance(a, b int64) int64 { return max(a-b, b-a) }

// findYear gives m a year, and reports whether that is more than an assumption.
func (c *clock) findYear(m *moment, s *stream, line int64) bool {
	m.lacks &^= stamp.NoYear
	if c.opts.Year != 0 {
		m.Time = c.turnCalendar(m.Time)
		return true
	}
	for _, scope := range c.scopes(s) {
		if t, ok := scope.year.nearest(m.Time, line); ok {
			// The record is evidence too, which carries the year through a long log.
			m.Time, s.process.year.past = t, fact{line: line, unix: t.Unix()}
			return true
		}
	}
	m.Time = c.turnCalendar(m.Time)
	return false
}

// nearest returns wall in the year that puts it nearest to the trail's last or
// next fact.
func (t *trail) nearest(wall time.Time, line int64) (best time.Time, ok bool) {
	var gap int64
	for _, f := range [...]fact{t.past, t.next(line)} {
		if !f.known() {
			continue
		}
		moved := stamp.NearestYear(wall, time.Unix(f.unix, 0).UTC())
		if d := distance(moved.Unix(), f.unix); !ok || d < gap {
			best, gap, ok = moved, d, true
		}
	}
	return best, ok
}

// turnCalendar gives wall the year of the last time that it was called with,
// unless New Year lies between the two. Logs run forward, so a long way back is
// the next year; only a short way back over New Year is the year before.
func (c *clock) turnCalendar(wall time.Time) time.Time {
	var year int
	if c.calendar.IsZero() {
		year = c.firstYear(wall)
	} else if year = c.calendar.Year(); wall.YearDay() < c.calendar.YearDay()-183 {
		year++
	} else if wall.YearDay() > c.calendar.YearDay()+334 {
		year--
	}
	t, ok := stamp.InYear(wall, year)
	if ok {
		c.calendar = t
		return t
	}
	t, _ = stamp.InYear(wall, stamp.LatestLeapYear(year)) // 29 February
	if c.opts.Year == 0 {
		c.calendar = t // the assumption was wrong, also for what follows
	}
	return t
}

// firstYear returns the Options' year, or else the latest in which neither wall
// nor the records that the lookahead saw after it are in the future.
func (c *clock) firstYear(wall time.Time) int {
	if c.opts.Year != 0 {
		return c.opts.Year
	}
	now := c.journalEnd
	if now.IsZero() {
		now = c.opts.Now()
	}
	now = now.UTC().Add(14 * time.Hour) // the wall clock of the zone that is furthest ahead
	if !c.lastAhead.IsZero() {
		if after := stamp.NearestYear(c.lastAhead, wall.AddDate(4, 0, 0)).Sub(wall.AddDate(4, 0, 0)); after > 0 {
			now = now.Add(-after)
		}
	}
	year := now.Year()
	if t, ok := stamp.InYear(wall, year); ok && t.After(now) {
		year--
	}
	if !c.file.leapDay {
		return year
	}
	if wall.Month() > time.August { // the leap day comes after New Year
		return stamp.LatestLeapYear(year+1) - 1
	}
	return stamp.LatestLeapYear(year)
}

// findZone gives m, one of p's times, a zone. It reports whether that is more
// than an assumption, and whether the zone is steady: not about to change.
func (c *clock) findZone(p *pair, m *moment, s *stream, line int64) (found, steady bool) {
	if m.lacks = 0; c.opts.Location != nil {
		m.Time, steady = inLocation(m.Time, c.opts.Location, s.last)
		return true, steady
	}
	east, found, steady := c.offset(p, m, s, line)
	m.Time = stamp.WithOffset(m.Time, east)
	return found, steady
}

func (c *clock) offset(p *pair, m *moment, s *stream, line int64) (east int, found, steady bool) {
	own := m == &p.own
	sameClock := distance(m.Unix(), p.carrier.Unix()) <= transit
	for i, scope := range c.scopes(s) {
		// Another process may be in another zone, and another logger in this one
		// may always write UTC. Then the way through the carrier's zone is safer.
		if own && p.carrier.lacks == stamp.NoZone && (i > 0 || sameClock || !scope.zone.any(line)) && scope.carrierZone.any(line) {
			east, steady = scope.carrierZone.offset(p.carrier.Unix(), line, s.last)
			if east, found = stamp.OffsetBetween(m.Time, stamp.WithOffset(p.carrier.Time, east)); found {
				return east, true, steady
			}
		}
		trails := [...]*trail{&scope.carrierZone, &scope.zone}
		if own {
			trails[0], trails[1] = trails[1], trails[0]
		}
		for _, t := range trails {
			if t.any(line) {
				east, steady = t.offset(m.Unix(), line, s.last)
				return east, true, steady
			}
		}
	}
	return 0, false, true
}

func (t *trail) any(line int64) bool { return t.past.known() || t.next(line).known() }

// offset returns the zone of a wall clock. Between two facts that disagree, it is
// the one that fits the record in most snugly after the last, which was at last.
func (t *trail) offset(wall, line, last int64) (east int, steady bool) {
	before, after := t.past, t.next(line)
	switch {
	case !before.known():
		return after.east, true
	case !after.known() || after.east == before.east:
		return before.east, true
	case line <= after.since:
		return before.east, false
	}
	last = max(last, before.unix)
	misfit := func(east int) int64 {
		unix := wall - int64(east)
		gap := min(distance(unix, last), distance(unix, after.unix))
		if unix < last-transit || unix > after.unix+transit {
			gap += 366 * stamp.Day
		}
		return gap
	}
	if misfit(after.east) < misfit(before.east) {
		return after.east, false
	}
	return before.east, false
}

// inLocation returns the instant at which clocks in loc showed wall. In the hour
// that they show twice, that is the first which does not come before last.
func inLocation(wall time.Time, loc *time.Location, last int64) (t time.Time, steady bool) {
	offsetAt := func(t time.Time) int {
		_, east := t.In(loc).Zone()
		return east
	}
	before, after := offsetAt(wall.Add(-48*time.Hour)), offsetAt(wall.Add(48*time.Hour))
	t = stamp.WithOffset(wall, before)
	if later := stamp.WithOffset(wall, after); offsetAt(later) == after && (offsetAt(t) != before || t.Unix() < last-transit) {
		t = later
	}
	return t.In(loc), before == after
}
