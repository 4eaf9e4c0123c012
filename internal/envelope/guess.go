package envelope

import (
	"github.com/kubelog/kubelog/internal/sniff"
	"github.com/kubelog/kubelog/internal/stamp"
)

// A guess is an envelope that ordinary text can be mistaken for. It counts only
// before a record.
type guess struct {
	// peel also returns the part of the prefix that recurs on later lines.
	peel func(*Line) (habit []byte, ok bool)
	// words is set for prefixes that prose can spell. They become habits, which
	// later lines lose even without a record. The others are decoration, which
	// can stand before any envelope.
	words bool
}

var guesses = [...]guess{
	{func(l *Line) ([]byte, bool) { return nil, colour(l) }, false},
	{paste, false},
	{secondTime, true},
	{localTime, true},
	{bareTag, true},
	{bareHost, true},
	{talos, true},
	{compose, true},
	{stern, true},
	{sternNamespaces, true},
	{noBreak, false}, // last, as a message may have them by right
}

// A Recognizer says whether text starts a record, besides those that sniff knows.
type Recognizer interface{ StartsRecord(text []byte) bool }

// Guess takes off one prefix that has stood before a record, or does so now.
func (l *Line) Guess(r Recognizer) bool {
	if len(l.Text) == 0 {
		return false
	}
	if found := l.habitual(); found >= 0 {
		guesses[found].peel(l)
		return true
	}
	found := l.beforeRecord(r, 0)
	if found < 0 {
		return false
	}
	outer := l.names()
	prefix, _ := guesses[found].peel(l)
	if guesses[found].words {
		l.learnHabit(habit{outer, found, l.words.String(prefix)})
	}
	return true
}

// habitual returns the guess whose habit the line has, or -1.
func (l *Line) habitual() int {
	if l.memory.habits == nil {
		return -1
	}
	for i, g := range &guesses {
		if !g.words {
			continue
		}
		before := l.startProbe()
		prefix, ok := g.peel(l)
		l.endProbe(&before)
		if ok && l.hasHabit(i, prefix) {
			return i
		}
	}
	return -1
}

// beforeRecord returns the guess that a record follows, or -1.
func (l *Line) beforeRecord(r Recognizer, depth int) int {
	for i, g := range &guesses {
		before := l.startProbe()
		_, ok := g.peel(l)
		ok = ok && l.leadsToRecord(r, g.words, depth)
		l.endProbe(&before)
		if ok {
			return i
		}
	}
	return -1
}

func (l *Line) leadsToRecord(r Recognizer, afterWords bool, depth int) bool {
	for range MaxLayers {
		switch kind := sniff.Of(l.Text); {
		case kind == sniff.Panic && afterWords: // "recovered from panic: ..."
			return false
		case kind != sniff.Unknown, len(l.Text) > 0 && r.StartsRecord(l.Text):
			return true
		case len(l.Text) == 0:
			return false
		case !afterWords && l.Text[0] == '\x1b' && colour(l): // decoration too, and no proof
		case cri(l), docker(l):
			return true
		case !l.Peel():
			return !afterWords && depth < 2 && l.beforeRecord(r, depth+1) >= 0
		case !afterWords:
			return true
		}
	}
	return false
}

// secondTime is an envelope with a time of its own inside another: syslog from
// a container, or kubectl --timestamps sent to syslog.
func secondTime(l *Line) (habit []byte, ok bool) {
	if !l.timed() {
		return nil, false
	}
	t, lacks := l.Time, l.Lacks
	l.Lacks = stamp.NoTime
	ok = l.Peel()
	if !ok || l.Lacks > lacks {
		l.Time = t
		l.Lacks = lacks
	}
	return nil, ok
}

// A snapshot is all that an envelope may change while a guess is only tried.
type snapshot struct {
	Contents
	hanging           hang
	whole, buf        int
	probing, unpadded bool
}

// startProbe lets envelopes come off on trial, until endProbe puts them back.
func (l *Line) startProbe() snapshot {
	before := snapshot{l.Contents, l.memory.hanging, l.whole, len(l.buf), l.probing, l.memory.unpadded}
	l.probing = true
	return before
}

func (l *Line) endProbe(before *snapshot) {
	l.Contents = before.Contents
	l.whole = before.whole
	l.buf = l.buf[:before.buf]
	l.probing = before.probing
	l.memory.hanging = before.hanging
	l.memory.unpadded = before.unpadded
}
