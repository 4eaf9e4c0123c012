package kubelog

import (
	"math"
	"time"

	"github.com/kubelog/kubelog/internal/stamp"
)

// A clock gives times the year and the zone that they lack. docs/time.md has the
// rules, of which the first that applies wins: the record's own, its envelope's,
// the Options, the evidence of other events, and last an assumption.
type clock struct {
	opts    *Options
	file    evidence
	version uint64 // counts the changes to all evidence

	calendar   time.Time // the last time that got its year from the Options or by assumption
	latest     time.Time // the last time that was settled
	lastAhead  time.Time // the last time without a year that the lookahead saw
	journalEnd time.Time
}

// A streamClock is what the clock knows of one stream.
type streamClock struct {
	shifts  [4]shift // by the Assumed flags that Decode set
	process evidence
	host    *evidence
	last    int64 // the Unix time of the last record that was settled
	scouted bool
}

// A shift is how the last record was settled. That holds for its neighbours too,
// which spares them the rules.
type shift struct {
	wall    int64 // of that record, as Decode gave it, in seconds
	from    int64 // it holds for wall clocks from this on,
	span    uint64
	until   uint64      // up to this version of the evidence,
	lacks   stamp.Lacks // and in this kind of envelope
	assumed Assumed

	by, carrierBy     int64
	zone, carrierZone *time.Location
}

const (
	// nearby is how far a shift reaches, in seconds, if evidence may change it.
	nearby = 10 * 60
	// transit is how long a record may take to reach its carrier, in seconds.
	transit = 2 * 60
)

// holds reports whether s applies to a record with this wall clock and kind of envelope.
func (s *shift) holds(wall int64, lacks stamp.Lacks, version uint64) bool {
	return uint64(wall-s.from) < s.span && version <= s.until && lacks == s.lacks
}

// receive sets e.Received, unless that would be too far from the record's own time.
func (s *shift) receive(e *Event, r *record, wall int64) bool {
	received := r.received.Unix() + s.carrierBy
	if uint64(received-(wall+s.by)+transit) > 2*transit {
		return false
	}
	e.Received = time.Unix(received, int64(r.received.Nanosecond())).In(s.carrierZone)
	return true
}

// settle sets e's Time, Received and Assumed by the rules.
func (c *clock) settle(e *Event, r *record) {
	p, s := c.pair(e, r), r.stream
	first := p.first()
	if first.lacks&stamp.NoTime != 0 {
		return
	}
	c.learn(&p, s, r.line)
	guided := first.lacks != 0

	var assumed Assumed
	if first.lacks&stamp.NoYear != 0 {
		if !c.findYear(first, s, r.line) {
			assumed |= AssumedYear
		}
		p.reconcile()
	}
	steady := true
	if first.lacks&stamp.NoZone != 0 {
		var found bool
		if found, steady = c.findZone(&p, first, s, r.line); !found {
			assumed |= AssumedZone
		}
		p.reconcile()
	}
	if p.carrier.lacks == stamp.NoZone { // too far from the record to tell
		if found, _ := c.findZone(&p, &p.carrier, s, r.line); !found {
			_, east := first.Zone()
			p.carrier.Time = stamp.WithOffset(p.carrier.Time, east)
		}
	}

	if first == &p.own {
		c.remember(e, r, &p, assumed, guided, steady)
	}
	e.Time, e.Received, e.Assumed = first.Time, time.Time{}, assumed
	if p.carrier.lacks == 0 {
		e.Received = p.carrier.Time
	}
	s.last, c.latest = e.Time.Unix(), e.Time
}

// remember makes a shift of how p was settled. e is still as Decode left it.
func (c *clock) remember(e *Event, r *record, p *pair, assumed Assumed, guided, steady bool) {
	wall := e.Time.Unix()
	s := &r.stream.shifts[e.Assumed&3]
	*s = shift{
		wall: wall, until: math.MaxUint64, lacks: r.lacks, assumed: assumed,
		by: p.own.Unix() - wall, zone: p.own.Location(),
		carrierBy: p.carrier.Unix() - r.received.Unix(), carrierZone: p.carrier.Location(),
	}
	apart := p.carrier.Unix() - p.own.Unix()
	if !steady || r.lacks != stamp.NoTime && (p.carrier.lacks != 0 || max(apart, -apart) > transit) {
		return
	}
	from, to := wall-nearby, wall+nearby
	if c.opts.Year != 0 && c.opts.Location != nil {
		from, to = wall-366*stamp.Day, wall+366*stamp.Day
	} else if guided {
		s.until = c.version
	}
	if e.Assumed != 0 {
		midnight := wall - stamp.SinceMidnight(e.Time)
		from, to = max(from, midnight), min(to, midnight+stamp.Day)
	}
	s.from, s.span = from, uint64(to-from)
}

// wantsEvidence reports whether to look ahead before e is settled: when its
// stream first needs a year or a zone, and when its clock jumps, as one does for
// daylight saving.
func (c *clock) wantsEvidence(e *Event, r *record) bool {
	p, s := c.pair(e, r), r.stream
	first := p.first()
	needsYear := first.lacks&stamp.NoYear != 0 && c.opts.Year == 0
	needsZone := first.lacks&stamp.NoZone != 0 && c.opts.Location == nil
	if !needsYear && !needsZone {
		return false
	}
	if last := s.shifts[e.Assumed&3].wall; first == &p.own && last != 0 {
		if jump := e.Time.Unix() - last; jump < -40*60 || jump > 55*60 {
			return true
		}
	}
	wants := !s.scouted && (needsYear && !s.process.year.past.known() || needsZone && !s.process.zone.past.known())
	s.scouted = s.scouted || wants
	return wants
}

// A moment is a time and what it still lacks.
type moment struct {
	time.Time
	lacks stamp.Lacks
}

// A pair is the two times that a record can come with.
type pair struct{ own, carrier moment }

// pair returns e's times, with what they can tell each other.
func (c *clock) pair(e *Event, r *record) pair {
	p := pair{moment{e.Time, stamp.Lacks(e.Assumed & 3)}, moment{r.received, r.lacks}}
	if e.Time.IsZero() {
		p.own = moment{c.latest, stamp.NoTime}
	}
	if p.carrier.lacks&stamp.NoMonth != 0 {
		t, ok := stamp.NearestMonth(p.carrier.Time, p.own.Time)
		if p.carrier = (moment{t, stamp.NoYear | stamp.NoZone}); !ok || p.own.IsZero() {
			p.carrier.lacks = stamp.NoTime
		}
	}
	p.reconcile()
	return p
}

// first returns the time that becomes Event.Time.
func (p *pair) first() *moment {
	if p.own.lacks == stamp.NoTime {
		return &p.carrier
	}
	return &p.own
}

// reconcile gives each time what the other has and it lacks.
func (p *pair) reconcile() {
	if (p.own.lacks|p.carrier.lacks)&stamp.NoTime == 0 {
		p.own.borrow(p.carrier)
		p.carrier.borrow(p.own)
	}
}

func (m *moment) borrow(other moment) {
	if m.lacks&^other.lacks&stamp.NoYear != 0 {
		m.Time, m.lacks = stamp.NearestYear(m.Time, other.Time), m.lacks&^stamp.NoYear
	}
	if m.lacks == stamp.NoZone && other.lacks == 0 {
		if east, ok := stamp.OffsetBetween(m.Time, other.Time); ok {
			*m = moment{stamp.WithOffset(m.Time, east), 0}
		}
	}
}
