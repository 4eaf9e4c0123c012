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

func TestIsEventJSON(t *testing.T) {
	const line = `{"line":7,"time":"2025-03-07T09:15:02Z","assumed":["year","zone"],"level":"info","format":"klog","msg":"ready"}`
	for end := range len(line) + 1 {
		assert.Equal(t, end >= len(`{"line":7,"time":`), IsEventJSON([]byte(line[:end])), line[:end])
	}
	assert.Equal(t, Unknown, Of([]byte(line)))
	for _, other := range []string{
		`{"line":7,"time":"2025-03-07T09:15:02Z","level":"info","msg":"ready","format":"json","user":"ann"}`,
		`{"line":7,"time":"2025-03-07T09:15:02Z"}`,
		`{"line":"text","time":"2025-03-07T09:15:02Z","format":"json"}`,
	} {
		assert.False(t, IsEventJSON([]byte(other)), other)
	}
}
