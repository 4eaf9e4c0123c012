package simd

import "github.com/kubelog/kubelog/internal/word"

// HasPrefix is bytes.HasPrefix without a call, for a prefix of 8 bytes or more
// that is no longer than b.
func HasPrefix(b, prefix []byte) bool {
	x, y := ViewOf(b), ViewOf(prefix)
	for i := len(prefix) - 8; i > 0; i -= 8 {
		if x.Word(i) != y.Word(i) {
			return false
		}
	}
	return x.Word(0) == y.Word(0)
}

// Index returns the position of the first c at or after i, or -1 if there is none
// in the whole words between there and size.
func (v View) Index(c byte, i, size int) int {
	for ; i+8 <= size; i += 8 {
		if found := word.Equal(v.Word(i), c); found != 0 {
			return i + word.First(found)
		}
	}
	return -1
}
