package reading

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

func reversed(log string) string {
	lines := strings.Split(strings.TrimSuffix(log, "\n"), "\n")
	slices.Reverse(lines)
	return join(lines...) + "\n"
}

// ticking gives each line that came at receivedTime a later time than the one before.
func ticking(log string) string {
	lines := strings.Split(log, "\n")
	for i := range lines {
		if at := receivedClock.FindStringIndex(lines[i]); at != nil {
			lines[i] = fmt.Sprintf("%s09:15:03.%06d%s", lines[i][:at[0]], i, lines[i][at[1]:])
		}
	}
	return join(lines...)
}

var receivedClock = regexp.MustCompile(`09:15:03(\.0+)?`)

// unplaced returns the events of each Origin without their places, in the opposite order if
// turn is set.
func unplaced(events []result, turn bool) map[kubelog.Origin][]result {
	if turn {
		slices.Reverse(events)
	}
	byOrigin := map[kubelog.Origin][]result{}
	for _, e := range events {
		e.Line = 0
		e.Offset = 0
		byOrigin[e.Origin] = append(byOrigin[e.Origin], e)
	}
	return byOrigin
}

func TestAnyRecordNewestFirst(t *testing.T) {
	restartEvery(t, 100)
	for i, c := range []envelope{syslogFile, journalctl("short-iso", "2024-03-07T09:15:03+0000"), aks, stack(podPrefix, criWhole)} {
		t.Run(c.name, func(t *testing.T) {
			for seed := range uint64(10) {
				rng := rand.New(rand.NewPCG(seed, uint64(i)))
				log := ticking(interleave(rng, []*sender{newSender(rng, c, "node-a"), newSender(rng, c, "node-b")}))
				got := read(t, reversed(log), in2024())
				checkPositions(t, reversed(log), got)
				logtest.Equal(t, unplaced(read(t, log, in2024()), false), unplaced(got, true))
				if seed == 0 {
					checkResuming(t, reversed(log), anyFormat, &kubelog.Options{Now: now})
					checkResuming(t, reversed(log), anyFormat, &kubelog.Options{Now: now, Lookahead: -1, MaxOpenRecords: 2})
				}
			}
		})
	}
}

func TestPartsNewestFirst(t *testing.T) {
	for _, c := range []envelope{cri, docker} {
		log := ticking(c.carry(everyRecord(), "node-a"))
		logtest.Equal(t, unplaced(read(t, log, in2024()), false), unplaced(read(t, reversed(log), in2024()), true))
	}
}

func TestRecordingsNewestFirst(t *testing.T) {
	for _, s := range samples {
		t.Run(s.file, func(t *testing.T) {
			log := string(readFile(t, "../../../testdata/"+s.file))
			r := k3slog.NewReader(strings.NewReader(log), &kubelog.Options{Now: now})
			want := scanAll(r)
			assert.False(t, r.NewestFirst())

			r.Reset(strings.NewReader(reversed(log)))
			require.ErrorIs(t, r.SkipTo(1000, -1), errors.ErrUnsupported)
			logtest.Equal(t, unplaced(want, false), unplaced(scanAll(r), true))
			assert.True(t, r.NewestFirst())

			assertNoAllocations(t, &pass{log: []byte(reversed(log)), reader: r})
		})
	}
}

func TestJoiningNewestFirst(t *testing.T) {
	const zap = zapStart + `"z"}`
	at := func(second int, text string) string {
		return fmt.Sprintf("Mar  7 09:15:%02d a k3s[1]: %s", second, text)
	}
	block := join(traceStart[len(header):], traceStep, traceEnd)
	for name, c := range map[string]struct{ log, want []string }{
		"a block alone":           {[]string{traceEnd, traceStep, traceStart}, []string{"1 klog: " + block}},
		"other loggers within it": {[]string{traceEnd, zap, traceStep, traceStart}, []string{"1 klog: " + block, "2 zap: z"}},
		"a block whose lines were not turned over": {
			[]string{at(9, header+"b"), at(5, traceStart), at(5, traceStep), at(5, traceEnd), at(1, header+"a")},
			[]string{"1 klog: b", "2 klog: " + block, "5 klog: a"},
		},
		"a block without its first line": {
			[]string{at(9, header+"a"), at(5, traceEnd), at(5, traceStep)},
			[]string{"1 klog: a", "2 klog: " + join(traceStep, traceEnd)},
		},
		"lines above JSON": {[]string{at(9, "two"), at(8, "one"), at(5, zap)}, []string{"1 plain: two", "2 plain: one", "3 zap: z"}},
		"an entry of two lines": {
			[]string{at(9, header+"b"), strings.Repeat(" ", len(at(9, ""))) + "more", at(5, header+"a")},
			[]string{"1 klog: b\nmore", "3 klog: a"},
		},
		"prose above the log": {
			[]string{"Line limit: 1000", "2024-03-07 09:15:09\t" + header + "b", "2024-03-07 09:15:05\t" + header + "a"},
			[]string{"1 plain: Line limit: 1000", "2 klog: b", "3 klog: a"},
		},
		"a boot": {
			[]string{at(9, zap), at(8, "\tlost"), "-- Reboot --", at(5, header+"a")},
			[]string{"1 zap: z", "2 plain: \tlost", "3 plain: -- Reboot --", "4 klog: a"},
		},
		"one record out of order is not newest first": {
			[]string{header + "b", "more", strings.Replace(header, ":02", ":01", 1) + "a"},
			[]string{"1 klog: b\nmore", "3 klog: a"},
		},
	} {
		t.Run(name, func(t *testing.T) { logtest.Equal(t, c.want, outline(read(t, join(c.log...), in2024()))) })
	}
}

func TestNewestFirstWithASenderForEachLine(t *testing.T) {
	var log string
	for _, pod := range []string{"a", "b", "c"} {
		log += fluentBit.carry(header+"m", pod)
	}
	log = ticking(strings.ReplaceAll(log, "1709802903.0", `"`+receivedTime+`"`))
	for text, want := range map[string]bool{log: false, reversed(log): true} {
		r := k3slog.NewReader(strings.NewReader(text), nil)
		require.True(t, r.Scan())
		assert.Equal(t, want, r.NewestFirst())
	}
}

func TestWhatProvesALogNewestFirst(t *testing.T) {
	// Each line has the seconds on its envelope, and those of its record.
	for name, c := range map[string]struct {
		received, own []int
		want          bool
	}{
		"a clock that is set back once":            {[]int{3, 2, 2, 2}, []int{3, 2, 2, 2}, false},
		"two falls":                                {[]int{3, 2, 1}, []int{3, 2, 1}, true},
		"a rise outweighs three falls":             {[]int{9, 8, 7, 6, 9}, []int{0, 0, 0, 0, 0}, false},
		"but not four":                             {[]int{9, 8, 7, 6, 5, 9}, []int{0, 0, 0, 0, 0, 0}, true},
		"whole minutes":                            {[]int{0, 0, 0}, []int{3, 2, 1}, true},
		"whole minutes, and one late record":       {[]int{0, 0, 0}, []int{3, 2, 2}, false},
		"whole minutes, of which two are seen":     {[]int{1, 0, 0}, []int{3, 2, 1}, true},
		"late records in a log that goes on":       {[]int{0, 1, 2, 2, 2, 2}, []int{0, 1, 5, 4, 3, 2}, false},
		"an instant that the viewer left as it is": {[]int{9, 9, 9, 9, 9, 9, 9, 9, 8, 7}, []int{1, 2, 3, 4, 5, 6, 7, 8, 0, 0}, true},
	} {
		var log string
		for i := range c.received {
			log += fmt.Sprintf("Mar  7 09:15:%02d a k3s[1]: I0307 09:15:%02d.000000       1 a.go:7] m\n", c.received[i], c.own[i])
		}
		r := k3slog.NewReader(strings.NewReader(log), nil)
		require.True(t, r.Scan())
		assert.Equal(t, c.want, r.NewestFirst(), name)
	}
}

func TestLongDumpNewestFirst(t *testing.T) {
	dump := "panic: boom" + strings.Repeat("\n\ngoroutine 7 [running]:\nmain.f()\n\t/a.go:7 +0x1d", 1000)
	events := read(t, reversed(ticking(syslogFile.carry(dump, "node-a"))), in2024())
	require.Len(t, events, 1)
	assert.Equal(t, dump, events[0].Raw)
}

func TestNewestFirstWithoutLookahead(t *testing.T) {
	log := ticking(syslogFile.carry(join(traceStart, traceStep, traceEnd)+strings.Repeat("\n"+header+"a", 4), "node-a"))
	r := k3slog.NewReader(chunked{strings.NewReader(reversed(log)), 1}, &kubelog.Options{Lookahead: -1})
	require.True(t, r.Scan())
	assert.False(t, r.NewestFirst())
	events := scanAll(r)
	assert.True(t, r.NewestFirst())
	assert.Equal(t, join(traceStart, traceStep, traceEnd), events[len(events)-1].Raw)
}

func TestYearsRunBackwards(t *testing.T) {
	var lines, got []string
	for _, day := range []string{"0210", "0120", "1101", "1020"} {
		lines = append(lines, "I"+day+header[len("I0307"):]+"a")
	}
	for _, e := range read(t, join(lines...), &kubelog.Options{Year: 2024, Location: time.UTC}) {
		got = append(got, e.Time[:len(time.DateOnly)])
	}
	assert.Equal(t, []string{"2024-02-10", "2024-01-20", "2023-11-01", "2023-10-20"}, got)
}

func TestSkipToGoesByAVoteThatHasNotEnded(t *testing.T) {
	var log string
	for i := range 10 {
		log += fmt.Sprintf("I0307 09:15:%02d.000000       1 a.go:1] %s\n", i, strings.Repeat("a", 32<<10))
	}
	opts := in2024()
	opts.Lookahead = -1
	require.NoError(t, k3slog.NewReader(strings.NewReader(log), opts).SkipTo(1000, -1))
	require.ErrorIs(t, k3slog.NewReader(strings.NewReader(reversed(log)), opts).SkipTo(1000, -1), errors.ErrUnsupported)
}
