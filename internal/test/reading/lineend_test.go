package reading

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

func TestCarriageReturnsEndLinesOnlyWithoutLineFeeds(t *testing.T) {
	many := strings.Repeat(header+"a\r", 500)
	for name, c := range map[string]struct {
		log    string
		events int
	}{
		"two lines":                {header + "a\r" + header + "b", 2},
		"more than decide it":      {many + header + "b\n" + header + "c\r\n", 502},
		"a long progress bar":      {header + strings.Repeat("1%\r", 6000) + "\n" + header + "b\r" + header + "c\r\n" + header + "d\r\n", 3},
		"one beyond what decides":  {header + strings.Repeat("x", 20_000) + "\r" + header + "b", 1},
		"a progress bar in a line": {header + "10%\r20%\n" + header + "b\r" + header + "c\n", 2},
		"and in a later line":      {header + "a\n" + many, 2},
	} {
		whole := read(t, c.log, in2024())
		assert.Len(t, whole, c.events, name)
		logtest.Equal(t, whole, scanAll(k3slog.NewReader(chunked{strings.NewReader(c.log), 1}, in2024())))
	}
}

// A writer without O_APPEND goes on at its old offset after copytruncate.
func TestAHoleLongerThanAnyRecord(t *testing.T) {
	log := header + "a\n" + strings.Repeat("\x00", 300_000) + header + "b\n" + header + "c\n"
	for _, size := range []int{100, 1 << 20} {
		opts := &kubelog.Options{Year: 2024, MaxRecordBytes: 1000}
		events := scanAll(k3slog.NewReader(chunked{strings.NewReader(log), size}, opts))
		logtest.Equal(t, []string{"1 klog: a", "2 klog: b", "3 klog: c"}, outline(events))
		assert.EqualValues(t, strings.LastIndex(log, header), events[2].Offset)
	}
}
