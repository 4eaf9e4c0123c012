//go:build !(amd64 || arm64) || race

package simd

import "encoding/binary"

// A View reads the bytes of a slice. This version panics where the one in view.go
// would stray outside it.
type View struct{ b []byte }

// ViewOf returns a View of b.
func ViewOf(b []byte) View { return View{b[:len(b):len(b)]} }

// ViewOfString returns a View of s, which is for reading only.
func ViewOfString(s string) View { return View{BytesOf(s)} }

// Byte returns b[i].
func (v View) Byte(i int) byte { return v.b[i] }

// Uint32 returns b[i:i+4], with b[i] in the lowest bits.
func (v View) Uint32(i int) uint32 { return binary.LittleEndian.Uint32(v.b[i:]) }

// Word returns b[i:i+8], with b[i] in the lowest bits.
func (v View) Word(i int) uint64 { return binary.LittleEndian.Uint64(v.b[i:]) }

// Slice returns b[i:i+n:i+n]. b[i] must exist even if n is 0.
func (v View) Slice(i, n int) []byte {
	_ = v.b[i]
	return v.b[i : i+n : i+n]
}

// Put sets b[i].
func (v View) Put(i int, c byte) { v.b[i] = c }

// PutWord sets b[i:i+8] to what Word would return w for.
func (v View) PutWord(i int, w uint64) { binary.LittleEndian.PutUint64(v.b[i:], w) }

// Put32 copies the 32 bytes at src[j] to b[i].
func (v View) Put32(i int, src View, j int) { copy(v.b[i:i+32], src.b[j:j+32]) }
