package reading

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // for machines that have no zone files

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

func location(t *testing.T, name string) *time.Location {
	t.Helper()
	loc, err := time.LoadLocation(name)
	require.NoError(t, err)
	return loc
}

// klogAt returns a line with neither a year nor a zone, and logrusAt one with both.
func klogAt(wall string) string   { return "I" + wall + ".000000       1 a.go:7] m" }
func logrusAt(when string) string { return `time="` + when + `" level=info msg=m` }

// A timeline is lines, each with the Time that it must get. What is assumed
// follows that in brackets, and then comes Received, unless it is zero or the same.
type timeline [][2]string

func (lines timeline) check(t *testing.T, opts kubelog.Options) {
	t.Helper()
	var log strings.Builder
	for _, l := range lines {
		log.WriteString(l[0] + "\n")
	}
	opts.Now = now
	var got timeline
	for _, e := range read(t, log.String(), &opts) {
		if e.Received != "" && e.Received != e.Time {
			e.Received = " received " + e.Received
		} else {
			e.Received = ""
		}
		if e.Assumed != "" {
			e.Assumed = " (" + e.Assumed + ")"
		}
		got = append(got, [2]string{lines[e.Line-1][0], e.Time + e.Assumed + e.Received})
	}
	logtest.Equal(t, lines, got)
}

type timeCase struct {
	opts  kubelog.Options
	lines timeline
}

func runTimeCases(t *testing.T, cases map[string]timeCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { c.lines.check(t, c.opts) })
	}
}

func TestYear(t *testing.T) {
	runTimeCases(t, map[string]timeCase{
		"assumed":           {lines: timeline{{klogAt("0307 09:15:02"), "2027-03-07T09:15:02Z (year,zone)"}}},
		"not in the future": {lines: timeline{{klogAt("0617 09:15:02"), "2026-06-17T09:15:02Z (year,zone)"}}},
		"today in the east": {lines: timeline{{klogAt("0615 23:00:00"), "2027-06-15T23:00:00Z (year,zone)"}}},
		"nor are the later records": {lines: timeline{
			{klogAt("0610 09:15:02"), "2026-06-10T09:15:02Z (year,zone)"},
			{klogAt("0620 09:15:02"), "2026-06-20T09:15:02Z (year,zone)"},
		}},
		"nor after the journal's end": {lines: timeline{
			{"-- Logs begin at Mon 2019-03-04 07:00:11 UTC, end at Thu 2019-03-07 09:20:00 UTC. --", ""},
			{klogAt("0307 09:15:02"), "2019-03-07T09:15:02Z (year,zone)"},
		}},
		"months before the evidence above it": {lines: timeline{
			{logrusAt("2024-01-07T09:15:02Z"), "2024-01-07T09:15:02Z"},
			{klogAt("0907 09:15:02"), "2023-09-07T09:15:02Z (year)"},
			{klogAt("0910 09:15:02"), "2023-09-10T09:15:02Z (year)"},
		}},
		"months after the evidence above it": {lines: timeline{
			{logrusAt("2024-01-07T09:15:02Z"), "2024-01-07T09:15:02Z"},
			{klogAt("0607 09:15:02"), "2024-06-07T09:15:02Z"},
		}},
		"assumed over New Year": {lines: timeline{
			{klogAt("1231 23:59:59"), "2026-12-31T23:59:59Z (year,zone)"},
			{klogAt("0101 00:00:01"), "2027-01-01T00:00:01Z (year,zone)"},
		}},
		"given, with neighbours out of order": {kubelog.Options{Year: 2023, Location: time.UTC}, timeline{
			{klogAt("1201 00:00:00"), "2023-12-01T00:00:00Z"},
			{klogAt("1130 23:59:59"), "2023-11-30T23:59:59Z"},
			{klogAt("0101 00:00:01"), "2024-01-01T00:00:01Z"},
			{klogAt("1231 23:59:59"), "2023-12-31T23:59:59Z"},
			{klogAt("0101 00:00:02"), "2024-01-01T00:00:02Z"},
			{klogAt("0229 12:00:00"), "2024-02-29T12:00:00Z"},
		}},
		"given, and most of it has passed": {kubelog.Options{Year: 2025, Location: time.UTC}, timeline{
			{klogAt("0105 00:00:00"), "2025-01-05T00:00:00Z"},
			{klogAt("1220 00:00:00"), "2025-12-20T00:00:00Z (year)"},
			{klogAt("0104 00:00:00"), "2026-01-04T00:00:00Z (year)"},
		}},
		"given, with a line from just before it": {kubelog.Options{Year: 2025, Location: time.UTC}, timeline{
			{klogAt("0101 00:00:01"), "2025-01-01T00:00:01Z"},
			{klogAt("1231 23:59:59"), "2024-12-31T23:59:59Z (year)"},
			{klogAt("0101 00:00:02"), "2025-01-01T00:00:02Z"},
		}},
		"a guess is flagged, and gives way to the log": {
			kubelog.Options{Year: 2019, Location: time.FixedZone("", 8*3600), Assumed: kubelog.AssumedYear | kubelog.AssumedZone, Lookahead: -1},
			timeline{
				{klogAt("0307 09:15:00"), "2019-03-07T09:15:00+08:00 (year,zone)"},
				{logrusAt("2025-03-07T09:15:01+01:00"), "2025-03-07T09:15:01+01:00"},
				{klogAt("0307 09:15:02"), "2025-03-07T09:15:02+01:00"},
			},
		},
		"from an earlier event, over New Year": {lines: timeline{
			{logrusAt("2022-12-31T23:59:50Z"), "2022-12-31T23:59:50Z"},
			{klogAt("0101 00:00:01"), "2023-01-01T00:00:01Z"},
		}},
		"from a later event, over New Year": {lines: timeline{
			{klogAt("1231 23:59:59"), "2022-12-31T23:59:59+01:00"},
			{logrusAt("2023-01-01T00:00:02+01:00"), "2023-01-01T00:00:02+01:00"},
		}},
		"carried through a long log": {lines: timeline{
			{logrusAt("2021-01-10T00:00:00Z"), "2021-01-10T00:00:00Z"},
			{klogAt("0510 00:00:00"), "2021-05-10T00:00:00Z"},
			{klogAt("0910 00:00:00"), "2021-09-10T00:00:00Z"},
			{klogAt("0110 00:00:00"), "2022-01-10T00:00:00Z"},
		}},
		"from the nearer of two events": {lines: timeline{
			{logrusAt("2020-01-10T00:00:00Z"), "2020-01-10T00:00:00Z"},
			{klogAt("0111 00:00:00"), "2020-01-11T00:00:00Z"},
			{klogAt("0509 00:00:00"), "2023-05-09T00:00:00Z"},
			{logrusAt("2023-05-10T00:00:00Z"), "2023-05-10T00:00:00Z"},
		}},
		"from a Trace block, which has no zone": {lines: timeline{
			{klogAt("0307 09:15:00"), "2024-03-07T09:15:00Z (zone)"},
			{traceStart, "2024-03-07T09:15:02.000431Z (zone)"},
		}},
		"the record's own, then the envelope's, then the option": {kubelog.Options{Year: 2020}, timeline{
			{traceStart, "2024-03-07T09:15:02.000431Z"},
			{"2022-03-07T09:15:02Z " + klogAt("0307 09:15:02"), "2022-03-07T09:15:02Z"},
			{klogAt("0307 09:15:03"), "2020-03-07T09:15:03Z"},
		}},
		"from an envelope that is in the next": {lines: timeline{
			{"2025-01-01T00:00:00Z stderr F " + klogAt("1231 19:00:00"), "2024-12-31T19:00:00-05:00 (zone) received 2025-01-01T00:00:00Z"},
		}},
		"leap day first": {lines: timeline{
			{klogAt("0229 23:59:59"), "2024-02-29T23:59:59Z (year,zone)"},
			{klogAt("0301 00:00:01"), "2024-03-01T00:00:01Z (year,zone)"},
		}},
		"leap day later": {lines: timeline{
			{klogAt("0228 23:59:59"), "2024-02-28T23:59:59Z (year,zone)"},
			{klogAt("0229 00:00:01"), "2024-02-29T00:00:01Z (year,zone)"},
		}},
		"leap day after New Year": {lines: timeline{
			{klogAt("1231 23:59:59"), "2023-12-31T23:59:59Z (year,zone)"},
			{klogAt("0229 00:00:01"), "2024-02-29T00:00:01Z (year,zone)"},
		}},
		"leap day beside a common year": {lines: timeline{
			{logrusAt("2021-03-01T00:00:00Z"), "2021-03-01T00:00:00Z"},
			{klogAt("0229 00:00:01"), "2020-02-29T00:00:01Z (year)"},
		}},
		"leap day in a given common year": {kubelog.Options{Year: 2023}, timeline{
			{klogAt("0229 00:00:01"), "2020-02-29T00:00:01Z (year,zone)"},
			{klogAt("0301 00:00:01"), "2023-03-01T00:00:01Z (zone)"},
		}},
		"a month in an unknown language": {lines: timeline{
			{"xyz 07 09:15:02 a k3s[1]: " + logrusAt("2024-03-07T09:15:02Z"), "2024-03-07T09:15:02Z"},
			{"xyz 08 00:00:00 a systemd[1]: Stopping", "2024-03-08T00:00:00Z"},
			{"xyz 20 00:00:00 a systemd[1]: Stopped", ""},
		}},
	})
}

func TestZone(t *testing.T) {
	berlin := kubelog.Options{Year: 2024, Location: location(t, "Europe/Berlin")}
	runTimeCases(t, map[string]timeCase{
		"from the envelope, before the option": {berlin, timeline{
			{"2024-03-07T09:15:02Z " + klogAt("0307 15:00:01"), "2024-03-07T15:00:01+05:45 received 2024-03-07T09:15:02Z"},
		}},
		"not from an envelope that is minutes late": {lines: timeline{
			{"[pod/a/b] 2024-03-07T09:22:02Z " + klogAt("0307 09:15:02"), "2024-03-07T09:15:02Z (zone) received 2024-03-07T09:22:02Z"},
		}},
		"not from an offset that no place has": {lines: timeline{
			{"2024-03-07T09:15:02Z " + klogAt("0307 03:00:02"), "2024-03-07T03:00:02Z (zone) received 2024-03-07T09:15:02Z"},
		}},
		"only a guess from one envelope that is a minute late": {lines: timeline{
			{"2024-03-07T09:15:02Z " + klogAt("0307 17:14:02"), "2024-03-07T17:14:02+08:00 (zone) received 2024-03-07T09:15:02Z"},
		}},
		"not from a line that is an hour late, nor for those after it": {lines: timeline{
			{"2024-03-07T09:15:00Z " + klogAt("0307 17:15:00"), "2024-03-07T17:15:00+08:00 received 2024-03-07T09:15:00Z"},
			{"2024-03-07T09:15:10Z " + klogAt("0307 17:15:10"), "2024-03-07T17:15:10+08:00 received 2024-03-07T09:15:10Z"},
			{"2024-03-07T10:15:11Z " + klogAt("0307 17:15:11"), "2024-03-07T17:15:11+08:00 (zone) received 2024-03-07T10:15:11Z"},
			{"2024-03-07T10:15:11Z " + klogAt("0307 17:22:00"), "2024-03-07T17:22:00+08:00 received 2024-03-07T10:15:11Z"},
			{"2024-03-07T10:15:12Z " + klogAt("0307 18:15:12"), "2024-03-07T18:15:12+08:00 received 2024-03-07T10:15:12Z"},
		}},
		"nor does syslog get one from a late line": {lines: timeline{
			{"Mar  7 09:15:00 a k3s[1]: " + logrusAt("2024-03-07T09:15:00Z"), "2024-03-07T09:15:00Z"},
			{"Mar  7 12:15:01 a k3s[1]: " + logrusAt("2024-03-07T09:15:01Z"), "2024-03-07T09:15:01Z received 2024-03-07T12:15:01Z"},
			{"Mar  7 12:15:02 a systemd[2]: Started", "2024-03-07T12:15:02Z"},
		}},
		"a host's zone from one line that may be late is a guess": {lines: timeline{
			{"Mar  7 11:00:03 a etcd[1]: " + logrusAt("2024-03-07T03:00:00Z"), "2024-03-07T03:00:00Z received 2024-03-07T11:00:03+08:00"},
			{"Mar  7 11:00:05 a systemd[2]: Started", "2024-03-07T11:00:05+08:00 (zone)"},
			{"Mar  7 11:00:05 a kubelet[3]: " + klogAt("0307 11:00:05"), "2024-03-07T11:00:05+08:00 (zone)"},
		}},
		"and so is one from a line that fits none": {lines: timeline{
			{"Mar  7 11:05:00 a etcd[1]: " + logrusAt("2024-03-07T03:00:00Z"), "2024-03-07T03:00:00Z received 2024-03-07T11:05:00Z"},
			{"Mar  7 11:05:05 a systemd[2]: Started", "2024-03-07T11:05:05Z (zone)"},
		}},
		"one line does not overrule the option": {kubelog.Options{Location: time.UTC}, timeline{
			{"2024-03-07T09:00:00Z " + klogAt("0307 03:00:00"), "2024-03-07T03:00:00Z received 2024-03-07T09:00:00Z"},
		}},
		"from a line a day, across daylight saving": {lines: timeline{
			{"2024-03-29T11:00:00Z " + klogAt("0329 12:00:00"), "2024-03-29T12:00:00+01:00 received 2024-03-29T11:00:00Z"},
			{"2024-03-30T11:00:00Z " + klogAt("0330 12:00:00"), "2024-03-30T12:00:00+01:00 received 2024-03-30T11:00:00Z"},
			{"2024-03-31T10:00:00Z " + klogAt("0331 12:00:00"), "2024-03-31T12:00:00+02:00 received 2024-03-31T10:00:00Z"},
		}},
		"not from an abbreviation": {lines: timeline{
			{"Thu 2024-03-07 09:15:02 CET a k3s[1]: " + klogAt("0307 09:15:02"), "2024-03-07T09:15:02Z (zone)"},
		}},
		"from a numeric one": {lines: timeline{
			{"Thu 2024-03-07 09:15:02 -03 a k3s[1]: " + klogAt("0307 09:15:02"), "2024-03-07T09:15:02-03:00"},
		}},
		"not from seconds since 1970": {lines: timeline{
			{`{"ts":1709802902000,"msg":"m","v":0}`, "2024-03-07T09:15:02Z"},
			{klogAt("0307 10:15:02"), "2024-03-07T10:15:02Z (zone)"},
		}},
		"each host its own": {lines: timeline{
			{"Mar  7 17:15:02 a kubelet[2]: " + klogAt("0307 17:15:02"), "2024-03-07T17:15:02+08:00"},
			{"Mar  7 04:15:02 b kubelet[2]: " + klogAt("0307 04:15:02"), "2024-03-07T04:15:02-05:00"},
			{"Mar  7 04:15:03 b k3s[1]: " + logrusAt("2024-03-07T04:15:03-05:00"), "2024-03-07T04:15:03-05:00"},
			{"Mar  7 17:15:03 a k3s[1]: " + logrusAt("2024-03-07T17:15:03+08:00"), "2024-03-07T17:15:03+08:00"},
			{"Mar  7 04:15:04 b systemd[3]: Started", "2024-03-07T04:15:04-05:00"},
		}},
		"the process before the file": {lines: timeline{
			{"[pod/b/c] " + logrusAt("2024-03-07T09:15:02Z"), "2024-03-07T09:15:02Z"},
			{"[pod/a/c] " + klogAt("0307 10:15:03"), "2024-03-07T10:15:03+01:00"},
			{"[pod/a/c] " + logrusAt("2024-03-07T10:15:04+01:00"), "2024-03-07T10:15:04+01:00"},
		}},
		"the latest of the file": {lines: timeline{
			{"[pod/a/c] " + logrusAt("2025-03-07T10:15:00+01:00"), "2025-03-07T10:15:00+01:00"},
			{"[pod/b/c] " + logrusAt("2025-03-07T17:15:01+08:00"), "2025-03-07T17:15:01+08:00"},
			{"[pod/a/c] " + logrusAt("2025-03-07T10:15:02+01:00"), "2025-03-07T10:15:02+01:00"},
			{"[pod/k/c] " + klogAt("0307 10:15:04"), "2025-03-07T10:15:04+01:00"},
		}},
		"a program keeps its own when it restarts": {lines: timeline{
			{"a etcd[1]: " + logrusAt("2024-03-07T09:15:02Z"), "2024-03-07T09:15:02Z"},
			{"a k3s[2]: " + logrusAt("2024-03-07T10:15:03+01:00"), "2024-03-07T10:15:03+01:00"},
			{"a etcd[3]: " + klogAt("0307 09:15:04"), "2024-03-07T09:15:04Z"},
		}},
		"containers in UTC on a host that is not": {lines: timeline{
			{"Mar  7 10:14:52 a etcd[1]: " + logrusAt("2024-03-07T09:14:52Z"), "2024-03-07T09:14:52Z received 2024-03-07T10:14:52+01:00"},
			{"Mar  7 10:15:02 a etcd[1]: " + logrusAt("2024-03-07T09:15:02Z"), "2024-03-07T09:15:02Z received 2024-03-07T10:15:02+01:00"},
			{"Mar  7 10:15:03 a api[2]: " + klogAt("0307 09:15:03"), "2024-03-07T09:15:03Z received 2024-03-07T10:15:03+01:00"},
			{"Mar  7 10:15:04 a kubelet[3]: " + klogAt("0307 10:15:04"), "2024-03-07T10:15:04+01:00"},
		}},
		"one logger of a process always writes UTC": {lines: timeline{
			{"Mar  7 10:14:52 a k3s[1]: " + logrusAt("2024-03-07T09:14:52Z"), "2024-03-07T09:14:52Z received 2024-03-07T10:14:52+01:00"},
			{"Mar  7 10:15:02 a k3s[1]: " + logrusAt("2024-03-07T09:15:02Z"), "2024-03-07T09:15:02Z received 2024-03-07T10:15:02+01:00"},
			{"Mar  7 10:15:03 a k3s[1]: " + klogAt("0307 10:15:03"), "2024-03-07T10:15:03+01:00"},
		}},
		"an envelope that is too late to tell its own": {lines: timeline{
			{"Mar  7 10:22:02 a k3s[1]: " + logrusAt("2024-03-07T10:15:02+01:00"), "2024-03-07T10:15:02+01:00 received 2024-03-07T10:22:02+01:00"},
		}},
		"clocks go forward, by Location": {berlin, timeline{
			{klogAt("0331 01:59:59"), "2024-03-31T01:59:59+01:00"},
			{klogAt("0331 03:00:01"), "2024-03-31T03:00:01+02:00"},
		}},
		"clocks go back, by Location": {berlin, timeline{
			{klogAt("1027 02:30:00"), "2024-10-27T02:30:00+02:00"},
			{klogAt("1027 02:59:59"), "2024-10-27T02:59:59+02:00"},
			{klogAt("1027 02:00:01"), "2024-10-27T02:00:01+01:00"},
			{klogAt("1027 02:30:00"), "2024-10-27T02:30:00+01:00"},
			{klogAt("1027 03:00:01"), "2024-10-27T03:00:01+01:00"},
		}},
		"clocks go forward, by evidence": {lines: timeline{
			{logrusAt("2024-03-31T01:50:00+01:00"), "2024-03-31T01:50:00+01:00"},
			{klogAt("0331 01:59:59"), "2024-03-31T01:59:59+01:00"},
			{klogAt("0331 03:00:01"), "2024-03-31T03:00:01+02:00"},
			{logrusAt("2024-03-31T03:05:00+02:00"), "2024-03-31T03:05:00+02:00"},
		}},
		"clocks go back, by evidence": {lines: timeline{
			{klogAt("1027 02:45:00"), "2024-10-27T02:45:00+02:00"},
			{logrusAt("2024-10-27T02:50:00+02:00"), "2024-10-27T02:50:00+02:00"},
			{klogAt("1027 02:59:59"), "2024-10-27T02:59:59+02:00"},
			{klogAt("1027 02:00:01"), "2024-10-27T02:00:01+01:00"},
			{logrusAt("2024-10-27T02:05:00+01:00"), "2024-10-27T02:05:00+01:00"},
			{klogAt("1027 02:30:00"), "2024-10-27T02:30:00+01:00"},
		}},
		"clocks go back, by the envelope": {lines: timeline{
			{"2024-10-27T00:59:59Z " + klogAt("1027 02:59:59"), "2024-10-27T02:59:59+02:00 received 2024-10-27T00:59:59Z"},
			{"2024-10-27T01:55:00Z " + klogAt("1027 02:55:00"), "2024-10-27T02:55:00+01:00 received 2024-10-27T01:55:00Z"},
		}},
	})
}

// A shipper stamps a log as it gets to each line: at once, or behind a backlog that it works off.
// Whatever the delays, no time may be wrong without a flag, and a given zone is obeyed.
func TestADelayIsNoZone(t *testing.T) {
	start := time.Date(2025, time.March, 7, 3, 0, 0, 0, time.UTC)
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 3))
		zone := time.FixedZone("", []int{0, 0, 3600, -5 * 3600, 19800}[rng.IntN(5)])
		spacing := []time.Duration{time.Second, 20 * time.Second, time.Minute, 15 * time.Minute, time.Hour}[rng.IntN(5)]
		speed := []time.Duration{3, 50, 1e6}[rng.IntN(3)] // at which the backlog is sent
		outage := time.Duration(3+rng.IntN(24)) * 15 * time.Minute
		onTime := rng.IntN(2) * 30 // lines before the outage
		sameWall := outage == time.Duration(zoneOffset(zone))*time.Second
		likeDaylightSaving := outage == time.Hour && spacing == time.Hour
		if onTime == 0 && (sameWall || likeDaylightSaving) {
			continue // nothing in such a log shows that its first line is late
		}

		var log strings.Builder
		var want []time.Time
		for i := range 400 {
			written := start.Add(time.Duration(i) * spacing)
			arrival := written
			if sent := start.Add(time.Duration(onTime)*spacing + outage + time.Duration(i-onTime)*spacing/speed); i >= onTime && sent.After(written) {
				arrival = sent
			}
			fmt.Fprintf(&log, "{\"time\":%q,\"log\":%q}\n", arrival.Format(time.RFC3339Nano), klogAt(written.In(zone).Format("0102 15:04:05"))+"\n")
			want = append(want, written)
		}
		for _, given := range []*time.Location{nil, zone} {
			r := k3slog.NewReader(strings.NewReader(log.String()), &kubelog.Options{Location: given})
			for i, written := range want {
				require.True(t, r.Scan())
				e := r.Event()
				excused := given == nil && onTime == 0 && e.Assumed == kubelog.AssumedZone
				require.True(t, e.Time.Equal(written) || excused, "seed %d, line %d, zone %v: got %v, want %v", seed, i+1, given, e.Time, written)
			}
		}
	}
}

func zoneOffset(zone *time.Location) int {
	_, east := time.Time{}.In(zone).Zone()
	return east
}

// A delay that drifts slowly stays near the offset of a zone for long.
func TestASlowDriftIsNoZone(t *testing.T) {
	var log strings.Builder
	start := time.Date(2025, time.March, 7, 3, 0, 0, 0, time.UTC)
	at := func(i int) time.Time { return start.Add(time.Duration(i) * 20 * time.Second) }
	for i := range 2000 {
		delay := time.Duration(math.Sin(math.Pi*float64(i)/2000) * float64(61*time.Minute))
		fmt.Fprintln(&log, at(i).Add(delay).Format(time.RFC3339), klogAt(at(i).Format("0102 15:04:05")))
	}
	for _, given := range []*time.Location{nil, time.UTC} {
		for i, e := range read(t, log.String(), &kubelog.Options{Location: given}) {
			require.True(t, e.Time == at(i).Format(time.RFC3339) || given == nil && e.Assumed == "zone", "line %d: %s", i+1, e.Time)
		}
	}
}

// A shipper that sends in batches is never exactly on time, but its delay does not grow.
func TestASteadyGapIsAZone(t *testing.T) {
	var log strings.Builder
	start := time.Date(2025, time.March, 7, 3, 0, 0, 0, time.FixedZone("", 8*3600))
	for i := range 200 {
		written := start.Add(time.Duration(i) * 7 * time.Second)
		arrival := written.Truncate(30 * time.Second).Add(40 * time.Second)
		fmt.Fprintln(&log, arrival.UTC().Format(time.RFC3339), klogAt(written.Format("0102 15:04:05")))
	}
	for i, e := range read(t, log.String(), nil) {
		require.Equal(t, start.Add(time.Duration(i)*7*time.Second).Format(time.RFC3339), e.Time+e.Assumed)
	}
}

func TestLookahead(t *testing.T) {
	const guessed, found = "2027-03-07T09:15:02Z", "2024-03-07T09:15:02+01:00"
	filler := strings.Repeat(klogAt("0307 09:15:02")+"\n", 3000) // more than one read
	log := filler + logrusAt("2024-03-07T09:15:03+01:00") + "\n"
	for _, c := range []struct {
		name      string
		lookahead int
		seekable  bool
		want      string
	}{
		{"a file, by default", 0, true, found},
		{"a pipe, by default", 0, false, found},
		{"a pipe, on request", len(log), false, found},
		{"too little", len(filler) / 2, true, guessed},
		{"none", -1, true, guessed},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := k3slog.NewReader(strings.NewReader(log), &kubelog.Options{Lookahead: c.lookahead, Now: now})
			if !c.seekable {
				r.Reset(chunked{strings.NewReader(log), 4096})
			}
			events := scanAll(r)
			require.Len(t, events, 3001)
			require.Equal(t, c.want, events[0].Time)
		})
	}
}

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
