package jsonwrite

import (
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/simd"
)

// quote writes text as a string, and then the byte after. Most texts fit and need no
// escape, and take one call of a kernel. That saves 7% of the instructions of printing etcd's log.
func (w *Writer) quote(text []byte, after byte) {
	start := int(w.end) + len(`"`)
	end := start + len(text)
	if end >= flushSize || !simd.CanOverrun(text) || fastpath.Disabled {
		w.flushIfFull()
		w.Raw(`"`)
		w.quoteRest(text, after)
		return
	}
	out := simd.ViewOf(w.buf[:])
	out.Put(start-1, '"')
	w.end = uint16(end + len(`",`))
	if n := simd.CopyPrintableFast(&w.buf[uint16(start)], text, quoteStops); n < len(text) {
		w.end = uint16(start + n)
		w.quoteRest(text[n:], after)
		return
	}
	out.Put(end, '"')
	out.Put(end+1, after)
}

// quoteWord is quote for a word that is known to need no escape. Its overlapping
// copies save 6% of the instructions of printing etcd's log.
func (w *Writer) quoteWord(s string, after byte) {
	n := len(s)
	if n == 0 || n > 16 || w.end >= flushSize || fastpath.Disabled {
		w.quote(simd.BytesOf(s), after)
		return
	}
	out, text := simd.ViewOf(w.room()[:]), simd.ViewOfString(s)
	w.advance(n + len(`"",`))
	out.Put(0, '"')
	switch {
	case n >= 8:
		out.PutWord(1, text.Word(0))
		out.PutWord(1+n-8, text.Word(n-8))
	case n >= 4:
		out.PutWord(1, uint64(text.Uint32(0)))
		out.PutWord(1+n-4, uint64(text.Uint32(n-4)))
	default:
		out.Put(1, text.Byte(0))
		out.Put(1+n>>1, text.Byte(n>>1))
		out.Put(n, text.Byte(n-1))
	}
	out.Put(n+1, '"')
	out.Put(n+2, after)
}
