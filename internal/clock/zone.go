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

// findZone finds the zone of the first of times, which has its year and could not take a zone
// from the other.
func (c *Clock) findZone(w *Writer, times *Times, gap gapVerdict, position int64) zoned {
	wall := times.first().Time
	if c.opts.Location != nil {
		return inLocation(wall, c.opts.Location, w.last)
	}
	zone := c.zoneByEvidence(w, times, times.first(), gap, position)
	if times.Own.Lacks == stamp.NoTime || times.Carrier.Lacks != 0 {
		return c.orAssumed(zone, wall, w)
	}

	// The envelope has an instant, which does not prove a zone but can speak against one.
	arrival := times.Carrier.Time
	east, fits := stamp.OffsetBetween(wall, arrival)
	if fits && gap == gapPlausible && !zone.found {
		return zoned{instant: stamp.WithOffset(wall, east)}
	}
	zone = c.orAssumed(zone, wall, w)
	if !isOnTime(zone.instant, arrival) && (fits || zone.instant.After(arrival)) {
		zone.found = false
	}
	return zone
}

func isOnTime(written, arrival time.Time) bool {
	return distance(written.Unix(), arrival.Unix()) <= stamp.Transit
}

// orAssumed returns zone, or if that has no instant, wall in the zone that is assumed.
func (c *Clock) orAssumed(zone zoned, wall time.Time, w *Writer) zoned {
	switch {
	case !zone.instant.IsZero():
		return zone
	case c.opts.AssumedLocation == nil:
		return zoned{instant: stamp.WithOffset(wall, 0), steady: zone.steady}
	}
	assumed := inLocation(wall, c.opts.AssumedLocation, w.last)
	return zoned{instant: assumed.instant, steady: zone.steady && assumed.steady}
}

// findCarrierZone returns the instant of an envelope that lacks a zone, around a record that
// has one.
func (c *Clock) findCarrierZone(w *Writer, times *Times, gap gapVerdict, position int64) time.Time {
	wall := times.Carrier.Time
	if c.opts.Location != nil {
		return inLocation(wall, c.opts.Location, w.last).instant
	}
	if east, fits := stamp.OffsetBetween(wall, times.Own.Time); fits && gap == gapPlausible {
		return stamp.WithOffset(wall, east)
	}
	if zone := c.zoneByEvidence(w, times, &times.Carrier, gap, position); zone.found {
		return zone.instant
	}
	_, east := times.Own.Zone()
	return stamp.WithOffset(wall, east)
}

// zoneByEvidence finds the zone of m, which is one of times, from other records. If they tell
// nothing, the result has no instant.
func (c *Clock) zoneByEvidence(w *Writer, times *Times, m *Moment, gap gapVerdict, position int64) zoned {
	own := m == &times.Own
	viaCarrier := own && times.Carrier.Lacks == stamp.NoZone && gap >= gapPlausible
	sameClock := isOnTime(m.Time, times.Carrier.Time)
	steady := true // a way that fails now may not, once the carrier's zone has changed
	for i, scope := range c.scopes(w) {
		if i > 0 && w.name.Program == envelope.MinikubeClient {
			break
		}
		// Another program may be in another zone, and another logger in this one may
		// always write UTC. Then the way through the carrier's zone is safer.
		doubtful := i > 0 || sameClock || !scope.zone.any(position)
		if viaCarrier && doubtful && scope.carrierZone.any(position) {
			received := scope.carrierZone.zone(times.Carrier.Time, position, w.last)
			steady = steady && received.steady
			if east, ok := stamp.OffsetBetween(m.Time, received.instant); ok {
				return zoned{stamp.WithOffset(m.Time, east), gap > gapPlausible || sameClock, steady}
			}
		}
		trails := [...]*trail{&scope.carrierZone, &scope.zone}
		if own {
			trails[0], trails[1] = trails[1], trails[0]
		}
		for _, t := range trails {
			if t.any(position) {
				zone := t.zone(m.Time, position, w.last)
				zone.steady = zone.steady && steady
				zone.found = !own || t == &scope.zone // many envelopes are in UTC wherever the program is
				return zone
			}
		}
	}
	return zoned{steady: steady}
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
		if unix < from-stamp.Transit || unix > to+stamp.Transit {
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
	if offsetAt(later) == after && (offsetAt(t) != before || t.Unix() < last-stamp.Transit) {
		t = later
	}
	return zoned{t.In(loc), true, before == after}
}
