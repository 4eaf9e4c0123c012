package simd

import "unsafe"

// OffsetIn returns where part starts in whole. If it lies elsewhere in memory, the
// result is len(whole) or more.
func OffsetIn(whole, part []byte) uintptr {
	return uintptr(unsafe.Pointer(unsafe.SliceData(part))) - uintptr(unsafe.Pointer(unsafe.SliceData(whole)))
}
