package wrapper

import (
	"slices"
	"time"

	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/simd"
	"github.com/kubelog/kubelog/internal/stamp"
	"github.com/kubelog/kubelog/internal/word"
)

// This file is the fast path for JSON without spaces whose values are strings, as the
// journal's and Docker's is. It goes from mark to mark, so all between two marks is known
// to be ordinary text. The cache of keys, appendCompact and parseMicros together save a fifth
// of the instructions that a Reader spends on a journal entry.

// What follows a string, from its closing quote on.
const (
	threeBytes  = 1<<24 - 1
	thenString  = '"' | ':'<<8 | '"'<<16
	thenNextKey = '"' | ','<<8 | '"'<<16
)

// unescaped has what the usual escapes stand for.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'n': '\n', 'r': '\r', 't': '\t'}

// readCompact is readMembers at the top. It reports whether it reached the end, and
// otherwise stops at a key.
func (e *Entry) readCompact() (closed bool) {
	s := &e.scan
	if fastpath.Disabled || s.Peek() != '"' {
		return false
	}
	if e.recent == nil {
		e.recent = new([1 << recentBits]recentKey)
	}
	e.marks = e.marker.Mark(s.Src)
	text, marks := simd.ViewOf(s.Src), e.marks
	last := len(s.Src) - 4 // the last place with four bytes to read
	for !closed {
		key := s.Pos + 1
		quote := marks.Next(key)
		if quote > last || text.Uint32(quote)&threeBytes != thenString {
			break
		}
		end := marks.Next(quote + 3)
		for end <= last && text.Byte(end) == '\\' && unescaped[text.Byte(end+1)] != 0 {
			end = marks.Next(end + 2)
		}
		closed = end == last+2 && text.Byte(end) == '"' && text.Byte(end+1) == '}'
		if !closed && (end > last || text.Uint32(end)&threeBytes != thenNextKey) {
			break
		}
		member := e.recentMember(text, key, quote-key)
		e.count(member.key)
		if member.key != nil {
			e.keep(member, quote+2, end+1)
		}
		s.Pos = end + 2
	}
	e.compactEnd = s.Pos
	return closed
}

// A recentKey is what a name at the top has led to. Three words hold all of the name.
type recentKey struct {
	first, middle, last uint64
	size                int
	place
}

// recentMember is place.member at the top, for the name of that size at text[at].
func (e *Entry) recentMember(text simd.View, at, size int) place {
	if size > 24 || at+8 > len(e.scan.Src) {
		return place{}.member(text.Slice(at, size))
	}
	var middle, last uint64
	first := text.Word(at)
	if size < 8 {
		first &= 1<<(8*uint(size)&63) - 1
	} else {
		middle = text.Word(at + size>>1 - 4)
		last = text.Word(at + size - 8)
	}
	r := &e.recent[(first+last<<1)*0x9e3779b97f4a7c15>>(64-recentBits)]
	if r.first != first || r.last != last || r.middle != middle || r.size != size {
		*r = recentKey{first, middle, last, size, place{}.member(text.Slice(at, size))}
	}
	return r.place
}

const recentBits = 7

// appendCompact is appendValue for the message, if readCompact has passed over that.
func (e *Entry) appendCompact(dst []byte) []byte {
	const step = 32
	src, marks := e.scan.Src, e.marks
	from, end := e.values[Message].start+1, e.values[Message].end-1
	dst = slices.Grow(dst, end-from+step)
	text, out := simd.ViewOf(src), simd.ViewOf(dst[:cap(dst)])
	n := len(dst)
	for {
		stop := marks.Next(from)
		if stop+step > len(src) {
			n += copy(dst[n:cap(dst)], src[from:stop])
		} else {
			for i := from; i < stop; i += step {
				out.Put32(n+i-from, text, i)
			}
			n += stop - from
		}
		if stop == end {
			return dst[:n]
		}
		out.Put(n, unescaped[text.Byte(stop+1)])
		n++
		from = stop + 2
	}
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
