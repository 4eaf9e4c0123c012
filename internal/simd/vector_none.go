//go:build !(amd64 || arm64) || purego

package simd

const vector = false

// Nothing calls these while vector is false; they let the callers compile.
var (
	newlinesVector func(*Offsets, []byte) int
	classifyVector func(*blockClasses, []byte)
	markVector     func(*byte, []byte) uint64

	copyPrintableVector func(*byte, []byte, Stops) int
	indexMarkVector     func([]byte, int) int
)
