package clock

import "github.com/kubelog/kubelog/internal/stamp"

// The thresholds of a gapHistory, in seconds.
const (
	// jitter is how much the gap varies behind a runtime or a journal, whose times may be
	// cut to whole seconds.
	jitter = 2
	// proofTime is how long both clocks must keep pace for their gap to count as steady.
	proofTime = 60
	// exactProofTime is enough if each gap has been exact, as a backlog would have left that range.
	exactProofTime = 2*jitter + 1
	// daylightSaving is the most that clocks are moved at once.
	daylightSaving = 3600
)

// A gap is how far a record's own clock is ahead of its envelope's, as both are written. It
// is the difference between their zones, less the delay of the envelope. Since either time
// may lack a year, only the times of day are compared.
type gap struct {
	at      int64 // the record's own time of day, in seconds
	seconds int64
	// quarters is seconds, rounded to what the difference of two zones can be.
	quarters int64
	// sameWall reports whether both clocks show about the same hour and minute.
	sameWall bool
}

// gapOf reports false unless one of the times could take its zone from the other.
func gapOf(t *Times) (g gap, ok bool) {
	if t.Own.Lacks == stamp.NoTime || t.Carrier.Lacks == stamp.NoTime || (t.Own.Lacks|t.Carrier.Lacks)&stamp.NoZone == 0 {
		return g, false
	}
	_, ownEast := t.Own.Zone()
	_, carrierEast := t.Carrier.Zone()
	g.at = withinHalfADay(t.Own.Unix())
	g.seconds = withinHalfADay(t.Own.Unix() - t.Carrier.Unix())
	g.quarters = withinHalfADay(stamp.NearestQuarter(g.seconds))
	g.sameWall = withinHalfADay(g.quarters+int64(ownEast-carrierEast)) == 0
	return g, true
}

// withinHalfADay takes whole days off seconds.
func withinHalfADay(seconds int64) int64 { return seconds - floor(seconds+stamp.Day/2, stamp.Day) }

// apart returns the distance between two times of day, or between two gaps.
func apart(a, b int64) int64 { return distance(withinHalfADay(a-b), 0) }

// fitsAZone reports whether g is a difference of zones plus a usual delay.
func (g gap) fitsAZone() bool { return apart(g.seconds, g.quarters) <= stamp.Transit }

// isExact reports whether g is a difference of zones with no delay to speak of.
func (g gap) isExact() bool { return apart(g.seconds, g.quarters) <= jitter }

// A gapHistory tells a zone from a delay, for one clock of one Writer. A zone gives a gap that
// stays the same. A delay does not: when a shipper works off a backlog, the gap passes through
// the offsets of many zones.
//
// It is shown each record once, as soon as that is foreseen or else when it is settled, so it
// may know more than the records so far have shown. A run is the records whose gaps fit
// one zone, up to the first that fits another.
type gapHistory struct {
	unseen int64 // the records before this position have been foreseen

	run run

	// irregular is set for good by any sign of a delay. Until then, each gap that fits a zone is
	// taken for one, and afterwards only a gap that has proved steady.
	irregular bool
	// steady is the last gap that has proved so, and earlier the one before it.
	steady, earlier provenGap
}

type run struct {
	begun  bool
	start  int64 // the position of its first record
	anchor gap   // of the record from which its steadiness is measured
	exact  bool  // every gap in it is
	first  bool  // it began with the Writer's first record, and has not drifted
}

// A provenGap is one that was steady in the run that starts at a position.
type provenGap struct {
	known    bool
	quarters int64
	since    int64
}

// add takes the gap of the record at position.
func (h *gapHistory) add(g gap, position int64) {
	if !g.fitsAZone() {
		h.irregular = true
		return
	}
	if !h.run.begun || g.quarters != h.run.anchor.quarters {
		h.beginRun(g, position)
	}
	if h.runIsSteady() {
		return
	}
	h.run.exact = h.run.exact && g.isExact()
	if !g.isExact() && !g.sameWall {
		h.irregular = true
	}
	const driftShare = 50 // a steady gap changes by less than one second in so many
	elapsed := apart(g.at, h.run.anchor.at)
	keptPace := apart(g.seconds, h.run.anchor.seconds) <= jitter+elapsed/driftShare
	switch {
	case h.run.exact && elapsed >= exactProofTime, keptPace && elapsed >= proofTime:
		h.earlier = h.steady
		h.steady = provenGap{known: true, quarters: g.quarters, since: h.run.start}
	case elapsed >= proofTime:
		h.irregular = true
		h.run.anchor = g
		h.run.first = false
	}
}

func (h *gapHistory) beginRun(g gap, position int64) {
	first := !h.run.begun && !h.irregular
	if h.run.begun && !h.mayBeDaylightSaving(g) {
		h.irregular = true
	}
	h.run = run{begun: true, start: position, anchor: g, exact: true, first: first}
}

// mayBeDaylightSaving reports whether a change of the clocks would explain why the run ends at
// g. The first run need not be steady, since an excerpt can start just before the change.
func (h *gapHistory) mayBeDaylightSaving(g gap) bool {
	return (h.runIsSteady() || h.run.first) && apart(g.quarters, h.run.anchor.quarters) <= daylightSaving
}

func (h *gapHistory) runIsSteady() bool {
	return h.steady.known && h.steady.quarters == h.run.anchor.quarters
}

// isSteady reports whether g, which the record at position has, has proved steady.
func (h *gapHistory) isSteady(g gap, position int64) bool {
	proven := h.steady
	if h.earlier.known && position < h.steady.since {
		proven = h.earlier
	}
	return g.fitsAZone() && proven.known && proven.quarters == g.quarters
}

// A gapVerdict says how far the gap of a record can be taken for a difference of zones.
type gapVerdict uint8

const (
	gapIsDelay   gapVerdict = iota // or there is no gap
	gapUnclear                     // it fits a zone, but the Writer's other records fit none or another
	gapPlausible                   // it is the only zone that has fitted, but not exactly or steadily
	gapUnrefuted                   // it fits a zone, and nothing speaks for a delay
	gapObvious                     // and both clocks show the same time to the second, as in most logs
	gapSteady
)

func (h *gapHistory) judge(g gap, position int64) gapVerdict {
	switch {
	case !g.fitsAZone():
		return gapIsDelay
	case h.isSteady(g, position):
		return gapSteady
	case !h.irregular && g.sameWall && g.isExact():
		return gapObvious
	case !h.irregular:
		return gapUnrefuted
	case h.run.first:
		return gapPlausible
	}
	return gapUnclear
}

// gapHistoryOf returns the history of the clock that wrote t. Records with and without a zone
// are kept apart, as a program can have a logger of each kind.
func (w *Writer) gapHistoryOf(t *Times) *gapHistory {
	if t.Own.Lacks&stamp.NoZone != 0 {
		return &w.gaps[0]
	}
	return &w.gaps[1]
}

// noteGap adds the gap of w's record at position to its history, unless that has foreseen it.
func (w *Writer) noteGap(t *Times, position int64) {
	g, ok := gapOf(t)
	if !ok || w.hasForeseen(t, position) {
		return
	}
	h := w.gapHistoryOf(t)
	before := *h
	h.add(g, position)
	if *h != before {
		clear(w.shifts[:])
	}
}

// foreseeGap is noteGap for a record that is still to come.
func (w *Writer) foreseeGap(t *Times, position int64) {
	if _, ok := gapOf(t); ok {
		w.noteGap(t, position)
		w.gapHistoryOf(t).unseen = position + 1
	}
}

// hasForeseen reports whether the history of t was shown the record at position in advance,
// and so has seen what follows it.
func (w *Writer) hasForeseen(t *Times, position int64) bool {
	return position < w.gapHistoryOf(t).unseen
}

// judgeGap returns the verdict on w's record at position, which it need not have noted yet.
func (w *Writer) judgeGap(t *Times, position int64) gapVerdict {
	g, ok := gapOf(t)
	if !ok {
		return gapIsDelay
	}
	h := *w.gapHistoryOf(t)
	if !w.hasForeseen(t, position) {
		h.add(g, position)
	}
	return h.judge(g, position)
}
