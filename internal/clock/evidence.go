package clock

import (
	"math"

	"github.com/kubelog/kubelog/internal/stamp"
)

// evidence is what the records of a Writer, a host or the whole input say about time.
// A container's program and its host's syslog can be in different zones.
type evidence struct{ year, zone, carrierZone trail }

func (e *evidence) trails() [3]*trail { return [...]*trail{&e.year, &e.zone, &e.carrierZone} }

// scopes returns the evidence that bears on w, the most telling first.
func (c *Clock) scopes(w *Writer) [3]*evidence {
	return [...]*evidence{&w.evidence, &w.host.evidence, &c.file}
}

// A trail is the last fact of one kind, and the next ones that differ from each other.
type trail struct {
	past     fact
	ahead    [3]foreseen // in order; those that are known come first
	lastSeen int64       // the position of the last fact that was foreseen, kept or not
}

// A fact is the time of one record. It is coarse, so that the records that follow it
// closely teach nothing new, and the fast path can pass over them.
type fact struct {
	known   bool
	quarter int64 // see quarterOf
	east    int   // of a zone
}

// A foreseen is a fact of a record that is still to come.
type foreseen struct {
	fact
	position int64
	since    int64 // the position of the last record that had the fact before it
}

func (f fact) day() int64 { return floor(f.quarter, stamp.Day) }

// facts returns what t tells each of the trails of an evidence.
func (t *Times) facts() (facts [3]fact) {
	first := t.first()
	if first.Lacks&(stamp.NoYear|stamp.NoTime) != 0 {
		return facts
	}
	quarter := quarterOf(first.Unix())
	zone := func(m Moment) fact {
		if m.Lacks != 0 || m.Location() == stamp.Anywhere {
			return fact{}
		}
		_, east := m.Zone()
		return fact{known: true, quarter: quarter, east: east}
	}
	return [...]fact{{known: true, quarter: quarter}, zone(t.Own), zone(t.Carrier)}
}

// learn takes t as evidence for the records after it.
func (c *Clock) learn(w *Writer, t *Times) {
	facts := t.facts()
	if !facts[0].known {
		return
	}
	if !c.calendar.started() && t.first().Year() == c.opts.Year {
		c.turnCalendarTo(t.first().Time)
	}
	if c.opts.complete() {
		return
	}
	for _, scope := range c.scopes(w) {
		c.learnYear(&scope.year, facts[0])
		c.learnZone(&scope.zone, facts[1])
		c.learnZone(&scope.carrierZone, facts[2])
	}
}

// learnYear keeps the old fact if it is of the same day or the next: around midnight,
// programs in different zones would otherwise replace each other's all the time.
func (c *Clock) learnYear(t *trail, f fact) {
	if !t.past.known || distance(f.day(), t.past.day()) > stamp.Day {
		t.past = f
		c.version++
	}
}

func (c *Clock) learnZone(t *trail, f fact) {
	switch {
	case !f.known:
	case t.past.known && t.past.east == f.east:
		// This bears only on zones that are not steady, so the version can stay.
		t.past.quarter = max(t.past.quarter, f.quarter)
	default:
		t.past = f
		c.version++
	}
}

// next returns the first fact ahead of position.
func (t *trail) next(position int64) foreseen {
	for _, f := range &t.ahead {
		if f.known && f.position > position {
			return f
		}
	}
	return foreseen{}
}

// any reports whether the trail has a fact for the record at position.
func (t *trail) any(position int64) bool { return t.past.known || t.next(position).known }

// nextFactAt returns the position of the first fact ahead that bears on w.
func (c *Clock) nextFactAt(w *Writer, position int64) int64 {
	at := int64(math.MaxInt64)
	for _, scope := range c.scopes(w) {
		for _, t := range scope.trails() {
			if f := t.next(position); f.known {
				at = min(at, f.position)
			}
		}
	}
	return at
}
