package kubelog_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

// The lookahead starts wherever the Reader is, which may be inside a record.
func TestLookaheadInsideARecord(t *testing.T) {
	const first = "I0307 09:15:01.000000       1 a.go:1] first\n"
	for name, c := range map[string]struct {
		log  string
		want int // the year, or 0 if it has to be assumed
	}{
		"a record quoted in a value is no evidence": {
			first + "E0307 09:15:02.000000       1 a.go:2] \"Probe failed\" err=<\n\t2021/03/07 09:15:02 x\n >\n", 0,
		},
		"a header on two lines is": {
			first + "I0307 09:15:02.000000       1 trace.go:1] Trace[1]: \"Get\" err:a\nb (07-Mar-2021 09:15:01.400) (total time: 600ms):\n", 2021,
		},
		"so is a record in an indented paste": {
			"\t" + first + "\t" + first + "\t2021/03/07 09:15:02 x\n", 2021,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := k3slog.NewReader(strings.NewReader(c.log), nil)
			require.True(t, r.Scan())
			require.Equal(t, c.want == 0, r.Event().Assumed&kubelog.AssumedYear != 0)
			if c.want != 0 {
				require.Equal(t, c.want, r.Event().Time.Year())
			}
		})
	}
}
