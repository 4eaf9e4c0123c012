package cursor_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/record/cursor"
)

func TestIndexOfLongPhrase(t *testing.T) {
	start := strings.Repeat("a", 40)
	text := []byte(start + "x" + start + "y")
	require.Equal(t, []int{0, 41, -1}, []int{cursor.Index(text, start+"x"), cursor.Index(text, start+"y"), cursor.Index(text, start+"z")})
	phrase := start + "y"
	require.Zero(t, testing.AllocsPerRun(3, func() { cursor.Index(text, phrase) }))
}
