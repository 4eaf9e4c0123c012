package decode

import (
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/simd"
	"github.com/kubelog/kubelog/internal/word"
)

// AfterTime reads what zap writes after a record's time, from record[at] on, into
// e's Logger, Caller, Message and Fields:
//
//	"logger":"raft","caller":"raft.go:77","msg":"became leader","term":2}
func (s *Scratch) AfterTime(record []byte, at int, e *kubelog.Event) error {
	b := record[at:]
	marks := s.marker.Mark(b)
	s.Reset()
	i := heading(b, marks, e)
	usual := i != 0
	if i != closed {
		i = s.compact(b, marks, i)
	}
	var err error
	if i != closed {
		err = s.members(record, at+i)
	}
	if e.Fields = slices.Clip(s.Fields); !usual {
		e.Logger, e.Caller, e.Message = nil, kubelog.Caller{}, nil
		s.Lift(e, KeyLogger|KeyCaller|KeyMsg)
	}
	return err
}

// heading reads the members that are in every record, if they are in zap's order
// and have no escapes. It returns where the next starts, closed, or else 0.
func heading(b []byte, marks simd.Marks, e *kubelog.Event) int {
	const before, between = len(`"caller":"`), len(`","msg":"`)
	text, at := simd.ViewOf(b), before
	if len(b) < 2*before {
		return 0
	}
	if e.Logger = nil; string(text.Slice(0, before)) != `"caller":"` {
		end := marks.Next(before)
		if at = end + 2 + before; at > len(b) ||
			string(text.Slice(0, before)) != `"logger":"` || string(text.Slice(end, 2+before)) != `","caller":"` {
			return 0
		}
		e.Logger = text.Slice(before, end-before)
	}
	end := marks.Next(at)
	if end+between > len(b) || string(text.Slice(end, between)) != `","msg":"` {
		return 0
	}
	line, digits := word.Trailing(text.Uint32(end - 4))
	if digits == 0 || text.Byte(end-digits-1) != ':' {
		return 0
	}
	e.Caller.File, e.Caller.Line = text.Slice(at, end-digits-1-at), line

	at = end + between
	if end = marks.Next(at); end+2 > len(b) || text.Byte(end) != '"' {
		return 0
	}
	switch e.Message = text.Slice(at, end-at); {
	case text.Byte(end+1) == ',':
		return end + 2
	case text.Byte(end+1) == '}' && end+2 == len(b):
		return closed
	}
	return 0
}
