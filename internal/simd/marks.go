package simd

import (
	"math/bits"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// Marks has one bit for each byte of a text, set where the byte is a quote, a
// backslash or a control character, and at the text's end.
type Marks struct{ bits View }

// Window returns the marks from position i on, of which the first 56 are sure.
// i must not exceed the text's length.
func (m Marks) Window(i int) uint64 { return m.bits.Word(i>>3) >> (i & 7) }

// Next returns the first marked position at or after i, which must not exceed
// the text's length.
func (m Marks) Next(i int) int {
	for ; ; i += 56 {
		if w := m.Window(i); w != 0 {
			return i + bits.TrailingZeros64(w)
		}
	}
}

// A Marker owns the memory of one Marks. The zero value is ready.
type Marker struct{ bits []byte }

// Mark returns the marks of src, which are valid until its next call.
func (m *Marker) Mark(src []byte) Marks {
	if len(m.bits) < len(src)>>3+16 {
		m.bits = make([]byte, len(src)>>2+32)
	}
	bits := ViewOf(m.bits)
	var last uint64
	if vector && len(src) >= block {
		last = (markVector(&m.bits[0], src)>>1 | 1<<63) >> (^len(src) & 63)
	} else {
		last = markGo(m.bits, src) | 1<<(len(src)&63)
	}
	tail := len(src) >> 6 << 3
	bits.PutWord(tail, last)
	bits.PutWord(tail+8, ^uint64(0))
	return Marks{bits}
}

// markGo stores the marks of src's whole blocks and returns those of the rest.
func markGo(dst, src []byte) uint64 {
	size := len(src)
	if size < 8 {
		var padded [8]byte
		copy(padded[:], src)
		return markGo(dst, padded[:]) & (1<<size - 1)
	}
	// As variables these stay in registers; constants are built anew for every word.
	// With the unrolling below, that saves a Reader without kernels 7% to 10% of its instructions.
	low := masks.low
	flip := masks.flip
	control := masks.control
	backslash := masks.backslash
	gather := masks.gather
	special := func(w uint64) uint64 {
		// Flipping bit 1 moves the quote to just above the control characters.
		flipped := w&low ^ flip
		return ^((flipped+control)&(flipped^backslash+low) | w | low)
	}
	text, i := ViewOf(src), 0
	for fours := size >> 5 << 2; i < fours; i += 4 {
		m := (*[4]byte)(ViewOf(dst).Slice(i, 4))
		m[0] = byte(special(text.Word(8*i)) * gather >> 56)
		m[1] = byte(special(text.Word(8*i+8)) * gather >> 56)
		m[2] = byte(special(text.Word(8*i+16)) * gather >> 56)
		m[3] = byte(special(text.Word(8*i+24)) * gather >> 56)
	}
	for ; i < size>>3; i++ {
		dst[i] = byte(special(text.Word(8*i)) * gather >> 56)
	}
	// The last word overlaps the one before it.
	dst[i] = byte(special(text.Word(size-8))*gather>>56) >> (8 - size&7)
	return word.At(dst, size>>6<<3) & (1<<(size&63) - 1)
}

var masks = struct{ low, flip, control, backslash, gather uint64 }{
	low:       word.Ones * 0x7f,
	flip:      word.Ones * 2,
	control:   word.Ones * (0x80 - 0x21), // carries into bit 7 from above the quote
	backslash: word.Ones * ('\\' ^ 2),
	gather:    0x0002040810204081, // a product with it has all high bits in its top byte
}
