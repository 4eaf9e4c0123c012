package arena

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatWasHandedOutStaysUntilReset(t *testing.T) {
	for _, a := range []*Arena{nil, new(Arena)} {
		var lists [][]int
		var texts [][]byte
		for i := range 100 {
			lists = append(lists, Append(a, Append(a, nil, i), -i))
			texts = append(texts, a.Copy([]byte{byte(i)}))
			_ = append(PoolOf[int](a).Make(2), 7, 7)
		}
		for i := range lists {
			_ = append(lists[i], 7)
			_ = append(texts[i], 7)
		}
		for i := range lists {
			assert.Equal(t, []int{i, -i}, lists[i])
			assert.Equal(t, []byte{byte(i)}, texts[i])
		}
	}
}

func TestMemoryIsBoundedWithoutReset(t *testing.T) {
	var a Arena
	for range 10 * mostElems {
		Append(&a, nil, 1)
		a.Copy(make([]byte, 64))
	}
	assert.LessOrEqual(t, cap(PoolOf[int](&a).elems), 2*mostElems)
	assert.LessOrEqual(t, cap(a.text), 2*mostText)
}
