package clock

import (
	"cmp"
	"math"
	"time"

	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// evidence is what the records of a Writer, a host or the whole input say about time.
// A container's program and its host's syslog can be in different zones.
type evidence struct{ year, zone, envelopeZone factHistory }

func (e *evidence) histories() [3]*factHistory {
	return [...]*factHistory{&e.year, &e.zone, &e.envelopeZone}
}

// noEvidence is never written to.
var noEvidence evidence

// scopes returns the evidence that bears on w, the most telling first. It is only to be read.
func (c *Clock) scopes(w *Writer) [3]*evidence {
	return [...]*evidence{cmp.Or(w.evidence, &noEvidence), cmp.Or(w.host.evidence, &noEvidence), &c.file}
}

// scopesToTeach is scopes for writing.
func (c *Clock) scopesToTeach(w *Writer) [3]*evidence {
	return [...]*evidence{made(&w.evidence), made(&w.host.evidence), &c.file}
}

// A factHistory is the last fact of one kind, and the next ones that differ from each other.
type factHistory struct {
	past     fact
	ahead    [3]foreseen // in order; those that are known come first
	lastSeen int64       // the position of the last fact that was foreseen, kept or not
}

// A fact is the time of one record. It is coarse, so that the records that follow it
// closely teach nothing new, and the fast path can pass over them.
type fact struct {
	quarter int64 // see quarterOf
	east    int32 // of a zone
	guessed bool  // that zone rests on a gap which may be a delay, or that year on a long step back
	known   bool
}

// A foreseen is a fact of a record that is still to come.
type foreseen struct {
	fact
	position int64
	since    int64 // the position of the last record that had the fact before it
}

func (f fact) day() int64 { return stamp.Floor(f.quarter, stamp.Day) }

// facts returns what the times of a record, as they are written, tell each of the histories of an
// evidence. checked says whether the records after it have had a say in the verdict.
func (t Times) facts(verdict gapVerdict, checked bool) (facts [3]fact) {
	ownNeedsGap, envelopeNeedsGap := t.Own.Lacks&stamp.NoZone != 0, t.Envelope.Lacks&stamp.NoZone != 0
	sure := verdict.trusted && (checked || verdict.isFinal())
	// A program's zone is worth guessing only if it has lasted. A host's has nothing else to go by.
	t = t.reconciled(sure || verdict.lasting || (verdict.likely && !ownNeedsGap))
	if t.first().Lacks&(stamp.NoYear|stamp.NoTime) != 0 {
		return facts
	}
	quarter := quarterOf(t.first().Unix())
	zone := func(m Moment, needsGap bool) fact {
		if m.Lacks != 0 || m.Location() == stamp.Anywhere {
			return fact{}
		}
		_, east := m.Zone()
		return fact{known: true, quarter: quarter, east: int32(east), guessed: needsGap && !sure}
	}
	own, envelope := zone(t.Own, ownNeedsGap), zone(t.Envelope, envelopeNeedsGap)
	if t.Envelope.Lacks == stamp.NoZone && !verdict.fits { // the program's zone is then only a guess at the host's
		envelope = own
		envelope.guessed = envelope.known
	}
	return [...]fact{{known: true, quarter: quarter}, own, envelope}
}

// learn takes the facts of a record that was written at about that time as evidence for the
// records after it.
func (c *Clock) learn(w *Writer, facts [3]fact, written time.Time) {
	if !facts[0].known {
		return
	}
	if !c.calendar.started() && written.Year() == c.opts.Year {
		c.turnCalendarTo(written)
	}
	if c.opts.complete() {
		return
	}
	for _, scope := range c.scopesToTeach(w) {
		c.learnYear(&scope.year, facts[0])
		c.learnZone(&scope.zone, facts[1])
		c.learnZone(&scope.envelopeZone, facts[2])
	}
}

// learnYear keeps the old fact if it is of the same day or the next: around midnight,
// programs in different zones would otherwise replace each other's all the time.
func (c *Clock) learnYear(t *factHistory, f fact) {
	if !t.past.known || t.past.guessed != f.guessed || distance(f.day(), t.past.day()) > stamp.Day {
		t.past = f
		c.version++
	}
}

func (c *Clock) learnZone(t *factHistory, f fact) {
	switch {
	case !f.known:
	case f.guessed && t.past.known && !t.past.guessed: // a guess replaces no fact
	case t.past.known && t.past.east == f.east && t.past.guessed == f.guessed:
		// This bears only on zones that are not steady, so the version can stay.
		t.past.quarter = max(t.past.quarter, f.quarter)
	default:
		t.past = f
		c.version++
	}
}

// next returns the first fact ahead of position.
func (t *factHistory) next(position int64) foreseen {
	for i := 0; i < len(t.ahead) && t.ahead[i].known; i++ {
		if t.ahead[i].position > position {
			return t.ahead[i]
		}
	}
	return foreseen{}
}

// any reports whether t has a fact for the record at position.
func (t *factHistory) any(position int64) bool { return t.past.known || t.next(position).known }

// nextFactAt returns the position of the first fact ahead that bears on w.
func (c *Clock) nextFactAt(w *Writer, position int64) int64 {
	at := int64(math.MaxInt64)
	for _, scope := range c.scopes(w) {
		for _, t := range scope.histories() {
			if f := t.next(position); f.known {
				at = min(at, f.position)
			}
		}
	}
	return at
}
