package follow

import (
	"fmt"
	"slices"
	"time"
)

// This file decides when a text is read, and when its last record counts as complete.

// readTexts gives each text its turn, unless an older one of its series has more to come.
func (f *follower) readTexts() {
	newest := map[string]*text{}
	for _, t := range f.catalog.texts {
		newest[t.place.series] = t
	}
	behind := map[string]bool{}
	for _, t := range f.catalog.texts {
		if f.ctx.Err() != nil || behind[t.place.series] {
			continue
		}
		if done := f.takeTurn(t, newest[t.place.series] == t); !done {
			behind[t.place.series] = true
		}
	}
}

// takeTurn yields what is due of t, and reports whether the texts after it may go on.
func (f *follower) takeTurn(t *text, isNewest bool) (done bool) {
	f.separateLookalikes(t)
	from := t.bestCopy()
	if !t.isWhole(from) {
		return f.readRemains(t, from)
	}
	t.absence = absence{}
	if t.past || (!t.unread && len(t.held) == 0) {
		return true
	}
	switch closing := f.awaitClosing(t, from, isNewest); {
	case t.unread, closing == closeAll, closing == closeRecords && !t.onlyFragment:
		f.read(t, from, closing)
		f.alarm.set(time.Now()) // to go on, or to see when the held events are due
	}
	lastLineIsNear := len(t.held) > 0 && t.hasEnded() && time.Since(t.changed) < f.Timing.Linger
	return !t.unread && !lastLineIsNear
}

// awaitClosing returns which of the last records of t are complete by now.
func (f *follower) awaitClosing(t *text, from *textCopy, isNewest bool) closing {
	quiet := f.alarm.dueOrSet(from.file.Written.Add(f.Timing.Quiet))
	abandoned := f.alarm.dueOrSet(from.file.Written.Add(f.Timing.Abandoned))
	// One sender's open record must not hold up the others in a busy file for ever.
	overdue := len(t.held) > 0 && f.alarm.dueOrSet(t.heldSince.Add(4*f.Timing.Quiet))
	// The rest of a line may be in a copy that has not been seen yet.
	stable := f.alarm.dueOrSet(t.changed.Add(f.Timing.Quiet)) && !f.catalog.awaitsArchive()
	switch {
	case abandoned, stable && t.hasEnded():
		return closeAll
	case quiet, overdue, !isNewest: // or the next file would overtake its last record
		return closeRecords
	}
	return closeNothing
}

// readRemains is takeTurn for a text that no file holds whole. It reads what a shorter copy has,
// waits a moment for a better one, and then gives up on the rest.
func (f *follower) readRemains(t *text, from *textCopy) (done bool) {
	if t.absence.since.IsZero() {
		t.absence.since = time.Now()
	}
	if t.past {
		t.absence.givenUp = true
	}
	if t.absence.givenUp || (from == nil && t.absence.unwatched && !f.isFollowed(t)) {
		return true
	}
	if from != nil && from.size() > t.yielded {
		f.read(t, from, closeNothing)
		f.alarm.set(time.Now())
		return false
	}
	atStake := t.size > t.yielded || len(t.held) > 0 || t.absence.unwatched
	if due := f.awaitCopy(t); !due {
		impatient := f.alarm.dueOrSet(t.absence.since.Add(f.Timing.Linger))
		return !atStake || impatient
	}
	f.giveUp(t)
	return true
}

// isFollowed reports whether the paths of this run take in t, which may be from another.
func (f *follower) isFollowed(t *text) bool {
	if t.absence.elsewhere {
		return false
	}
	t.absence.elsewhere = !slices.ContainsFunc(f.Paths, func(root string) bool { return covers(root, t.place.current) })
	return !t.absence.elsewhere
}

// awaitCopy reports whether a copy of t that is under way would have turned up by now.
func (f *follower) awaitCopy(t *text) (due bool) {
	latest := t.absence.since
	for _, c := range t.copies {
		if c.file.Written.After(latest) {
			latest = c.file.Written
		}
	}
	if quiet := f.alarm.dueOrSet(latest.Add(f.Timing.Quiet)); !quiet {
		return false
	}
	if unexamined := f.listUnexamined(); unexamined {
		return f.alarm.dueOrSet(t.absence.since.Add(f.Timing.Remember))
	}
	return true
}

// listUnexamined lists the paths again, and reports whether some file has yet to be looked at. It
// may hold any text. A file that is put off because it was no log the last time does not count.
func (f *follower) listUnexamined() (found bool) {
	isNext := func(pending *file) bool { return !pending.lookAfter.After(time.Now()) }
	if f.catalog.awaitsArchive() || slices.ContainsFunc(f.catalog.pending, isNext) {
		return true
	}
	f.catalog.watcher.List()
	return len(f.catalog.watcher.NewPaths()) > 0
}

// separateLookalikes deals with the files that start as t does, but are shorter, and whose ends
// could not be checked. While one grows, it may be t being written again. If it stops short, it
// is taken for a new text: to repeat its start is better than to lose its end.
//
// The exception is a file elsewhere that has more in common with t than any banner. That is the
// copy which rotation has made just before the last lines were written.
func (f *follower) separateLookalikes(t *text) {
	for _, c := range t.copies {
		if c.likeness != startsAlike {
			continue
		}
		if t.isWhole(t.bestCopy()) {
			c.likeness = t.compare(c)
		}
		isRotatedCopy := c.name() != t.log.Name() && c.size() > 2*startSize
		if c.likeness == isStart || (c.likeness == startsAlike && isRotatedCopy) {
			continue
		}
		if stopped := c.likeness == differs || f.alarm.dueOrSet(c.file.Written.Add(f.Timing.Linger)); stopped {
			c.file.unlike = t
			f.catalog.makePending(c.file)
			return // which has changed t.copies, and has the loop run again
		}
	}
}

// giveUp yields the last of a text that has no more to read, and says what is missing.
func (f *follower) giveUp(t *text) {
	f.yieldHeld(t)
	switch {
	case t.absence.unwatched:
		f.fail(t.log.Name(), fmt.Errorf("%w, if any came after byte %d: it was truncated or removed while nobody followed", ErrLost, t.yielded))
	case t.size > t.yielded:
		f.fail(t.log.Name(), fmt.Errorf("%w: it was truncated or removed with about %d bytes unread", ErrLost, t.size-t.yielded))
	}
	if !f.left {
		t.size = t.yielded
		t.unread = false
		t.absence.givenUp = true
		f.unsaved = true
	}
}

// yieldHeld yields the events that will not be read again, and moves the checkpoint past them.
func (f *follower) yieldHeld(t *text) {
	for _, e := range t.held {
		if wanted := t.log.Accept(e); wanted {
			f.emit(e, nil)
		}
		if f.left {
			t.leftAt = e.Offset
			return
		}
	}
	if len(t.held) > 0 {
		t.held = nil
		t.checkpoint = t.afterHeld
	}
}

// drain yields the open records, for a loop that no later one will go on from.
func (f *follower) drain() {
	const little = 64 << 10
	for _, t := range f.catalog.texts {
		from := t.bestCopy()
		isQuick := t.isWhole(from) && !from.file.packed && t.size-t.yielded < little
		if t.unread && !t.past && isQuick {
			f.read(t, from, closeForGood)
		}
		f.yieldHeld(t)
	}
}
