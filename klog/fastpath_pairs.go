package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/decode"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/jsonscan"
	"github.com/kubelog/kubelog/internal/simd"
	"github.com/kubelog/kubelog/internal/word"
)

// plainPairs is the fast path for structured messages. It reads the message at b[at],
// and adds its pairs while they are numbers, booleans or strings without escapes. It
// returns where it stopped, or 0 if the message has escapes, and whether one of those
// pairs could be the logger's name.
//
//	"Starting controller" name="ca-bundle" workers=5
func plainPairs(s *decode.Scratch, b []byte, at int) (message []byte, n int, logger bool) {
	if fastpath.Disabled {
		return nil, 0, false
	}
	text, marks := simd.ViewOf(b), s.Mark(b)
	n = marks.Next(at + 1)
	if n == len(b) || text.Byte(n) != '"' {
		return nil, 0, false
	}
	message, n = text.Slice(at+1, n-at-1), n+1
	for value := afterKey(b, n); value > 0 && len(s.Fields) < decode.MaxFields; {
		var v kubelog.Value
		var end, next int
		if text.Byte(value) == '"' {
			end = marks.Next(value+1) + 1
			if end > len(b) || text.Byte(end-1) != '"' || end < len(b) && text.Byte(end) != ' ' {
				break
			}
			v, next = kubelog.StringValue(text.Slice(value+1, end-value-2)), afterKey(b, end)
		} else {
			end = value + jsonscan.Scalar(b[value:])
			next = afterKey(b, end)
			if end == value || next == 0 && end < len(b) { // "1 of 2" is one value
				break
			}
			v = kubelog.JSONValue(text.Slice(value, end-value))
		}
		s.Fields = append(s.Fields, kubelog.Field{})
		f := &s.Fields[len(s.Fields)-1]
		f.Key = text.Slice(n+1, value-n-2)
		f.Value = v
		logger = logger || text.Uint32(n) == ' '|'l'<<8|'o'<<16|'g'<<24
		n, value = end, next
	}
	return message, n, logger
}

// afterKey returns where the value starts if b[i:] is " key=value", and otherwise 0.
func afterKey(b []byte, i int) int {
	text := simd.ViewOf(b)
	end := i + 1
	limit := min(len(b)-2, i+maxKey)
	// Most keys are a few letters, and a loop's end could not be predicted.
	if end+16 <= limit {
		first, second := word.FirstNonZero(word.NonLetters(text.Word(end))), word.FirstNonZero(word.NonLetters(text.Word(end+8)))
		end += first + second*(first/8)
	} else if end+8 <= limit {
		end += word.FirstNonZero(word.NonLetters(text.Word(end)))
	}
	for class := keyBytes; end < limit && class[text.Byte(end)]; {
		end++
	}
	if end == i+1 || text.Byte(i) != ' ' || text.Byte(end) != '=' {
		return 0
	}
	return end + 1
}
