package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A Guesser is a Line that also takes off the layers which ordinary text can be mistaken for.
// Such a layer counts only if it stands before a record, or has done so on an earlier line.
// The zero value is ready.
type Guesser struct {
	Line
	// AllAnchored says that the Decoder has no format without an anchor. Not looking for one saves
	// a quarter of the instructions on lines that hold no record.
	AllAnchored bool
	known       prefixIndex // of the prefixes in the Memory
	names       namesCache
	lastProse   []byte // the last short Text that was plain prose
}

// guesses are tried in this order. Each takes off one layer, or changes nothing. A decoration
// names no one and can stand before anything.
var guesses = [...]struct {
	take       func(*Guesser) bool
	decoration bool
}{
	{take: (*Guesser).takeKnownSecondTime},
	{take: (*Guesser).takeKnownPrefix},
	{take: undecorate(colour), decoration: true},
	{take: undecorate(paste), decoration: true},
	{take: (*Guesser).takeNewSecondTime},
	{take: (*Guesser).takeNewPrefix},
	{take: undecorate(noBreak), decoration: true}, // last, as a message may have them by right
}

// IsForeignRecord reports whether Text, which the Decoder does not know, starts a record all the
// same. Go's log with one of the Decoder's records after its date is only a date before that.
func (g *Guesser) IsForeignRecord() bool {
	kind := sniff.Of(g.Text)
	if kind == sniff.GoLog && word.IsDigit(g.Text[0]) {
		return !g.isOwnFormat(sniff.AfterGoLogDate(g.Text))
	}
	return kind != sniff.Unknown
}

// Guess takes off one layer that is not evident.
func (g *Guesser) Guess() bool {
	if len(g.Text) == 0 {
		return false
	}
	decorated := mayBeDecorated(g.Text)
	for _, guess := range &guesses {
		if guess.decoration && !decorated {
			continue
		}
		if guess.take(g) {
			return true
		}
	}
	return false
}

// mayBeDecorated is false for most text that no decoration would come off.
func mayBeDecorated(b []byte) bool {
	return !alnumBytes[b[0]] || bytes.IndexByte(b, '\x1b') >= 0 || bytes.IndexByte(b[:min(len(b), maxMark)], "\u00a0"[0]) >= 0
}

// undecorate returns the guess that takes off a decoration, if a record or an envelope is under it.
func undecorate(decoration func(*Line) bool) func(*Guesser) bool {
	return func(g *Guesser) bool {
		if !g.hidesRecord(decoration, 2) {
			return false
		}
		return decoration(&g.Line)
	}
}

// hidesRecord tries a decoration, and up to more others under it.
func (g *Guesser) hidesRecord(decoration func(*Line) bool, more int) bool {
	before := g.startTrial()
	defer g.endTrial(&before)
	if found := decoration(&g.Line); !found || len(g.Text) == 0 {
		return false
	}
	if g.StartsRecord(g.Text) {
		return true
	}
	if g.Text[0] != '\x1b' { // or else Peel would take a colour for an envelope
		if peeled := g.Peel(); peeled {
			return true
		}
	}
	if g.findRecord() > 0 {
		return true
	}
	return more > 0 && (g.hidesRecord(colour, more-1) || g.hidesRecord(paste, more-1) || g.hidesRecord(noBreak, more-1))
}

// secondTime is an envelope with a time of its own inside another: syslog from
// a container, or kubectl --timestamps sent to syslog.
func secondTime(l *Line) bool {
	t, lacks := l.Time, l.Lacks
	l.Lacks = stamp.NoTime
	ok := l.Peel()
	if !ok || l.Lacks > lacks {
		l.Time = t
		l.Lacks = lacks
	}
	return ok
}

// secondTimeShape stands among the known prefixes for a sender whose lines have a second time.
func (c *Contents) secondTimeShape() shape { return c.outerShape().with(tokenGap, nil) }

func (g *Guesser) takeKnownSecondTime() bool {
	if g.memory.prefixes == nil || !g.timed() {
		return false
	}
	if _, known := g.known.gaps[g.secondTimeShape()]; !known {
		return false
	}
	return secondTime(&g.Line)
}

func (g *Guesser) takeNewSecondTime() bool {
	if !g.timed() {
		return false
	}
	before := g.startTrial()
	found := secondTime(&g.Line)
	hidesRecord := found && g.recordAt(0) == foundRecord
	g.endTrial(&before)
	if !hidesRecord {
		return false
	}
	g.learn(knownPrefix{shape: g.secondTimeShape()})
	return secondTime(&g.Line)
}
