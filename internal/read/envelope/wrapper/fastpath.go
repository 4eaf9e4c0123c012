package wrapper

import (
	"time"

	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// This file is the fast path for JSON without spaces whose values are strings, as the
// journal's and Docker's is. It goes from mark to mark, so all between two marks is known
// to be ordinary text. It saves nearly half of the instructions that a Reader spends on a
// journal entry.

// readCompact is readMembers at the top. It reports whether it reached the end, and
// otherwise stops at a key.
func (e *Entry) readCompact() (closed bool) {
	s := &e.scan
	if fastpath.Disabled || s.Peek() != '"' {
		return false
	}
	if e.compact == nil {
		e.compact = &compactReader{unescapedAt: -1}
	}
	c := e.compact
	marks := c.marker.Mark(s.Src)
	for {
		var n int
		n, s.Pos = c.plainMembers(s.Src, marks, s.Pos)
		if n < len(c.members) && s.Pos < len(s.Src) {
			n, s.Pos = c.escapedMember(n, s.Src, marks, s.Pos)
		}
		e.take(c.members[:n])
		if n == 0 || s.Pos == len(s.Src) {
			return n > 0
		}
	}
}

// A compactReader is what the fast path keeps.
type compactReader struct {
	marker  simd.Marker
	members [32]member
	recent  [1 << recentBits]recentKey

	// The last string that had escapes, without them, and where it starts in the entry.
	unescaped   []byte
	unescapedAt int
}

// A member is the places of three quotes: those around its key, and the one after its value.
type member struct{ key, keyEnd, end int }

// plainMembers fills c.members from the key at b[at] on, while their values are strings
// without escapes. It returns how many there are and where it stopped, which is the end of
// b only if the object has ended there. It makes no call, so that all stays in registers.
func (c *compactReader) plainMembers(b []byte, marks simd.Marks, at int) (n, stop int) {
	text, last := simd.ViewOf(b), len(b)-4 // the last place with four bytes to read
	for ; n < len(c.members); n++ {
		keyEnd := marks.Next(at + 1)
		if keyEnd > last || text.Uint32(keyEnd)&jsonscan.ThreeBytes != jsonscan.ThenString {
			break
		}
		end := marks.Next(keyEnd + 3)
		c.members[n] = member{at, keyEnd, end}
		if end > last || text.Uint32(end)&jsonscan.ThreeBytes != jsonscan.ThenNextKey {
			if end == last+2 && text.Uint32(last)>>16 == '"'|'}'<<8 {
				return n + 1, len(b)
			}
			break
		}
		at = end + 2
	}
	return n, at
}

// escapedMember adds to the n members the one at b[at], if its value has the usual escapes.
func (c *compactReader) escapedMember(n int, b []byte, marks simd.Marks, at int) (_, stop int) {
	keyEnd := marks.Next(at + 1)
	if !word.HasPrefix(b[keyEnd:], `":"`) {
		return n, at
	}
	c.unescaped = c.unescaped[:0]
	c.unescapedAt = -1
	_, end := jsonscan.AppendUnescaped(&c.unescaped, b, keyEnd+3, marks)
	goesOn := word.HasPrefix(b[end:], `,"`) || string(b[end:]) == "}"
	if end == 0 || !goesOn {
		return n, at
	}
	c.unescapedAt = keyEnd + 2
	c.members[n] = member{at, keyEnd, end - 1}
	return n + 1, end + 1
}

// take counts and keeps members at the top.
func (e *Entry) take(members []member) {
	src := e.scan.Src
	for i := range members {
		m := &members[i]
		k := e.compact.find(src, m.key+1, m.keyEnd)
		e.count(k.key)
		if k.key != nil {
			e.keep(k, m.keyEnd+2, m.end+1)
		}
	}
}

const recentBits = 7

// A recentKey is what a name at the top has led to. Three words hold all of the name.
type recentKey struct {
	first, middle, last uint64
	size                int
	place
}

// find is place.member at the top, for the name b[start:end].
func (c *compactReader) find(b []byte, start, end int) place {
	text, size := simd.ViewOf(b), end-start
	if size > 24 || start+8 > len(b) {
		return place{}.member(b[start:end])
	}
	var middle, last uint64
	first := text.Word(start)
	if size < 8 {
		first &= 1<<(8*uint(size)&63) - 1
	} else {
		middle = text.Word(start + size>>1 - 4)
		last = text.Word(end - 8)
	}
	r := &c.recent[(first+last<<1)*0x9e3779b97f4a7c15>>(64-recentBits)]
	if r.first != first || r.last != last || r.middle != middle || r.size != size {
		*r = recentKey{first, middle, last, size, place{}.member(b[start:end])}
	}
	return r.place
}

// unescapedMessage returns the text of the message, if readCompact has come upon that.
func (e *Entry) unescapedMessage() (text []byte, ok bool) {
	if e.compact == nil || e.compact.unescapedAt != e.values[Message].start {
		return nil, false
	}
	return e.compact.unescaped, true
}

// parseMicros is ParseTime for the journal's 16 digits.
func parseMicros(b []byte) (t time.Time, ok bool) {
	if fastpath.Disabled || len(b) != 16 || b[0] == '0' {
		return t, false
	}
	high, low := word.At(b, 0), word.At(b, 8)
	if word.NonDigits(high)|word.NonDigits(low) != 0 {
		return t, false
	}
	micros := word.Decimal(high)*1e8 + word.Decimal(low)
	return time.Unix(int64(micros/1e6), int64(micros%1e6*1e3)).In(stamp.Anywhere), true
}
