// Package simd holds the two vector kernels: one finds the ends of lines, the
// other the bytes that end a JSON string.
//
// The Go functions in this file define what the kernels do. They serve the
// platforms that have no assembly, the purego build tag, and the ends of
// buffers: a kernel only sees whole blocks, so it never reads past its input.
package simd

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/kubelog/kubelog/internal/word"
)

// block is how many bytes a kernel takes in one step.
const block = 64

// Window is the most that Newlines takes in one call.
const Window = 8 << 10

// Offsets has room for a Window of nothing but newlines, and for the entries
// that a kernel writes before it knows whether it needs them.
type Offsets [Window + 2]uint16

// Newlines stores the offset of each '\n' of src in dst and returns their
// number. src must be no longer than Window.
func Newlines(dst *Offsets, src []byte) int {
	whole := min(len(src), Window) &^ (block - 1)
	if !vector || whole == 0 {
		return newlinesGo(dst, 0, src, 0)
	}
	return newlinesGo(dst, newlinesVector(dst, src[:whole]), src, whole)
}

// newlinesGo adds the newlines from src[i] on to the n that dst holds.
func newlinesGo(dst *Offsets, n int, src []byte, i int) int {
	for {
		next := bytes.IndexByte(src[i:], '\n')
		if next < 0 {
			return n
		}
		dst[n] = uint16(i + next)
		n, i = n+1, i+next+1
	}
}

// Marks has one bit for each byte of a text, set where the byte is a quote, a
// backslash or a control character, and past the text's end.
type Marks []byte

// Next returns the first marked position at or after i, which must not exceed
// the text's length.
func (m Marks) Next(i int) int {
	for ; ; i += 56 {
		if w := word.At(m, i>>3) >> (i & 7); w != 0 {
			return i + bits.TrailingZeros64(w)
		}
	}
}

// Mark returns the marks of src, in m's storage if that is large enough.
func Mark(m Marks, src []byte) Marks {
	tail := len(src) / block * 8
	if cap(m) < tail+16 {
		m = make(Marks, 2*tail+16)
	}
	m = m[:tail+16]
	rest := uint(len(src) % block)
	var last uint64
	if vector && len(src) >= block {
		last = markVector(m, src) >> 1 >> (block - 1 - rest)
	} else {
		last = markGo(m, src)
	}
	binary.LittleEndian.PutUint64(m[tail:], last|^uint64(0)<<rest)
	binary.LittleEndian.PutUint64(m[tail+8:], ^uint64(0))
	return m
}

// markGo stores the marks of src's whole blocks and returns those of the rest.
func markGo(m Marks, src []byte) uint64 {
	for ; len(src) >= block; src, m = src[block:], m[8:] {
		markBlock((*[8]byte)(m), (*[block]byte)(src))
	}
	var padded [block]byte
	var last [8]byte
	copy(padded[:], src)
	markBlock(&last, &padded)
	return binary.LittleEndian.Uint64(last[:])
}

func markBlock(m *[8]byte, src *[block]byte) {
	for i := range m {
		// The product gathers the eight high bits in its top byte.
		m[i] = byte(word.Specials(word.At(src[:], 8*i)) * 0x0002040810204081 >> 56)
	}
}
