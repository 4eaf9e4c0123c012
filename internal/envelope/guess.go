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

// A Judge says whether text starts a record, besides those that sniff knows.
type Judge interface{ StartsRecord(text []byte) bool }

// habits are the prefixes that have stood before a record.
type habits struct {
	seen     map[habit]bool
	mark     []byte // the paste mark of the last record
	markFrom *Sender
}

type habit struct {
	outer  *Sender
	guess  int
	prefix string
}

func (h *habits) forget() {
	clear(h.seen)
	h.mark = h.mark[:0]
}

// Guess takes off one prefix that has stood before a record, or does so now.
func (l *Line) Guess(j Judge) bool {
	if len(l.Text) == 0 {
		return false
	}
	found := l.habitual()
	if found < 0 {
		if found = l.beforeRecord(j, 0); found < 0 {
			return false
		}
	}
	outer := l.From
	prefix, _ := guesses[found].peel(l)
	if guesses[found].words && !l.seen[habit{outer, found, string(prefix)}] {
		if l.seen == nil {
			l.seen = map[habit]bool{}
		} else if len(l.seen) == maxSenders {
			clear(l.seen)
		}
		l.seen[habit{outer, found, l.words.String(prefix)}] = true
	}
	return true
}

// habitual returns the guess whose habit the line has, or -1.
func (l *Line) habitual() int {
	if len(l.seen) == 0 {
		return -1
	}
	for i, g := range &guesses {
		if !g.words {
			continue
		}
		undo := l.probe()
		prefix, ok := g.peel(l)
		l.restore(&undo)
		if ok && l.seen[habit{l.From, i, string(prefix)}] {
			return i
		}
	}
	return -1
}

// beforeRecord returns the guess that a record follows, or -1.
func (l *Line) beforeRecord(j Judge, depth int) int {
	for i, g := range &guesses {
		undo := l.probe()
		_, ok := g.peel(l)
		ok = ok && l.leadsToRecord(j, g.words, depth)
		if l.restore(&undo); ok {
			return i
		}
	}
	return -1
}

func (l *Line) leadsToRecord(j Judge, afterWords bool, depth int) bool {
	for range MaxLayers {
		switch kind := sniff.Of(l.Text); {
		case kind == sniff.Panic && afterWords: // "recovered from panic: ..."
			return false
		case kind != sniff.Unknown, len(l.Text) > 0 && j.StartsRecord(l.Text):
			return true
		case len(l.Text) == 0:
			return false
		case !afterWords && l.Text[0] == '\x1b' && colour(l): // decoration too, and no proof
		case cri(l), docker(l):
			return true
		case !l.Peel():
			return !afterWords && depth < 2 && l.beforeRecord(j, depth+1) >= 0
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
	if ok = l.Peel(); !ok || l.Lacks > lacks {
		l.Time, l.Lacks = t, lacks
	}
	return nil, ok
}

// A checkpoint is what a guess may change.
type checkpoint struct {
	Contents
	hanging           hang
	whole, buf        int
	probing, unpadded bool
}

func (l *Line) probe() checkpoint {
	c := checkpoint{l.Contents, l.hanging, l.whole, len(l.buf), l.probing, l.unpadded}
	l.probing = true
	return c
}

func (l *Line) restore(c *checkpoint) {
	l.Contents, l.hanging, l.whole, l.buf = c.Contents, c.hanging, c.whole, l.buf[:c.buf]
	l.probing, l.unpadded = c.probing, c.unpadded
}
