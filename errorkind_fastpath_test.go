package kubelog

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/fastpath"
)

func FuzzErrorKindOf(f *testing.F) {
	require.LessOrEqual(f, len(errorSearches), 64)
	for _, s := range errorSearches {
		for before := range gramStep {
			f.Add(append([]byte("...")[:before], s.phrase...))
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got := ErrorKindOf(text)
		fastpath.Without(func() { require.Equal(t, ErrorKindOf(text), got) })
	})
}
