package decode

import (
	"math/bits"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// This file is the fast path of json.go: JSON without spaces, as loggers write it.
// It goes from mark to mark, so all between two marks is known to be ordinary text.
// It reports no damage. It just stops, and leaves that member to the slow path.
// It saves a Reader of etcd's log 49% of its instructions.

// These stand in for a position.
const (
	closed  = -1 // the object has ended with the record
	unusual = -2 // the value is for the slow path
)

// AddCompact adds the members from b[i] on, and reports whether they were all usual
// and their object ends with b. marks must be those of b.
func (s *Scratch) AddCompact(b []byte, marks simd.Marks, i int) bool {
	return s.compactMembers(b, marks, i) == closed
}

// compactMembers adds the members from b[i] on, and returns where it stopped, or closed.
func (s *Scratch) compactMembers(b []byte, marks simd.Marks, i int) int {
	text := simd.ViewOf(b)
	if fastpath.Disabled || i >= len(b) || text.Byte(i) != '"' {
		return i
	}
	room, n := s.Fields[:min(cap(s.Fields), MaxFields)], len(s.Fields)
	for i++; ; n++ {
		var value int
		n, i, value = plainMembers(room, n, text, marks, i, len(b)-4)
		if value == 0 {
			break
		}
		end := s.otherValue(b, marks, value, &room[n].Value)
		if end == len(b)-1 && text.Byte(end) == '}' {
			n, i = n+1, closed+1
			break
		}
		if end < 0 || end+2 > len(b) || text.Byte(end) != ',' || text.Byte(end+1) != '"' {
			break
		}
		i = end + 2
	}
	s.Fields = s.Fields[:n]
	return i - 1
}

// plainMembers fills room[n:] with the members from the key that starts at i, while
// their values are strings without escapes or whole numbers. last is the last place
// with four bytes to read. It returns the new n and i. If only the value stopped
// it, room[n] has the key, and value is where that starts.
//
// It makes no call, so that all stays in registers.
func plainMembers(room []kubelog.Field, n int, text simd.View, marks simd.Marks, i, last int) (_, _, value int) {
	for ; uint(n) < uint(len(room)); n++ {
		w := marks.Window(i)
		if w == 0 {
			break
		}
		size := bits.TrailingZeros64(w)
		if i+size > last {
			break
		}
		f := &room[n]
		f.Key = text.Slice(i, size)
		quote := i + size

		if text.Uint32(quote)&jsonscan.ThreeBytes == jsonscan.ThenString {
			var end int
			w &= w - 1
			if w&(w-1) != 0 { // the window reaches the value's end too
				end = i + bits.TrailingZeros64(w&(w-1))
			} else {
				end = marks.Next(quote + 3)
			}
			f.Value = kubelog.StringValue(text.Slice(quote+3, end-quote-3))
			if end <= last && text.Uint32(end)&jsonscan.ThreeBytes == jsonscan.ThenNextKey {
				i = end + 3
				continue
			}
			if end == last+2 && text.Uint32(last)>>16 == '"'|'}'<<8 {
				return n + 1, closed + 1, 0
			}
			return n, i, quote + 2
		}

		if uint16(text.Uint32(quote)) != '"'|':'<<8 {
			break
		}
		end := quote + 3
		if c := text.Byte(quote + 2); c != '0' {
			if !word.IsDigit(c) {
				return n, i, quote + 2
			}
			for end < last+3 && word.IsDigit(text.Byte(end)) {
				end++
			}
		}
		f.Value = kubelog.JSONValue(text.Slice(quote+2, end-quote-2))
		switch {
		case end < last+3 && text.Uint32(end-2)>>16 == ','|'"'<<8:
			i = end + 2
		case end == last+3 && text.Byte(end) == '}':
			return n + 1, closed + 1, 0
		default:
			return n, i, quote + 2
		}
	}
	return n, i, 0
}

// otherValue reads the value at b[at], and returns where it ends, or unusual.
func (s *Scratch) otherValue(b []byte, marks simd.Marks, at int, v *kubelog.Value) int {
	text := simd.ViewOf(b)
	if text.Byte(at) == '"' {
		return s.Unescape(b, marks, at, v)
	}
	if text.Byte(at) == '[' && text.Byte(at+1) == '"' {
		end := marks.Next(at + 2)
		for end+4 <= len(b) && text.Uint32(end)&jsonscan.ThreeBytes == jsonscan.ThenNextKey {
			end = marks.Next(end + 3)
		}
		if end+2 <= len(b) && text.Byte(end) == '"' && text.Byte(end+1) == ']' {
			*v = kubelog.JSONValue(text.Slice(at, end+2-at))
			return end + 2
		}
	}
	return anyValue(b, at, v)
}

// anyValue is otherValue for all but strings.
func anyValue(b []byte, at int, v *kubelog.Value) int {
	scan := jsonscan.Scanner{Src: b, Pos: at}
	if b[at] <= ' ' {
		return unusual
	}
	*v = kubelog.JSONValue(scan.Raw())
	if scan.Problem != "" {
		return unusual
	}
	return scan.Pos
}

// Unescape reads the JSON string at b[at] into v, and returns where it ends, or less
// than 0 if it is damaged.
func (s *Scratch) Unescape(b []byte, marks simd.Marks, at int, v *kubelog.Value) int {
	if text, end := jsonscan.AppendUnescaped(&s.Buf, b, at+1, marks); end > 0 {
		*v = kubelog.StringValue(text)
		return end
	}
	scan := jsonscan.Scanner{Src: b, Pos: at}
	*v = kubelog.StringValue(scan.String(&s.Buf))
	if scan.Problem != "" {
		return unusual
	}
	return scan.Pos
}
