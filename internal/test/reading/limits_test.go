package reading

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/trace"
)

const goodLine = zapStart + `"good"}`

// firstOf returns the first event of a log, having checked that a line after it is unharmed.
func firstOf(t *testing.T, log string, opts *kubelog.Options) *kubelog.Event {
	t.Helper()
	r := k3slog.NewReader(strings.NewReader(log+"\n"+goodLine), opts)
	require.True(t, r.Scan())
	first := r.Event().Clone()
	rest := scanAll(r)
	require.NotEmpty(t, rest)
	logtest.Equal(t, []string{fmt.Sprintf("%d zap: good", strings.Count(log, "\n")+2)}, outline(rest[len(rest)-1:]))
	require.EqualValues(t, len(log)+1, rest[len(rest)-1].Offset)
	return first
}

func TestMaxRecordBytes(t *testing.T) {
	const limit = 200
	opts := &kubelog.Options{MaxRecordBytes: limit}
	for _, c := range []envelope{envelopes[0], syslogFile, criWhole, cri, docker} {
		for _, start := range []string{"plain ", header, header + "two\nlines "} {
			for _, size := range []int{limit, limit + 1, 200_000} {
				t.Run(fmt.Sprint(c.name, "/", start, size), func(t *testing.T) {
					record := start + strings.Repeat("x", size-len(start))
					log := strings.TrimSuffix(c.carry(record, "node-a"), "\n")
					e := firstOf(t, log, opts)
					assert.Equal(t, record[:limit], e.Raw.String())
					assert.Equal(t, size > limit, errors.Is(e.Err, kubelog.ErrTooLong), "Err is %v", e.Err)
				})
			}
		}
	}
}

func TestFixedLimits(t *testing.T) {
	nest := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	for name, c := range map[string]struct {
		limit int
		log   func(n int) string
		want  string
	}{
		"record size": {16 << 20, func(n int) string { return header + strings.Repeat("x", n-len(header)) }, "Options.MaxRecordBytes"},
		"JSON depth":  {100, func(n int) string { return zapStart + `"m","a":` + nest(n) + "}" }, "nested more than 100 deep"},
		"zap fields":  {4096, func(n int) string { return zapStart + `"m"` + strings.Repeat(`,"a":"b"`, n) + "}" }, "more than 4096 fields"},
		"klog fields": {4096, func(n int) string { return header + `"m"` + strings.Repeat(` a="b"`, n) }, "more than 4096 fields"},
		"logrus fields": {4096, func(n int) string {
			return logrusAt(receivedTime) + strings.Repeat(" a=b", n)
		}, "more than 4096 fields"},
		"console fields": {4096, func(n int) string {
			return receivedTime + "\terror\tm\t{" + strings.Repeat(`"a": 1, `, n-2) + "\"a\": 1}\nstack"
		}, "more than 4096 fields"},
		"envelopes": {8, func(n int) string { return strings.Repeat("[pod/a/b] ", n) + header + "m" }, "more than 8 envelopes"},
	} {
		t.Run(name, func(t *testing.T) {
			within := c.limit
			if strings.HasSuffix(name, "fields") {
				within -= 5 // the logger's own keys may count
			}
			require.NoError(t, firstOf(t, c.log(within), nil).Err)
			e := firstOf(t, c.log(c.limit+1), nil)
			require.ErrorIs(t, e.Err, kubelog.ErrTooLong)
			assert.ErrorContains(t, e.Err, c.want)
			assert.NotEmpty(t, e.Message)
		})
	}
}

func TestSpansInATrace(t *testing.T) {
	var tr trace.Trace
	block := func(steps int) string { return traceStart + strings.Repeat("\n"+traceStep, steps) }
	require.NoError(t, tr.Parse(firstOf(t, block(4095), nil)))
	require.ErrorIs(t, tr.Parse(firstOf(t, block(4096), nil)), kubelog.ErrTooLong)
	assert.Len(t, tr.Spans, 4096)
}

func TestMaxOpenRecords(t *testing.T) {
	const split = " [record too long: split because too much else arrived before its end (Options.MaxOpenRecords)]"
	for name, c := range map[string]struct {
		start, end string
		partial    bool
		want       []string
	}{
		"nothing follows":     {header + "a", header + "b", false, []string{"1 klog: a", "5 klog: b"}},
		"a continuation line": {header + "a", "\tb", false, []string{"1 klog: a", "5 plain: \tb" + split}},
		"a block's end":       {traceStep, traceEnd, false, []string{"1 klog: " + traceStep, "5 klog: " + traceEnd + split}},
		"a line's last part":  {"a", "b", true, []string{"1 plain: a" + split, "5 plain: b"}},
	} {
		t.Run(name, func(t *testing.T) {
			a := newRecorder(&kubelog.Options{MaxOpenRecords: 3})
			a.push("slow", c.start, c.partial)
			for range 3 {
				require.Empty(t, a.events)
				a.push("busy", goodLine, false)
			}
			require.Len(t, a.events, 4)
			a.push("slow", c.end, false)
			a.Flush()
			logtest.Equal(t, c.want, outline([]result{a.events[0], a.events[4]}))
		})
	}
}

func TestBytesWaitingBehindAnOpenRecord(t *testing.T) {
	a := newRecorder(&kubelog.Options{MaxRecordBytes: 5 << 20})
	a.push("slow", header+"a", false)
	for range 6 {
		require.Empty(t, a.events)
		a.push("busy", strings.Repeat("x", 1<<20), false)
	}
	require.Len(t, a.events, 7)
}
