package kubelog

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/fastpath"
)

func FuzzErrorKindOf(f *testing.F) {
	for _, row := range errorPhrases {
		for _, phrase := range row.phrases {
			for before := range lookStep {
				f.Add([]byte("..."[:before] + phrase))
			}
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got := ErrorKindOf(text)
		fastpath.Without(func() { require.Equal(t, ErrorKindOf(text), got) })
	})
}
