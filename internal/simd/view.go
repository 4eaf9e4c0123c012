//go:build (amd64 || arm64) && !race

package simd

import "unsafe"

// A View reads bytes without checking bounds, for the few loops in which the
// checks cost more than the work. Its user must stay inside the slice that it was
// made from. view_checked.go defines it, and replaces it under the race detector.
type View struct{ base unsafe.Pointer }

// ViewOf returns a View of b.
func ViewOf(b []byte) View { return View{unsafe.Pointer(unsafe.SliceData(b))} }

// ViewOfString returns a View of s, which is for reading only.
func ViewOfString(s string) View { return View{unsafe.Pointer(unsafe.StringData(s))} }

// Byte returns b[i].
func (v View) Byte(i int) byte { return *(*byte)(unsafe.Add(v.base, i)) }

// Uint32 returns b[i:i+4], with b[i] in the lowest bits.
func (v View) Uint32(i int) uint32 { return *(*uint32)(unsafe.Add(v.base, i)) }

// Word returns b[i:i+8], with b[i] in the lowest bits.
func (v View) Word(i int) uint64 { return *(*uint64)(unsafe.Add(v.base, i)) }

// Slice returns b[i:i+n:i+n]. b[i] must exist even if n is 0, and n is below 4 GiB.
func (v View) Slice(i, n int) []byte {
	return (*[1 << 32]byte)(unsafe.Add(v.base, i))[:uint32(n):uint32(n)]
}

// Put sets b[i].
func (v View) Put(i int, c byte) { *(*byte)(unsafe.Add(v.base, i)) = c }

// PutWord sets b[i:i+8] to what Word would return w for.
func (v View) PutWord(i int, w uint64) { *(*uint64)(unsafe.Add(v.base, i)) = w }

// Put32 copies the 32 bytes at src[j] to b[i].
func (v View) Put32(i int, src View, j int) {
	to, from := (*[2][16]byte)(unsafe.Add(v.base, i)), (*[2][16]byte)(unsafe.Add(src.base, j))
	to[0] = from[0] // in halves, as the whole would be a call to memmove
	to[1] = from[1]
}
