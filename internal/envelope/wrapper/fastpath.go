package wrapper

import (
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/simd"
)

// What follows a string, from its closing quote on.
const (
	threeBytes  = 1<<24 - 1
	thenString  = '"' | ':'<<8 | '"'<<16
	thenNextKey = '"' | ','<<8 | '"'<<16
)

// readCompact is the fast path of readMembers at the top, for JSON without spaces. It
// goes from mark to mark while the values are strings. It reports whether it reached
// the end, and otherwise stops at a key.
func (e *Entry) readCompact() (closed bool) {
	s := &e.scan
	if fastpath.Disabled || s.Peek() != '"' {
		return false
	}
	text, marks, last := simd.ViewOf(s.Src), e.marker.Mark(s.Src), len(s.Src)-4
	for {
		key := s.Pos + 1
		quote := marks.Next(key)
		if quote > last || text.Uint32(quote)&threeBytes != thenString {
			return false
		}
		end := marks.Next(quote + 3)
		for end <= last && text.Byte(end) == '\\' && shortEscapes[text.Byte(end+1)] {
			end = marks.Next(end + 2)
		}
		closed = end == last+2 && text.Byte(end) == '"' && text.Byte(end+1) == '}'
		if !closed && (end > last || text.Uint32(end)&threeBytes != thenNextKey) {
			return false
		}
		name := text.Slice(key, quote-key)
		member := place{key: *slotOf(0, name)}
		if member.key == nil {
			member = member.member(name)
		}
		e.count(member.key)
		if member.key != nil {
			e.keep(member, quote+2, end+1)
		}
		s.Pos = end + 2
		if closed {
			return true
		}
	}
}

var shortEscapes = [256]bool{'"': true, '\\': true, '/': true, 'n': true, 'r': true, 't': true}
