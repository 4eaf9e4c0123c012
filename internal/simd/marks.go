package simd

import (
	"encoding/binary"
	"math/bits"

	"github.com/kubelog/kubelog/internal/word"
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
	tail := len(src) >> 6 << 3
	if len(m.bits) < tail+16 {
		m.bits = make([]byte, 2*tail+16)
	}
	var last uint64
	if rest := len(src) & (block - 1); vector && len(src) >= block {
		last = (markVector(&m.bits[0], src)>>1 | 1<<63) >> (block - 1 - rest)
	} else {
		last = markGo(m.bits, src) | 1<<rest
	}
	end := m.bits[tail : tail+16]
	binary.LittleEndian.PutUint64(end, last)
	binary.LittleEndian.PutUint64(end[8:], ^uint64(0))
	return Marks{ViewOf(m.bits)}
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
	low, flip, control, backslash, gather := masks.low, masks.flip, masks.control, masks.backslash, masks.gather
	mark := func(w uint64) byte {
		// Flipping bit 1 moves the quote to just above the control characters.
		ordinary := (w&low^flip+control)&(w&low^backslash+low) | w
		return byte(^(ordinary | low) * gather >> 56)
	}
	text, i := ViewOf(src), 0
	for ; i < size>>3-3; i += 4 {
		m := dst[i : i+4 : i+4]
		m[0] = mark(text.Word(8 * i))
		m[1] = mark(text.Word(8*i + 8))
		m[2] = mark(text.Word(8*i + 16))
		m[3] = mark(text.Word(8*i + 24))
	}
	for ; i < size>>3; i++ {
		dst[i] = mark(text.Word(8 * i))
	}
	// The last word overlaps the one before it.
	dst[i] = mark(text.Word(size-8)) >> (8 - size&7)
	return word.At(dst, size>>6<<3) & (1<<(size&63) - 1)
}

var masks = struct{ low, flip, control, backslash, gather uint64 }{
	low:       word.Ones * 0x7f,
	flip:      word.Ones * 2,
	control:   word.Ones * (0x80 - 0x21), // carries into bit 7 from above the quote
	backslash: word.Ones * '\\',
	gather:    0x0002040810204081, // a product with it has all high bits in its top byte
}
