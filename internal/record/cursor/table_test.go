package cursor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/record/cursor"
)

func TestTableFindsEveryPhrase(t *testing.T) {
	phrases := map[string]int{}
	for i := range 1000 {
		phrases[fmt.Sprintf("%03d phrase", i)] = i
		phrases[fmt.Sprintf("same start %d", i)] = -i // some extend others
	}
	table := cursor.NewTable(phrases)
	require.Len(t, table.Phrases(), len(phrases))
	for phrase, want := range phrases {
		got, n := table.Match([]byte(phrase + ", and more"))
		require.Equal(t, []int{want, len(phrase)}, []int{got, n}, phrase)
	}
	for _, other := range []string{"", "sam", "same start", "1000 phrase"} {
		_, n := table.Match([]byte(other))
		require.Zero(t, n, other)
	}
}

func TestTableRefusesShortPhrase(t *testing.T) {
	require.PanicsWithValue(t, `cursor: the phrase "GET" is shorter than 4 bytes`, func() { cursor.NewTable(map[string]int{"GET": 1}) })
}

func TestIndexOfLongPhrase(t *testing.T) {
	start := strings.Repeat("a", 40)
	text := []byte(start + "x" + start + "y")
	require.Equal(t, []int{0, 41, -1}, []int{cursor.Index(text, start+"x"), cursor.Index(text, start+"y"), cursor.Index(text, start+"z")})
	phrase := start + "y"
	require.Zero(t, testing.AllocsPerRun(3, func() { cursor.Index(text, phrase) }))
}
