package clock

import (
	"time"

	"github.com/kubelog/kubelog/internal/envelope"
	"github.com/kubelog/kubelog/internal/stamp"
)

// A zoned is a wall clock that has got a zone.
type zoned struct {
	instant time.Time
	found   bool // the zone is more than an assumption
	steady  bool // and it is not about to change
}

// findZone finds the zone of m, which is one of times and has its year.
func (c *Clock) findZone(w *Writer, times *Times, m *Moment, position int64) zoned {
	if c.opts.Location != nil {
		return inLocation(m.Time, c.opts.Location, w.last)
	}
	own := m == &times.Own
	sameClock := distance(m.Unix(), times.Carrier.Unix()) <= transit
	steady := true // a way that fails now may not, once the carrier's zone has changed
	for i, scope := range c.scopes(w) {
		if i > 0 && w.name.Program == envelope.MinikubeClient {
			break
		}
		// Another program may be in another zone, and another logger in this one may
		// always write UTC. Then the way through the carrier's zone is safer.
		doubtful := i > 0 || sameClock || !scope.zone.any(position)
		if own && doubtful && times.Carrier.Lacks == stamp.NoZone && scope.carrierZone.any(position) {
			received := scope.carrierZone.zone(times.Carrier.Time, position, w.last)
			steady = steady && received.steady
			if east, ok := stamp.OffsetBetween(m.Time, received.instant); ok {
				return zoned{stamp.WithOffset(m.Time, east), true, steady}
			}
		}
		trails := [...]*trail{&scope.carrierZone, &scope.zone}
		if own {
			trails[0], trails[1] = trails[1], trails[0]
		}
		for _, t := range trails {
			if t.any(position) {
				found := t.zone(m.Time, position, w.last)
				found.steady = found.steady && steady
				return found
			}
		}
	}
	return zoned{instant: stamp.WithOffset(m.Time, 0), steady: steady}
}

// zone finds the zone of a wall clock. Between two facts that disagree, it is the one
// that fits the record in most snugly after its Writer's last.
func (t *trail) zone(wall time.Time, position, last int64) zoned {
	in := func(f fact, steady bool) zoned { return zoned{stamp.WithOffset(wall, f.east), true, steady} }
	before, after := t.past, t.next(position)
	switch {
	case !before.known:
		return in(after.fact, true)
	case !after.known || after.east == before.east:
		return in(before, true)
	case position <= after.since:
		return in(before, false)
	}
	from, to := max(last, before.quarter), after.quarter+stamp.Quarter
	misfit := func(f fact) int64 {
		unix := wall.Unix() - int64(f.east)
		gap := min(distance(unix, from), distance(unix, after.quarter+stamp.Quarter/2))
		if unix < from-transit || unix > to+transit {
			gap += 366 * stamp.Day
		}
		return gap
	}
	if misfit(after.fact) < misfit(before) {
		return in(after.fact, false)
	}
	return in(before, false)
}

// inLocation finds the instant at which clocks in loc showed wall. In the hour that they
// show twice, that is the first which does not come before last.
func inLocation(wall time.Time, loc *time.Location, last int64) zoned {
	offsetAt := func(t time.Time) int {
		_, east := t.In(loc).Zone()
		return east
	}
	before, after := offsetAt(wall.Add(-48*time.Hour)), offsetAt(wall.Add(48*time.Hour))
	t, later := stamp.WithOffset(wall, before), stamp.WithOffset(wall, after)
	if offsetAt(later) == after && (offsetAt(t) != before || t.Unix() < last-transit) {
		t = later
	}
	return zoned{t.In(loc), true, before == after}
}
