package simd

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestComparisonsSeeEveryByte(t *testing.T) {
	const text = "0123456789abcdefghijklmnopqrstuv"
	for size := 8; size <= len(text); size++ {
		hasAt, is := HasAt, Is
		if size > 16 {
			hasAt, is = HasLongAt, IsLong
		}
		s, b := text[:size], []byte("."+text[:size]+".")
		require.True(t, hasAt(b, 1, s) && hasAt(b[:1+size], 1, s) && is(b[1:1+size], s), s)
		require.False(t, hasAt(b[:size], 1, s) || hasAt(b, len(b)+1, s) || is(b[1:], s) || is(b[1:size], s) || is(nil, s), s)
		for i := range size {
			b[1+i] ^= 1
			require.False(t, hasAt(b, 1, s) || is(b[1:1+size], s), "%s", b)
			b[1+i] ^= 1
		}
	}
}
