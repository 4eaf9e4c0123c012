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
	text, whole := ViewOf(src), len(src)&^(block-1)
	for i := 0; i < whole; i += 32 {
		m := dst[i>>3 : i>>3+4]
		m[0], m[1] = markWord(text.Word(i)), markWord(text.Word(i+8))
		m[2], m[3] = markWord(text.Word(i+16)), markWord(text.Word(i+24))
	}
	if len(src) < 8 {
		var padded [8]byte
		copy(padded[:], src)
		return uint64(markWord(word.At(padded[:], 0))) & (1<<len(src) - 1)
	}
	// The last word overlaps the one before it.
	rest := len(src) - whole
	last := uint64(markWord(text.Word(len(src)-8))) >> (8 - rest&7) << (rest &^ 7)
	for i := 0; i+8 <= rest; i += 8 {
		last |= uint64(markWord(text.Word(whole+i))) << (i & 63)
	}
	return last
}

// markWord gathers the eight high bits of a word's Specials by multiplying.
func markWord(w uint64) byte { return byte(word.Specials(w) * 0x0002040810204081 >> 56) }
