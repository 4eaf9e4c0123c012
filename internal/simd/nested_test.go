package simd

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNestedLen(t *testing.T) {
	for _, value := range []string{`{}`, `[[],{}]`, `{"a":"}]"}`, `["\"]","\\"]`, `["\\\"\\"]`, strings.Repeat("[", 500) + strings.Repeat("]", 500)} {
		// Each byte gets to be the last of a block, and of a batch of blocks.
		for _, base := range []int{0, 15 * block} {
			for pad := range 2 * block {
				text := value[:1] + strings.Repeat(" ", base+pad) + value[1:]
				require.Equal(t, len(text), NestedLen([]byte(text)), text)
				require.Equal(t, len(text), NestedLen([]byte(text+strings.Repeat(`],"`, 50))), text)
				require.Zero(t, NestedLen([]byte(text[:len(text)-1])), text)
			}
		}
	}
}

func TestNestedLenOnRandomText(t *testing.T) {
	const syntax = `{{[[]}}"""\\ax;=Z|`
	rng := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		text := make([]byte, rng.IntN(3000))
		for i := range text {
			text[i] = syntax[rng.IntN(len(syntax))]
		}
		checkNestedLen(t, text)
	}
}

// checkNestedLen compares the kernel with the loop over bytes.
func checkNestedLen(t *testing.T, text []byte) {
	text = append([]byte("[[[["), text...)
	require.Equal(t, new(nesting).passBytes(text), NestedLen(text), "%s", text)
}
