package clock

import (
	"time"

	"github.com/kubelog/kubelog/internal/stamp"
)

// A Moment is a time and what it lacks. Without a year it is in year 0, without a
// zone in UTC, and with stamp.NoTime it means nothing.
type Moment struct {
	time.Time
	Lacks stamp.Lacks
}

// Times are the two that a record can come with: its own, and its envelope's.
type Times struct{ Own, Carrier Moment }

// first returns the one that becomes the time of the event.
func (t *Times) first() *Moment {
	if t.Own.Lacks == stamp.NoTime {
		return &t.Carrier
	}
	return &t.Own
}

// reconciled returns t with what its two times can tell each other.
func (c *Clock) reconciled(t Times) Times {
	if t.Carrier.Lacks&stamp.NoMonth != 0 {
		t.Carrier = c.withMonth(t)
	}
	t.reconcile()
	return t
}

// withMonth completes a carrier's time whose month is in an unknown language, from the
// record's own or else the latest.
func (c *Clock) withMonth(t Times) Moment {
	near := t.Own.Time
	if t.Own.Lacks == stamp.NoTime {
		if c.latest == 0 {
			return Moment{Lacks: stamp.NoTime}
		}
		near = time.Unix(c.latest, 0)
	}
	wall, ok := stamp.NearestMonth(t.Carrier.Time, near)
	if !ok {
		return Moment{Lacks: stamp.NoTime}
	}
	return Moment{wall, stamp.NoYear | stamp.NoZone}
}

// reconcile gives each time what the other has and it lacks.
func (t *Times) reconcile() {
	if t.Own.Lacks != stamp.NoTime && t.Carrier.Lacks != stamp.NoTime {
		t.Own.borrow(t.Carrier)
		t.Carrier.borrow(t.Own)
	}
}

func (m *Moment) borrow(other Moment) {
	if m.Lacks&stamp.NoYear != 0 && other.Lacks&stamp.NoYear == 0 {
		m.Time = stamp.NearestYear(m.Time, other.Time)
		m.Lacks &^= stamp.NoYear
	}
	if m.Lacks != stamp.NoZone || other.Lacks != 0 {
		return
	}
	if east, ok := stamp.OffsetBetween(m.Time, other.Time); ok {
		*m = Moment{Time: stamp.WithOffset(m.Time, east)}
	}
}
