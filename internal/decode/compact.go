package decode

import (
	"math/bits"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/jsonscan"
	"github.com/kubelog/kubelog/internal/simd"
	"github.com/kubelog/kubelog/internal/word"
)

// This file is the fast path of json.go: JSON without spaces, as loggers write it.
// It goes from mark to mark, so all between two marks is known to be ordinary text.
// It reports no damage. It just stops, and leaves that member to the slow path.

// These stand in for a position.
const (
	closed  = -1 // the object has ended with the record
	unusual = -2 // the value is for the slow path
)

// What follows a string, from its closing quote on.
const (
	threeBytes  = 1<<24 - 1
	thenString  = '"' | ':'<<8 | '"'<<16
	thenNextKey = '"' | ','<<8 | '"'<<16
)

// compact adds the members from b[i] on, and returns where it stopped, or closed.
func (s *Scratch) compact(b []byte, marks simd.Marks, i int) int {
	text, last := simd.ViewOf(b), len(b)-4 // the last place with four bytes to read
	if i > last || text.Byte(i) != '"' {
		return i
	}
	room := s.Fields[:min(cap(s.Fields), MaxFields)]
	n := len(s.Fields)
	for ; uint(n) < uint(len(room)); n++ {
		w := marks.Window(i + 1)
		if w == 0 {
			break
		}
		key := i + 1 + bits.TrailingZeros64(w)
		if key > last {
			break
		}
		f := &room[n]
		f.Key = text.Slice(i+1, key-(i+1))
		if text.Uint32(key)&threeBytes == thenString {
			end := marks.Next(key + 3)
			if end <= last && text.Uint32(end)&threeBytes == thenNextKey {
				f.Value, i = kubelog.StringValue(text.Slice(key+3, end-(key+3))), end+2
				continue
			}
		}
		end := s.compactValue(b, marks, key, &f.Value)
		if end == len(b)-1 && text.Byte(end) == '}' {
			n, i = n+1, closed
			break
		}
		if uint(end) > uint(last) || uint16(text.Uint32(end)) != ','|'"'<<8 {
			break
		}
		i = end + 1
	}
	s.Fields = s.Fields[:n]
	return i
}

// compactValue reads the value after the key whose closing quote should be b[key],
// and returns where it ends, or unusual. b[key+3] exists.
func (s *Scratch) compactValue(b []byte, marks simd.Marks, key int, v *kubelog.Value) int {
	text, at := simd.ViewOf(b), key+2
	if uint16(text.Uint32(key)) != '"'|':'<<8 {
		return unusual
	}
	end := at + 1
	switch c := text.Byte(at); {
	case c == '"':
		if end = marks.Next(end); end == len(b) || text.Byte(end) != '"' {
			return s.unescape(b, marks, at, v)
		}
		*v = kubelog.StringValue(text.Slice(at+1, end-(at+1)))
		return end + 1
	case c-'1' < 9:
		for end < len(b) && word.IsDigit(text.Byte(end)) {
			end++
		}
	case c == '[' && text.Byte(end) == '"':
		for end = marks.Next(end + 1); end+4 <= len(b) && text.Uint32(end)&threeBytes == thenNextKey; {
			end = marks.Next(end + 3)
		}
		if end+2 > len(b) || text.Byte(end) != '"' || text.Byte(end+1) != ']' {
			return anyValue(b, at, v)
		}
		end += 2
	default:
		return anyValue(b, at, v)
	}
	if end < len(b) && text.Byte(end) != ',' && text.Byte(end) != '}' { // 1.5, 1e3
		return anyValue(b, at, v)
	}
	*v = kubelog.JSONValue(text.Slice(at, end-at))
	return end
}

// anyValue is compactValue for the value at b[at], which is no string.
func anyValue(b []byte, at int, v *kubelog.Value) int {
	scan := jsonscan.Scanner{Src: b, Pos: at}
	if b[at] <= ' ' {
		return unusual
	}
	if *v = kubelog.JSONValue(scan.Raw()); scan.Problem != "" {
		return unusual
	}
	return scan.Pos
}

// unescape is compactValue for the string at b[at], which has escapes. It is
// fastest with \", of which etcd's requests are full.
func (s *Scratch) unescape(b []byte, marks simd.Marks, at int, v *kubelog.Value) int {
	const step = 32
	start := len(s.Buf)
	if need := len(b) - at + step; cap(s.Buf)-start < need {
		s.Buf, start = make([]byte, 0, 2*start+need), 0 // earlier values keep the old one
	}
	buf := s.Buf[:cap(s.Buf)]
	text, out, n := simd.ViewOf(b), simd.ViewOf(buf), start
	for from, next := at+1, at+1; ; {
		end := marks.Next(next)
		if end+step > len(b) {
			copy(buf[n:], b[from:end])
		} else {
			for i := 0; i < end-from; i += step {
				out.Put32(n+i, text, from+i)
			}
		}
		if n += end - from; end+2 > len(b) {
			break
		}
		if text.Byte(end) == '"' {
			s.Buf, *v = s.Buf[:n], kubelog.StringValue(buf[start:n])
			return end + 1
		}
		if c := text.Byte(end + 1); text.Byte(end) != '\\' || c != '"' && c != '\\' {
			break
		}
		from, next = end+1, end+2
	}
	scan := jsonscan.Scanner{Src: b, Pos: at}
	if *v = kubelog.StringValue(scan.String(&s.Buf)); scan.Problem != "" {
		return unusual
	}
	return scan.Pos
}
