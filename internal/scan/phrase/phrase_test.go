package phrase_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/scan/phrase"
)

func TestTableFindsEveryPhrase(t *testing.T) {
	phrases := map[string]int{}
	for i := range 1000 {
		phrases[fmt.Sprintf("%03d phrase", i)] = i
		phrases[fmt.Sprintf("same start %d", i)] = -i // some extend others
	}
	table := phrase.NewTable(phrases)
	require.Len(t, table.Phrases(), len(phrases))
	for text, want := range phrases {
		got, n := table.Match([]byte(text + ", and more"))
		require.Equal(t, []int{want, len(text)}, []int{got, n}, text)
	}
	for _, other := range []string{"", "sam", "same start", "1000 phrase"} {
		_, n := table.Match([]byte(other))
		require.Zero(t, n, other)
	}
}

func TestAllYieldsEveryMatch(t *testing.T) {
	var table phrase.Table[int]
	for i, text := range []string{"failed", "failed to list", "failed to watch", "failed"} {
		table.Add(text, i)
	}
	require.Equal(t, []int{3, 1, 0}, slices.Collect(table.All([]byte("failed to list pods"))))
	require.Empty(t, slices.Collect(table.All([]byte("fai"))))
}

func TestTableRefusesShortPhrase(t *testing.T) {
	require.PanicsWithValue(t, `phrase: "GET" is shorter than 4 bytes`, func() { phrase.NewTable(map[string]int{"GET": 1}) })
}
