package stamp_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog/internal/scan/stamp"
)

func TestLoose(t *testing.T) {
	for in, want := range map[string]string{
		"2025-03-07 09:15:02,120 UTC x":  "2025-03-07T09:15:02.12Z 0| x",
		"2025-03-07 09:15:02 CEST x":     "2025-03-07T09:15:02Z 2| x",
		"Fri Mar  7 09:15:02 2025]":      "2025-03-07T09:15:02Z 2|]",
		"Mar  7 09:15:02 2025-03-07":     "0000-03-07T09:15:02Z 3| 2025-03-07",
		"07/Mar/2025:09:15:02 +0100":     "2025-03-07T09:15:02+01:00 0|",
		"2025년 3월 7일 오후 9:15:02":         "2025-03-07T21:15:02Z 2|",
		"2025/3/7 上午12:15:02I0307":       "2025-03-07T00:15:02Z 2|I0307",
		"1741338902120\t":                "2025-03-07T09:15:02.12Z 0|\t",
		"03/07/2025 09:15:02 x":          "0001-01-01T00:00:00Z 8| x",
		"09:15:02.120 x":                 "0001-01-01T00:00:00Z 8| x",
		"1741338902:x":                   "",
		"12:30:301455:x":                 "",
		"Marvin 7 2025 09:15:02":         "",
		"31 February 2025 09:15:02 text": "",
	} {
		got := ""
		if when, lacks, n := stamp.Loose([]byte(in)); n > 0 {
			got = fmt.Sprintf("%s %d|%s", when.Format(time.RFC3339Nano), lacks, in[n:])
		}
		assert.Equal(t, want, got, in)
		for cut := range len(in) {
			_, _, n := stamp.Loose([]byte(in)[:cut:cut])
			assert.LessOrEqual(t, n, cut)
		}
	}
}
