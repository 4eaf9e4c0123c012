package envelope

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/scan/sniff"
)

// FuzzBeginFast holds the fast path against a Guesser that has no caches, wherever it has
// found a record.
func FuzzBeginFast(f *testing.F) {
	const nanos = "2024-03-07T09:15:02.123456789Z "
	for _, prefixes := range [][]string{
		{"Mar  7 09:15:02 node-a k3s[812]: ", "Mar  7 09:15:03 node-a k3s[9]: ", "Mar  7 09:15:03 node-a k3s[0]: "},
		{"Mar  7 09:15:02 node-a INFO[1]: ", "Mar  7 09:15:02 node-a INFO[1234]: "},
		{nanos + "stderr F ", nanos + "stderr F ", nanos + "stdout F ", nanos + "stdout P ", nanos},
		{"[pod/a/b] " + nanos + "stderr F ", "[pod/a/b] " + nanos, "[pod/a/b] " + nanos, "[pod/c/d] " + nanos},
		{nanos, nanos + "x" + nanos, "2024-03-07T09:15:02.123456789+01:00 ", "2024-03-07T09:15:02.123456789+01:00 "},
	} {
		f.Add(strings.Join(prefixes, klogLine+"\n") + klogLine)
	}
	f.Fuzz(func(t *testing.T, log string) {
		var l Guesser
		for line := range strings.SplitSeq(log, "\n") {
			var slow Guesser
			slow.SetMemory(l.Memory())
			text, names := unwrap(&slow, line)
			if line == "" || !l.AllowsFastPath() || !l.Enveloped() || !l.BeginFast([]byte(line)) || sniff.Of(l.Text) == sniff.Unknown {
				unwrap(&l, line)
				continue
			}
			require.Equal(t, text, string(l.Text), line)
			require.Equal(t, names, l.Names(), line)
			require.Equal(t, slow.Lacks, l.Lacks, line)
			require.True(t, !l.timed() || slow.Time.Equal(l.Time), line)
		}
	})
}

func TestNewPIDDoesNotAllocate(t *testing.T) {
	for _, start := range []string{"Mar  7 09:15:02 node-a CRON[", "2024-03-07T09:15:02+01:00 node-a CRON[", "CRON["} {
		var l Guesser
		line := make([]byte, 0, 200)
		pid := 100_000
		assert.Zero(t, testing.AllocsPerRun(50, func() {
			for range 20 {
				pid++
				line = append(strconv.AppendInt(append(line[:0], start...), int64(pid), 10), "]: "+klogLine...)
				l.Begin(line)
				_ = l.Peel() || l.Guess()
			}
		}), start)
		assert.Equal(t, pid, l.PID)
	}
}
