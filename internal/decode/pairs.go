package decode

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/simd"
)

// MaxKey is the longest key of a klog pair.
const MaxKey = 128

// PlainPairs is the fast path for klog's structured messages. It reads the message
// that b starts with and adds its pairs, as far as these are quoted and have no
// escapes. It returns how far that was, which is 0 if the message has escapes.
//
//	"Starting controller" name="ca-bundle" pod="shop/web-0"
func (s *Scratch) PlainPairs(b []byte) (message []byte, n int) {
	text, marks := simd.ViewOf(b), s.marker.Mark(b)
	n = marks.Next(1)
	if n == len(b) || text.Byte(n) != '"' {
		return nil, 0
	}
	message = text.Slice(1, n-1)
	for n++; n+len(` k=""`) <= len(b) && len(s.Fields) < MaxFields; {
		key := n + 1
		open := marks.Next(key)
		if open == len(b) || text.Byte(open) != '"' || text.Byte(n) != ' ' || text.Byte(key) == ' ' ||
			open-key > MaxKey || text.Index('=', key, len(b)) != open-1 {
			break
		}
		end := marks.Next(open + 1)
		if end == len(b) || text.Byte(end) != '"' || end+1 < len(b) && text.Byte(end+1) != ' ' {
			break
		}
		s.Fields = append(s.Fields, kubelog.Field{})
		f := &s.Fields[len(s.Fields)-1]
		f.Key, f.Value = text.Slice(key, open-1-key), kubelog.StringValue(text.Slice(open+1, end-open-1))
		n = end + 1
	}
	return message, n
}
