package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWindow(t *testing.T) {
	zone := time.FixedZone("", 3600)
	long := span{time.Date(2025, 3, 5, 12, 0, 0, 0, zone), time.Date(2025, 3, 7, 9, 30, 0, 0, zone)}
	short := span{long.end.Add(-30 * time.Minute), long.end}
	for _, test := range []struct {
		logs               span
		since, until, want string
	}{
		{long, "2025-03-06T10:00:00Z", "2025-03-06T12:00+01:00", "06 11:00 to 06 12:00"},
		{long, "2025-03-06", "2025-03-06 09:15", "06 00:00 to 06 09:15"},
		{long, "-2h", "", "07 07:30 to"},
		{long, "-1d", "30m", "06 09:30 to 07 09:00"},
		{long, "09:15", "", "07 09:15 to"},
		{long, "10:15:00", "", "06 10:15 to"},
		{long, "23:00", "01:00", "06 23:00 to 07 01:00"},
		{long, "09:00", "10:00", "07 09:00 to 07 10:00"},
		{long, "2025-03-05T13:00", "14:00", "05 13:00 to 05 14:00"},
		{long, "13:00", "2025-03-05T14:00", "05 13:00 to 05 14:00"},
		{short, "", "09:45", "to 07 09:45"},
		{short, "08:00", "", "07 08:00 to"},
		{long, "-1h", "-2h", "is not before"},
	} {
		var w window
		for b, text := range map[*bound]string{&w.since: test.since, &w.until: test.until} {
			if text != "" {
				require.NoError(t, b.set(text))
			}
		}
		since, until, err := w.resolve(test.logs)
		if err != nil {
			assert.ErrorContains(t, err, test.want)
			continue
		}
		format := func(t time.Time) string {
			if t.IsZero() {
				return ""
			}
			return t.In(zone).Format("02 15:04")
		}
		assert.Equal(t, test.want, strings.TrimSpace(format(since)+" to "+format(until)), test)
	}
	for _, bad := range []string{"", "-", "yesterday", "+2h", "--2h", "25:00", "2025-13-01"} {
		assert.ErrorContains(t, new(bound).set(bad), "want 2025-03-07T09:15:00Z", bad)
	}
}
