package follow

import (
	"slices"
	"time"

	"github.com/kubelog/kubelog"
)

// A text is what a program has written into one log, whichever files hold that over time.
//
// Each of its copies agrees with its fingerprint as far as that copy goes. No event before its
// position is yielded again, from any copy.
type text struct {
	log         Log
	fingerprint fingerprint // of the longest copy that it has had
	size        int64       // the most that it is known to have had, seen or not
	copies      []*textCopy
	changed     time.Time // when one of those last came, went or grew
	place       place

	// past marks a rotated file that was beside a named one before that was first followed. It is
	// known, so that it is not taken for new, but it is not read.
	past bool
	// superseded is set when another text has taken its path, so its writer has moved on.
	superseded bool

	position
	absence absence
}

// A position is how far a text has been yielded.
type position struct {
	checkpoint kubelog.Checkpoint
	// yielded is an offset before which all has been yielded, except the events in held.
	yielded int64
	// leftAt is the offset of the last event at which the caller left the loop. The events between
	// the checkpoint and that one have been delivered.
	leftAt     int64
	hasYielded bool // some event has come from a pass
	unread     bool // a pass would find something new

	// held is the records after the checkpoint that could still grow. The next pass reads them
	// again, so these events and the checkpoint after them are only for when there is none.
	held      []*kubelog.Event
	afterHeld kubelog.Checkpoint
	heldSince time.Time
	// onlyFragment is set if held is just a line or an entry that lacks its end.
	onlyFragment bool
}

// An absence is a time in which no file holds all of a text.
type absence struct {
	since time.Time
	// unwatched is set if it began before this run, when the text could still grow unseen.
	unwatched bool
	// elsewhere is set if the text is from a run that followed other paths.
	elsewhere bool
	// givenUp is set once the held events have been yielded, and any loss has been reported.
	givenUp bool
}

// A likeness is how a copy compares with a text. The better ones are greater.
type likeness int

const (
	differs     likeness = iota
	startsAlike          // it is shorter and has all samples within it, but its end cannot be checked
	isStart              // it is shorter, and its end is the text's too
	hasAll               // it has all that the text is known to have, and maybe more
)

// compare tells whether c, whose head may be the text's, is a copy of t.
func (t *text) compare(c *textCopy) likeness {
	defer c.rest()
	own := &t.fingerprint
	if !own.startsLike(&c.fingerprint) {
		return differs
	}
	common := min(len(own.start), len(c.fingerprint.start))
	samples := own.samples()
	for _, s := range samples {
		if s.end() <= c.size() && !c.has(s) {
			return differs
		}
	}
	switch {
	case c.size() >= own.size():
		return hasAll
	case c.size() == int64(common), slices.Contains(samples, c.fingerprint.tail):
		return isStart
	case c.size() >= int64(own.head.Size), own.firstLine.Size > 0 && own.firstLine == c.fingerprint.firstLine:
		return t.compareEnds(c, startsAlike)
	}
	return t.compareEnds(c, differs) // as nothing speaks for it so far
}

// compareEnds looks for the end of c in a longer copy. If there is none, it returns otherwise.
func (t *text) compareEnds(c *textCopy, otherwise likeness) likeness {
	for _, other := range t.copies {
		if other == c || other.size() < c.size() {
			continue
		}
		found := other.has(c.fingerprint.tail)
		other.rest()
		if found {
			return isStart
		}
		if other.isIntact() {
			return differs
		}
	}
	return otherwise
}

// take makes c a copy of t, or notes that it has changed.
func (t *text) take(c *textCopy, l likeness) {
	c.likeness = l
	t.changed = time.Now()
	if c.text == nil {
		c.text = t
		t.copies = append(t.copies, c)
		c.file.copies = append(c.file.copies, c)
	}
	if c.size() > t.fingerprint.size() && !c.file.packed {
		t.superseded = false // somebody still writes it
	}
	if l == hasAll {
		t.fingerprint = c.fingerprint
		t.size = max(t.size, c.size())
		t.past = t.past && c.isSibling()
	}
	t.unread = t.unread || c.size() > t.yielded
}

// bestCopy returns the longest copy that can be read, or nil. Of several, it prefers a plain one.
func (t *text) bestCopy() (best *textCopy) {
	for _, c := range t.copies {
		switch {
		case c.unusable:
		case best == nil, c.size() > best.size():
			best = c
		case c.size() == best.size() && best.file.packed && !c.file.packed:
			best = c
		}
	}
	return best
}

// isWhole reports whether c, which may be nil, has all that t is known to have had.
func (t *text) isWhole(c *textCopy) bool { return c != nil && c.size() >= t.size }

// isAt reports whether the file that now has a canonical path holds all of t.
func (t *text) isAt(path string) bool {
	return slices.ContainsFunc(t.copies, func(c *textCopy) bool {
		return t.isWhole(c) && !c.file.Gone() && canonical(c.name()) == path
	})
}

// isFragment reports whether t is less than a line or an entry, which any number of logs could
// start with.
func (t *text) isFragment() bool {
	small := t.fingerprint.size() < sampleSize
	return small && !t.hasYielded && t.fingerprint.firstLine.Size == 0
}

// hasEnded reports whether t's writer is known to have moved on. Nobody writes to a complete archive.
func (t *text) hasEnded() bool {
	best := t.bestCopy()
	isArchived := t.isWhole(best) && best.file.packed && best.cut == nil
	return isArchived || (t.superseded && !t.isFragment())
}

// isFinished reports whether all of t has been yielded, and no more is to come.
func (t *text) isFinished() bool {
	return t.absence.givenUp || (t.hasEnded() && !t.unread && len(t.held) == 0)
}
