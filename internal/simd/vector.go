//go:build (amd64 || arm64) && !purego

package simd

// newlinesVector is Newlines for one or more whole blocks.
//
//go:noescape
func newlinesVector(dst *Offsets, src []byte) int

// markVector stores the marks of src's whole blocks, of which there is at least
// one, and returns those of its last 64 bytes.
//
//go:noescape
func markVector(dst *byte, src []byte) uint64

// classifyVector stores the classes of each of src's blocks, of which there is at
// least one.
//
//go:noescape
func classifyVector(dst *blockClasses, src []byte)

// copyPrintableVector is CopyPrintable for a src that is not empty. It reads as far past
// src as it may write.
//
//go:noescape
func copyPrintableVector(dst *byte, src []byte, stops Stops) int

// indexMarkVector is IndexNeedsEscape for an i within src. It reads less than Overrun
// bytes past src.
//
//go:noescape
func indexMarkVector(src []byte, i int) int
