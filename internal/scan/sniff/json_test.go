package sniff

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHasLevel(t *testing.T) {
	const line = `{"ts":1,"v":0,"vel":"a","bevel":"b","level":1,"level":"info","v`
	for start := range line {
		for end := start; end <= len(line); end++ {
			assert.Equal(t, strings.Contains(line[start:end], `"level":"`), hasLevel([]byte(line[start:end])), line[start:end])
		}
	}
}
