package logfile

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/packtest"
)

// Lines of klog at 10:00 on days such as "1231".
func klogOn(days ...string) (text string) {
	for _, day := range days {
		text += klogAt(packtest.Must(time.Parse("0102 15", day+" 10")), "x")
	}
	return text
}

// Lines of etcd on days such as "2021-03-07+01".
func zapOn(days ...string) (text string) {
	for _, day := range days {
		text += zapAt(packtest.Must(time.Parse("2006-01-02-07", day)), "lender")
	}
	return text
}

func TestYearsAndZones(t *testing.T) {
	filler := strings.Repeat(strings.Replace(klogOn("0901"), "x", strings.Repeat("f", 1000), 1), 1200)
	for name, test := range map[string]struct {
		disk files
		year int
		want string // the events "x": their days, zones and flags
	}{
		"from a neighbour":       {files{"a/x": klogOn("0307"), "a/y": zapOn("2021-03-07+01")}, 0, "2021-03-07+01year,zone"},
		"from the nearer folder": {files{"a/x": klogOn("0307"), "a/y": zapOn("2020-03-07+09"), "b/y": zapOn("2021-03-07+01")}, 0, "2020-03-07+09year,zone"},
		"its own come first":     {files{"x": klogOn("0307") + zapOn("2020-03-07+09"), "y": zapOn("2021-03-07+01")}, 0, "2020-03-07+09"},
		"over New Year":          {files{"x": klogOn("1231"), "y": zapOn("2021-01-01+01")}, 0, "2020-12-31+01year,zone"},
		"from all of the lender": {files{"x": klogOn("0920"), "y": gz(zapOn("2021-01-10+00") + filler + zapOn("2021-10-01+00"))}, 0, "2021-09-20+00year,zone"},
		"the lender's last year": {files{"x": klogOn("0307"), "y": zapOn("2019-01-01+00", "2021-04-01+00")}, 0, "2021-03-07+00year,zone"},
		"a count of seconds has no zone": {
			files{"x": klogOn("0307"), "y": `{"ts":1615108502000.1,"caller":"a.go:1","msg":"m","v":0}` + "\n"}, 0, "2021-03-07+00year,zone",
		},
		"an envelope lends no zone": {files{"x": klogOn("0307"), "y": "2021-03-07T09:15:03Z stdout F text\n"}, 0, "2021-03-07+00year,zone"},

		"never in the future": {files{"x": klogOn("0815", "1115", "0315", "0715")}, 0, "2023-08-15+00year,zone 2023-11-15+00year,zone 2024-03-15+00year,zone 2024-07-15+00year,zone"},
		"or where a neighbour's journal ends": {
			files{"x": klogOn("0307"), "y": "-- Logs begin at Sun 2021-03-07 09:00:00 UTC, end at Sun 2021-03-07 11:00:00 UTC. --\nMar 07 09:00:00 a b[1]: c\n"},
			0, "2021-03-07+00year,zone",
		},
		"nor is a long log": {files{"x": gz(klogOn("0501") + filler + klogOn("0902"))}, 0, "2024-05-01+00year,zone 2024-09-02+00year,zone"},

		"rotated, with a year given": {files{"x.1": klogOn("1231"), "x": klogOn("0101")}, 2020, "2020-12-31+00zone 2021-01-01+00zone"},
		"rotated, with none": {
			files{"x.2.gz": gz(klogOn("0401")), "x.1": klogOn("1001"), "x": klogOn("0501")}, 0,
			"2024-04-01+00year,zone 2024-10-01+00year,zone 2025-05-01+00year,zone",
		},
		"rotated, from the file between": {
			files{"x.2": klogOn("0401"), "x.1": zapOn("2020-12-01+09"), "x": klogOn("0801"), "y": zapOn("2023-04-01+01")}, 0, "2020-04-01+09year,zone 2021-08-01+09year,zone",
		},
		"rotated, from a neighbour": {files{"x.1": klogOn("0501"), "x": klogOn("0101"), "y": zapOn("2021-01-01+01")}, 0, "2020-05-01+01year,zone 2021-01-01+01year,zone"},
	} {
		t.Run(name, func(t *testing.T) {
			test.disk.Enter(t)
			s := find(t, Options{Year: test.year}, ".")
			starts := map[string]time.Time{}
			var got []string
			viaEvents(t, s, func(e *kubelog.Event) string {
				if starts[e.Origin.Source].IsZero() {
					starts[e.Origin.Source] = e.Time
				}
				if message(e) == "x" {
					got = append(got, e.Time.Format("2006-01-02-07")+e.Assumed.String())
				}
				return ""
			})
			assert.Equal(t, test.want, strings.Join(got, " "))
			for _, l := range s.Logs {
				assert.Equal(t, starts[l.Name].UTC(), l.Start.UTC(), l.Name)
			}
		})
	}
}

func TestBorrowingIsFlagged(t *testing.T) {
	files{"a": klogOn("0307"), "b": zapOn("2021-03-07+01")}.Enter(t)
	assert.Equal(t, kubelog.AssumedYear|kubelog.AssumedZone, find(t, Options{}, ".").Logs[0].Borrowed)
	assert.Equal(t, kubelog.AssumedZone, find(t, Options{Year: 2021}, ".").Logs[0].Borrowed)
	assert.Zero(t, find(t, Options{}, ".").Logs[1].Borrowed)
}
