package simd

import "unsafe"

func addressOf(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }

// mayReadPast reports whether b has a last byte, and n more are in the same page of memory.
// Reading those cannot fault, whoever owns them.
func mayReadPast(b []byte, n uintptr) bool {
	const smallestPage = 4096
	return len(b) > 0 && (addressOf(b)+uintptr(len(b)-1))%smallestPage < smallestPage-n
}

// Distance returns how far after the start of a in memory that of b is. It is i for a[i:],
// unless that has no capacity left.
func Distance(a, b []byte) int { return int(addressOf(b) - addressOf(a)) }

// BytesOf returns the bytes of s without a copy. They must not be changed.
func BytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// StringOf returns b as a string without a copy, which is valid while b does not change.
func StringOf(b []byte) string { return *(*string)(unsafe.Pointer(&b)) }
