package simd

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
