package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A prefix is whatever stands before a record and is not prose:
//
//	04:20:11 MSG
//	cp-1/etcd.log:1207:MSG
//	kube-system etcd-0 etcd MSG
//	│ 3/7/2025 9:15:02 AM [etcd] MSG   │
//
// The first record behind it shows where it ends. It is then a habit, which the lines
// that continue a record lose too.

// The limits of the search for a record, which bound its cost for a line that has none.
const (
	maxPrefix          = 512
	maxPrefixGaps      = 16
	maxGapsAfterAnchor = 5 // see searchLimit
)

// habitualPrefix takes off the longest prefix that has the shape of a habit.
func (l *Line) habitualPrefix() bool {
	if l.memory.habits == nil || l.outermost() && !l.memory.prefixed {
		return false
	}
	b := l.Text[:min(len(l.Text), maxPrefix)]
	indent := len(b) - len(word.SkipSpaces(b)) // of a number that is aligned right, or of a paste
	var longest shape
	var end, gap int
	s := l.outerShape()
	for at, left := indent, l.habitIndex.mostPieces; at < len(b) && left > 0; left-- {
		kind, n := pieceAt(b, at)
		s = s.with(kind, b[at:at+n])
		at += n
		if kind == pieceGap {
			continue
		}
		most, known := l.habitIndex.gaps[s]
		if !known {
			continue
		}
		blanks := gapBytes.Span(b[at:min(at+most, len(b))])
		if most == 0 || blanks > 0 || at == len(l.Text) {
			longest = s
			end = at
			gap = blanks
		}
	}
	if end == 0 {
		return false
	}
	l.marked = l.marked || indent > 0
	l.takePrefix(longest, end, gap)
	return true
}

// newPrefix takes off what stands before a record, and makes it a habit.
func (l *Line) newPrefix() bool {
	start := l.findRecord()
	if start == 0 {
		return false
	}
	if n := grepLen(l.Text[:start]); n > 0 { // a layer of its own, as it is on every line
		start = n
	}
	prefix := bytes.TrimRight(l.Text[:start], " \t")
	h := habit{shape: l.outerShape(), gap: start - len(prefix)}
	for at := len(prefix) - len(word.SkipSpaces(prefix)); at < len(prefix); {
		kind, n := pieceAt(prefix, at)
		h.shape = h.shape.with(kind, prefix[at:at+n])
		h.pieces++
		at += n
	}
	l.learn(h)
	l.takePrefix(h.shape, len(prefix), h.gap)
	return true
}

// findRecord returns where the first record starts in Text. It returns 0 if none does,
// or if that one is only quoted.
func (l *Line) findRecord() int {
	if l.isGrepsFirstLine() {
		return len("1:")
	}
	b := l.Text[:min(len(l.Text), maxPrefix)]
	limit := l.searchLimit(b)
	at := gapBytes.Span(b)
	for gaps := 0; at < len(b) && gaps < maxPrefixGaps; {
		if at >= limit && (at == 0 || gapBytes[b[at-1]]) {
			return 0
		}
		kind, n := pieceAt(b, at)
		text := b[at : at+n]
		at += n
		if kind == pieceGap {
			gaps++
		}
		if at == len(b) || gapBytes[b[at]] || !mayEndPrefix(kind, text) {
			continue
		}
		found := l.recordAt(at)
		if found == foundNothing {
			continue
		}
		if isProse(b[:at]) || found == foundPhrase && hasWords(b[grepLen(b[:at]):at]) {
			return 0
		}
		return at
	}
	return 0
}

// searchLimit returns a position in head, which is the start of Text, after which no record
// starts, or none that is the first. That spares most text the search.
func (l *Line) searchLimit(head []byte) int {
	anchor := sniff.LastAnchor(head)
	// The Decoder's own formats may have no anchor.
	gaps := 0
	for at := anchor + 1; at < len(head) && gaps < maxGapsAfterAnchor; at++ {
		if !beforeRecord[head[at-1]] || gapBytes[head[at]] {
			continue
		}
		if l.decoderKnows(l.Text[at:]) {
			return at
		}
		if gapBytes[head[at-1]] {
			gaps++
		}
	}
	return anchor
}

// beforeRecord has the last byte of every gap, closing sign and bar.
var beforeRecord = word.NewClass(" \t" + closing + bars)

// mayEndPrefix reports whether a record can follow the piece with no space between.
func mayEndPrefix(kind piece, text []byte) bool {
	if kind == pieceSign {
		return barLen(text) > 0 || closingSigns[text[0]]
	}
	return kind == pieceGap || kind == pieceTime || kind == pieceProcess
}

const closing = ":-+,;>])"

var closingSigns = word.NewClass(closing)

// A finding is what follows a possible prefix.
type finding uint8

const (
	foundNothing finding = iota
	foundPhrase          // it starts a record, but also a clause: "recovered from panic: ..."
	foundRecord
)

// recordAt tries whether Text[at:] is a record, in evident envelopes or in none.
func (l *Line) recordAt(at int) finding {
	before := l.startProbe()
	defer l.endProbe(&before)
	l.Text = l.Text[at:]
	for range MaxLayers {
		switch kind := sniff.Of(l.Text); {
		case kind == sniff.Panic:
			return foundPhrase
		case kind != sniff.Unknown, l.decoderKnows(l.Text):
			return foundRecord
		case !l.Peel():
			return foundNothing
		case l.Streams > before.Streams, before.Lacks != l.Lacks && grepLen(before.Text[:at]) == at:
			return foundRecord // such an envelope is no accident, whatever is in it
		}
	}
	return foundNothing
}

// takePrefix takes off Text[:end], which has the shape s, and the gap after it.
func (l *Line) takePrefix(s shape, end, gap int) {
	if l.outermost() {
		l.memory.prefixed = true
	}
	prefix := word.SkipSpaces(l.Text[:end])
	l.Text = l.Text[end+gap:]
	l.shape = s
	if n := barLen(prefix); n > 0 {
		l.trimBorder(prefix[:n])
	}
	l.readPrefix(prefix, gap)
}

// trimBorder takes off the right side of a box, and the padding before it.
func (l *Line) trimBorder(bar []byte) {
	if inside, boxed := bytes.CutSuffix(bytes.TrimRight(l.Text, " "), bar); boxed {
		l.Text = bytes.TrimRight(inside, " ")
	}
}

// outermost reports whether no envelope or prefix has come off the line.
func (l *Line) outermost() bool { return l.layers == 0 && l.shape == 0 && !l.timed() }
