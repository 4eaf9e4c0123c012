package stamp_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// check compares what read makes of each key with the time and the text that is
// left. Nothing is wanted where it must fail.
func check(t *testing.T, read func([]byte) (time.Time, int), cases map[string]string) {
	t.Helper()
	for in, want := range cases {
		var got string
		if when, n := read([]byte(in)); n > 0 {
			got = when.Format(time.RFC3339Nano) + in[n:]
		}
		assert.Equal(t, want, got, in)
		for n := range len(in) {
			_, size := read([]byte(in)[:n:n])
			assert.LessOrEqual(t, size, n, "%q cut at %d", in, n)
		}
	}
}

func TestISO(t *testing.T) {
	check(t, func(b []byte) (time.Time, int) { t, _, n := stamp.ISO(b); return t, n }, map[string]string{
		`2025-03-07T09:15:02Z","caller`:        `2025-03-07T09:15:02Z","caller`,
		"2025-03-07 09:15:02.1234567891-0330 ": "2025-03-07T09:15:02.123456789-03:30 ",
		"2025-03-07T09:15:02.+01:00":           "2025-03-07T09:15:02Z.+01:00",
		"2025-03-07T09:15:02+01:60":            "2025-03-07T09:15:02Z+01:60",
		"2025-03-07T09:15:02+0x00":             "2025-03-07T09:15:02Z+0x00",
		"1900-02-29T09:15:02Z":                 "",
		"2025-03-07T09:60:02Z":                 "",
		"2025-03/07T09:15:02Z":                 "",
	})
}

func TestEveryDate(t *testing.T) {
	for day := time.Date(1896, 1, 1, 23, 59, 59, 0, time.UTC); day.Year() < 2105; day = day.AddDate(0, 0, 1) {
		if got, _, _ := stamp.ISO([]byte(day.Format(time.RFC3339))); !got.Equal(day) {
			require.Equal(t, day, got)
		}
	}
}

func TestEpoch(t *testing.T) {
	check(t, stamp.Epoch, map[string]string{
		"1741338902,":             "2025-03-07T09:15:02Z,",
		"1741338902000.431":       "2025-03-07T09:15:02.000431Z",
		"1741338902000431":        "2025-03-07T09:15:02.000431Z",
		"1741338902000431007":     "2025-03-07T09:15:02.000431007Z",
		"1.7413389024418237e+09}": "2025-03-07T09:15:02.4418237Z}",
		"1.741338902000431E12":    "2025-03-07T09:15:02.000431Z",
		".5":                      "", "1e": "", "1e99": "", "123456789012345678901": "",
	})
}

func TestTimesOfTraces(t *testing.T) {
	check(t, stamp.DayFirst, map[string]string{"07-Mar-2025 09:15:02.400)": "2025-03-07T09:15:02.4Z)", "07-Mrz-2025 09:15:02.400": ""})
	check(t, stamp.GoString, map[string]string{
		"2020-03-07 09:15:02.4 +0100 CET m=+61.5)": "2020-03-07T09:15:02.4+01:00)",
		"2020-03-07 09:15:02 +0300 +03)":           "2020-03-07T09:15:02+03:00)",
		"2020-03-07 09:15:02 CET":                  "",
	})
	check(t, stamp.MonthFirst, map[string]string{"03-07 09:15:02 m": "0000-03-07T09:15:02Z m", "13-07 09:15:02": ""})
}

func TestSyslogMonths(t *testing.T) {
	months := map[string]time.Month{"févr.": 2, "Mär": 3, "мая": 5, "Okt": 10, " 3月": 3, "12월": 12}
	for month := time.January; month <= time.December; month++ {
		months[month.String()[:3]] = month
	}
	for name, want := range months {
		got, lacks, _ := stamp.Syslog([]byte(name + " 07 09:15:02 node-a"))
		assert.Equal(t, time.Date(0, want, 7, 9, 15, 2, 0, time.UTC), got, name)
		assert.Equal(t, stamp.NoYear|stamp.NoZone, lacks, name)
	}
}

func TestOffsetBetween(t *testing.T) {
	instant := time.Date(2025, 3, 7, 9, 15, 2, 0, time.UTC)
	const none = time.Duration(1)
	for apart, want := range map[time.Duration]time.Duration{
		0: 0, 2 * time.Minute: 0, -2 * time.Minute: 0, 121 * time.Second: none, -121 * time.Second: none,
		344 * time.Minute: 345 * time.Minute, 14 * time.Hour: 14 * time.Hour, 15 * time.Hour: none, -15 * time.Hour: none,
	} {
		got := none
		if east, ok := stamp.OffsetBetween(instant.Add(apart), instant); ok {
			got = time.Duration(east) * time.Second
		}
		assert.Equal(t, want, got, apart)
	}
}

func TestLatestLeapYear(t *testing.T) {
	for year, want := range map[int]int{2024: 2024, 2027: 2024, 2001: 2000, 2103: 2096} {
		assert.Equal(t, want, stamp.LatestLeapYear(year))
	}
}
