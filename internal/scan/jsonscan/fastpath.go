package jsonscan

import "github.com/kubelog/kubelog/internal/simd"

// What follows a string in JSON without spaces, from its closing quote on. Compare it with a
// simd.View's Uint32 under the mask ThreeBytes.
const (
	ThreeBytes  = 1<<24 - 1
	ThenString  = '"' | ':'<<8 | '"'<<16
	ThenNextKey = '"' | ','<<8 | '"'<<16
)

// commonEscapes has those that mean the same in JSON and in Go.
var commonEscapes = [256]byte{'"': '"', '\\': '\\', 'n': '\n', 't': '\t'}

// AppendUnescaped is the fast path of Scanner.AppendString, for the escapes that etcd's
// requests and klog's errors are full of. It appends the string that starts at src[from],
// after its quote, to *buf. It returns that text and where the string has ended, or else 0
// for the end. marks must be those of src.
//
// If *buf has too little room, it gets a new one. Earlier texts keep the old.
//
// It saves a Reader of etcd's, klog's or the audit log 8% to 11% of its instructions.
func AppendUnescaped(buf *[]byte, src []byte, from int, marks simd.Marks) (text []byte, end int) {
	if need := len(src) - from + copyStep; cap(*buf)-len(*buf) < need {
		*buf = make([]byte, 0, 2*len(*buf)+need)
	}
	out := simd.ViewOf((*buf)[len(*buf):cap(*buf)])
	n, end := copyUnescaped(out, simd.ViewOf(src), marks, from, len(src))
	*buf = (*buf)[:len(*buf)+n]
	return out.Slice(0, n), end
}

const copyStep = 32

// copyUnescaped copies the string that starts at from. It returns how much it copied and
// where the string ends, or 0. out must have a copyStep to spare.
func copyUnescaped(out, text simd.View, marks simd.Marks, from, size int) (n, end int) {
	for shift := -from; ; shift-- { // from a place in text to that in out
		end = marks.Next(from)
		if end+copyStep <= size {
			for ; from < end; from += copyStep {
				out.Put32(from+shift, text, from)
			}
		} else {
			for ; from < end && from+8 <= size; from += 8 {
				out.PutWord(from+shift, text.Word(from))
			}
			for ; from < end; from++ {
				out.Put(from+shift, text.Byte(from))
			}
			if end == size || (end+1 == size && text.Byte(end) != '"') {
				return 0, 0
			}
		}
		if text.Byte(end) == '"' {
			return end + shift, end + 1
		}
		switch c := commonEscapes[text.Byte(end+1)]; {
		case c != 0 && text.Byte(end) == '\\':
			out.Put(end+shift, c)
			from = end + 2
		case end+6 <= size && string(text.Slice(end, 6)) == `\u0026`: // in the query of a URI
			out.Put(end+shift, '&')
			from = end + 6
			shift -= 4
		default:
			return 0, 0
		}
	}
}
