package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// Guess takes off one layer that ordinary text can be mistaken for. It counts only if
// it has stood before a record, or does so now.
func (l *Line) Guess() bool {
	if len(l.Text) == 0 {
		return false
	}
	plain := !mayBeDecorated(l.Text)
	return l.habitualSecondTime() || l.habitualPrefix() ||
		!plain && (l.undecorate(colour) || l.undecorate(paste)) ||
		l.newSecondTime() || l.newPrefix() ||
		!plain && l.undecorate(noBreak) // last, as a message may have them by right
}

// mayBeDecorated is false for most text that no decoration would come off.
func mayBeDecorated(b []byte) bool {
	return !alnumBytes[b[0]] || bytes.IndexByte(b, '\x1b') >= 0 || bytes.IndexByte(b[:min(len(b), maxMark)], "\u00a0"[0]) >= 0
}

// undecorate takes off a decoration, if a record or an envelope is under it. A decoration
// names no one and can stand before anything.
func (l *Line) undecorate(decoration func(*Line) bool) bool {
	return l.hidesRecord(decoration, 2) && decoration(l)
}

// hidesRecord tries a decoration, and up to more others under it.
func (l *Line) hidesRecord(decoration func(*Line) bool, more int) bool {
	before := l.startProbe()
	defer l.endProbe(&before)
	switch {
	case !decoration(l) || len(l.Text) == 0:
		return false
	case l.startsRecord(l.Text):
		return true
	case l.Text[0] != '\x1b' && l.Peel(), l.findRecord() > 0:
		return true
	}
	return more > 0 && (l.hidesRecord(colour, more-1) || l.hidesRecord(paste, more-1) || l.hidesRecord(noBreak, more-1))
}

// secondTime is an envelope with a time of its own inside another: syslog from
// a container, or kubectl --timestamps sent to syslog.
func secondTime(l *Line) bool {
	if !l.timed() {
		return false
	}
	t, lacks := l.Time, l.Lacks
	l.Lacks = stamp.NoTime
	ok := l.Peel()
	if !ok || l.Lacks > lacks {
		l.Time = t
		l.Lacks = lacks
	}
	return ok
}

// secondTimeShape is the habit of a sender whose lines have a second time.
func (l *Line) secondTimeShape() shape { return l.outerShape().with(pieceGap, nil) }

func (l *Line) habitualSecondTime() bool {
	if l.memory.habits == nil || !l.timed() {
		return false
	}
	_, known := l.habitIndex.gaps[l.secondTimeShape()]
	return known && secondTime(l)
}

func (l *Line) newSecondTime() bool {
	if !l.timed() {
		return false
	}
	before := l.startProbe()
	found := secondTime(l) && l.recordAt(0) == foundRecord
	l.endProbe(&before)
	if !found {
		return false
	}
	l.learn(habit{shape: l.secondTimeShape()})
	return secondTime(l)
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
