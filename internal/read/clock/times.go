package clock

import (
	"time"

	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// A Moment is a time and what it lacks. Without a year it is in year 0, without a
// zone in UTC, and with stamp.NoTime it means nothing.
type Moment struct {
	time.Time
	Lacks stamp.Lacks
}

// Times are the two that a record can come with: its own, and its envelope's.
type Times struct{ Own, Envelope Moment }

// first returns the one that becomes the time of the event.
func (t *Times) first() *Moment {
	if t.Own.Lacks == stamp.NoTime {
		return &t.Envelope
	}
	return &t.Own
}

// withMonth returns the envelope's time. If its month is in an unknown language, that comes
// from the record's own time or else the latest.
func (c *Clock) withMonth(t Times) Moment {
	if t.Envelope.Lacks&stamp.NoMonth == 0 {
		return t.Envelope
	}
	near := t.Own.Time
	if t.Own.Lacks == stamp.NoTime {
		if c.latest == 0 {
			return Moment{Lacks: stamp.NoTime}
		}
		near = time.Unix(c.latest, 0)
	}
	wall, ok := stamp.NearestMonth(t.Envelope.Time, near)
	if !ok {
		return Moment{Lacks: stamp.NoTime}
	}
	return Moment{wall, stamp.NoYear | stamp.NoZone}
}

// shareYear gives a time that lacks a year the one that puts it nearest to the other.
func (t *Times) shareYear() {
	if t.Own.Lacks != stamp.NoTime && t.Envelope.Lacks != stamp.NoTime {
		t.Own.takeYear(t.Envelope)
		t.Envelope.takeYear(t.Own)
	}
}

func (m *Moment) takeYear(other Moment) {
	if m.Lacks&stamp.NoYear != 0 && other.Lacks&stamp.NoYear == 0 {
		m.Time = stamp.NearestYear(m.Time, other.Time)
		m.Lacks &^= stamp.NoYear
	}
}

// takeZone gives a time that lacks only a zone the one in which it agrees with the other.
func (m *Moment) takeZone(other Moment) {
	if m.Lacks != stamp.NoZone || other.Lacks != 0 {
		return
	}
	if east, ok := stamp.OffsetBetween(m.Time, other.Time); ok {
		*m = Moment{Time: stamp.WithOffset(m.Time, east)}
	}
}

// reconciled returns t with what its two times can tell each other. That includes the zone only
// if their gap is taken for one.
func (t Times) reconciled(gapIsZone bool) Times {
	t.shareYear()
	if gapIsZone {
		t.Own.takeZone(t.Envelope)
		t.Envelope.takeZone(t.Own)
	}
	return t
}
