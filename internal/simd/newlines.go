// Package simd holds all the assembly and all the unsafe code of this module: kernels that
// find the ends of lines, the bytes that end a JSON string and the end of a JSON object, one
// that copies printable text, one for klog's header, reads without bounds checks, and questions
// about addresses.
//
// The Go functions beside the kernels define what those do. They serve the platforms that
// have no assembly, the purego build tag, and inputs that a kernel cannot load. The kernels
// for long texts load only whole blocks of their input. Those for short ones load past its
// end, and are called only where that cannot fault: see CanOverrun. KlogHeader has its own
// guard, and its Go is in package klog.
package simd

import "bytes"

// block is how many bytes a kernel takes in one step.
const block = 64

// Window is the most that Newlines takes in one call.
const Window = 16 << 10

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
	for text := ViewOf(src); i < len(src); n++ {
		next := bytes.IndexByte(text.Slice(i, len(src)-i), '\n')
		if next < 0 {
			break
		}
		dst[n] = uint16(i + next)
		i += next + 1
	}
	return n
}
