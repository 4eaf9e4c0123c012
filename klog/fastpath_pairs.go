package klog

import (
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// decodeUsualPairs is the fast path of decodeStructured, for one undamaged line whose
// message has no escapes and whose keys no spaces. It goes from mark to mark, which saves a
// Reader a third of its instructions for such a line.
//
//	"Starting controller" logger="gc" name="ca-bundle" workers=5
func (d *Decoder) decodeUsualPairs(record []byte, at int, e *kubelog.Event) error {
	if fastpath.Disabled {
		return d.decodeStructured(record, at, e)
	}
	s := &d.scratch
	s.Reset()
	text, marks := simd.ViewOf(record), s.Mark(record)
	quote := marks.Next(at + 1)
	if quote == len(record) || text.Byte(quote) != '"' {
		return d.decodeStructured(record, at, e)
	}
	room := s.Fields[:min(cap(s.Fields), decode.MaxFields-1)]
	n := 0
	for i := quote + 1; i < len(record); {
		equals := i + 1
		if i+9 < len(record) { // most keys are a few letters, and a loop's end could not be predicted
			equals += word.FirstNonZero(word.NonLetters(text.Word(equals)))
		}
		if equals+2 >= len(record) || text.Byte(equals) != '=' {
			equals = endOfKey(record, i+1, equals)
		}
		if equals <= i+1 || text.Byte(i) != ' ' || uint(n) >= uint(len(room)) {
			e.Logger = nil
			return d.decodeStructured(record, at, e)
		}
		f := &room[n]
		f.Key = text.Slice(i+1, equals-i-1)
		end := marks.Next(equals + 2)
		if end < len(record) && text.Byte(equals+1) == '"' && text.Byte(end) == '"' {
			f.Value = kubelog.StringValue(text.Slice(equals+2, end-equals-2))
			i = end + 1
		} else {
			i = otherValue(s, record, marks, equals+1, &f.Value)
		}
		switch {
		case i == 0:
			e.Logger = nil
			return d.decodeStructured(record, at, e)
		case string(f.Key) == "logger" && e.Logger == nil && f.Value.Kind() == kubelog.KindString:
			e.Logger = f.Value.Text()
		default:
			n++
		}
	}
	e.Message = text.Slice(at+1, quote-at-1)
	e.Fields = slices.Clip(room[:n])
	return nil
}

// endOfKey returns where the "=" is after the key at b[start], which goes on at least up to
// b[i]. It returns 0 if there is none, or no value after it.
func endOfKey(b []byte, start, i int) int {
	text, limit := simd.ViewOf(b), min(len(b)-1, start+maxKey-1)
	if i+8 <= limit {
		i += word.FirstNonZero(word.NonLetters(text.Word(i)))
	}
	for class := keyBytes; i < limit && class[text.Byte(i)]; {
		i++
	}
	if i >= limit || text.Byte(i) != '=' {
		return 0
	}
	return i
}

// keyFollows reports whether b has a space and a key at b[i].
func keyFollows(b []byte, i int) bool { return b[i] == ' ' && endOfKey(b, i+1, i+1) > i+1 }

// otherValue reads the value at b[at], which is no plain string, into v. It returns where
// that ends, or 0 if it is for the slow path.
func otherValue(s *decode.Scratch, b []byte, marks simd.Marks, at int, v *kubelog.Value) int {
	if b[at] == '"' {
		if text, end := jsonscan.AppendUnescaped(&s.Buf, b, at+1, marks); end > 0 {
			*v = kubelog.StringValue(text)
			return end
		}
	} else if end := at + jsonscan.Scalar(b[at:]); end > at && (end == len(b) || keyFollows(b, end)) {
		*v = kubelog.JSONValue(b[at:end]) // but "1 of 2" is one value
		return end
	}
	p := pairReader{scratch: s, record: b, at: at}
	*v = p.value()
	if p.problem != "" || len(v.Text()) == 0 {
		return 0
	}
	return p.at
}
