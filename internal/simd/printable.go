package simd

import (
	"encoding/binary"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// Overrun is how far past a short text the kernels for those may read, and write.
const Overrun = 32

// Stops is two bytes, in its low and its high half.
type Stops uint16

// CopyPrintable copies src to dst for as long as its bytes are printable ASCII and not
// among the stops, and returns how many that was. dst must be Overrun bytes longer than
// src, and all of that may change.
func CopyPrintable(dst, src []byte, stops Stops) int {
	_ = dst[len(src)+Overrun-1]
	if CanOverrun(src) {
		return CopyPrintableFast(&dst[0], src, stops)
	}
	return copyPrintableGo(dst, src, byte(stops), byte(stops>>8))
}

// CanOverrun reports whether there are kernels, and they may read Overrun bytes past src.
func CanOverrun(src []byte) bool { return vector && mayReadPast(src, Overrun) }

// CopyPrintableFast is CopyPrintable without its checks, for a src that CanOverrun. It is inlined.
func CopyPrintableFast(dst *byte, src []byte, stops Stops) int {
	return copyPrintableVector(dst, src, stops)
}

func copyPrintableGo(dst, src []byte, stop1, stop2 byte) (n int) {
	const ones = word.Ones
	for ; n+8 <= len(src); n += 8 {
		w := word.At(src, n)
		binary.LittleEndian.PutUint64(dst[n:], w)
		unprintable := (w - ones*' ') | (w + ones) | w
		stops := (w ^ ones*uint64(stop1) - ones) | (w ^ ones*uint64(stop2) - ones)
		if found := (unprintable | stops) & word.Highs; found != 0 {
			return n + word.FirstNonZero(found)
		}
	}
	for ; n < len(src); n++ {
		c := src[n]
		if printable := ' ' <= c && c <= '~'; !printable || c == stop1 || c == stop2 {
			break
		}
		dst[n] = c
	}
	return n
}
