package decode

import (
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// AfterTime reads what zap writes after a record's time, from record[at] on, into
// e's Logger, Caller, Message and Fields. It is the fast path of Object and Lift,
// for when the first three are in zap's order and have no escapes. It saves a Reader
// of etcd's log 18% of its instructions.
//
//	"logger":"raft","caller":"raft.go:77","msg":"became leader","term":2}
func (s *Scratch) AfterTime(record []byte, at int, e *kubelog.Event) error {
	const before, between = len(`"caller":"`), len(`","msg":"`)
	s.Reset()
	if len(record)-at < 2*before {
		return s.anyOrder(record, at, e)
	}
	b := simd.ViewOf(record).Slice(at, len(record)-at)
	text := simd.ViewOf(b)
	marks := s.marker.Mark(b)
	i := before

	var logger []byte
	if string(text.Slice(0, before)) != `"caller":"` {
		end := marks.Next(before)
		i = end + 2 + before
		if i > len(b) ||
			string(text.Slice(0, before)) != `"logger":"` || string(text.Slice(end, 2+before)) != `","caller":"` {
			return s.anyOrder(record, at, e)
		}
		logger = text.Slice(before, end-before)
	}
	end := marks.Next(i)
	line, digits := word.TrailingNumber(text.Uint32(end - 4))
	if end+between > len(b) || string(text.Slice(end, between)) != `","msg":"` || digits == 0 || text.Byte(end-digits-1) != ':' {
		return s.anyOrder(record, at, e)
	}
	message, last := end+between, marks.Next(end+between)
	if last+2 > len(b) {
		return s.anyOrder(record, at, e)
	}
	e.Caller.Line = line
	e.Caller.File = text.Slice(i, end-digits-1-i)
	e.Logger = logger
	e.Message = text.Slice(message, last-message)
	e.Fields = nil

	switch after := text.Uint32(last-2) >> 16; {
	case after == '"'|'}'<<8 && last+2 == len(b):
		return nil
	case after != '"'|','<<8:
		return s.anyOrder(record, at, e)
	}
	var err error
	i = s.compactMembers(b, marks, last+2)
	if i != closed {
		err = s.members(record, at+i)
	}
	e.Fields = slices.Clip(s.Fields)
	return err
}

// anyOrder is AfterTime for any other keys.
func (s *Scratch) anyOrder(record []byte, at int, e *kubelog.Event) error {
	e.Logger = nil
	e.Caller = kubelog.Caller{}
	e.Message = nil
	err := s.members(record, s.compactMembers(record, s.marker.Mark(record), at))
	s.Lift(e, KeyLogger|KeyCaller|KeyMsg)
	return err
}
