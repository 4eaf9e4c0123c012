//go:build (amd64 || arm64) && !race

package simd

import "unsafe"

// These functions compare text with a constant word by word, where Go would make a call.
// They are small enough for their callers to be inlined too. constant_checked.go defines them.

// HasAt reports whether b[i:] starts with s, which has 8 to 16 bytes.
func HasAt(b []byte, i int, s string) bool {
	if i+len(s) > len(b) {
		return false
	}
	x := unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i)
	y := unsafe.Pointer(unsafe.StringData(s))
	return *(*uint64)(x) == *(*uint64)(y) && *(*uint64)(unsafe.Add(x, len(s)-8)) == *(*uint64)(unsafe.Add(y, len(s)-8))
}

// HasLongAt is HasAt for an s of 16 to 32 bytes.
func HasLongAt(b []byte, i int, s string) bool {
	if i+len(s) > len(b) {
		return false
	}
	x := unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i)
	y := unsafe.Pointer(unsafe.StringData(s))
	return *(*[16]byte)(x) == *(*[16]byte)(y) && *(*[16]byte)(unsafe.Add(x, len(s)-16)) == *(*[16]byte)(unsafe.Add(y, len(s)-16))
}

// Is reports whether b is s, which has 8 to 16 bytes.
func Is(b []byte, s string) bool {
	x := unsafe.Pointer(unsafe.SliceData(b))
	y := unsafe.Pointer(unsafe.StringData(s))
	return len(b) == len(s) && *(*uint64)(x) == *(*uint64)(y) && *(*uint64)(unsafe.Add(x, len(s)-8)) == *(*uint64)(unsafe.Add(y, len(s)-8))
}

// IsLong is Is for an s of 16 to 32 bytes.
func IsLong(b []byte, s string) bool {
	x := unsafe.Pointer(unsafe.SliceData(b))
	y := unsafe.Pointer(unsafe.StringData(s))
	return len(b) == len(s) && *(*[16]byte)(x) == *(*[16]byte)(y) && *(*[16]byte)(unsafe.Add(x, len(s)-16)) == *(*[16]byte)(unsafe.Add(y, len(s)-16))
}
