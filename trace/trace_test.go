package trace_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/trace"
)

// A traceCase is a log of one event. Its spans are written as outline gives them.
type traceCase struct {
	name, log string
	id        int64
	start     string // of the root
	spans     []string
	partial   bool
	bad       string // the field that the error names
}

// outline writes each span as its kind and depth, name, start and end since the
// root's start, printed duration, own time, and fields.
func outline(t *trace.Trace) (spans []string) {
	for _, s := range t.Spans {
		line := fmt.Sprintf("%s%v %q", strings.Repeat(" ", s.Depth), s.Kind, s.Name)
		if start := t.Spans[0].Start; !s.Start.IsZero() {
			line += fmt.Sprintf(" %v..%v", s.Start.Sub(start), s.End.Sub(start))
		}
		line += fmt.Sprintf(" %v own %v", s.Duration, s.Own)
		for _, f := range s.Fields {
			line += fmt.Sprintf(" %s=%q", f.Key, f.Value)
		}
		spans = append(spans, line)
	}
	return spans
}

func runCases(t *testing.T, cases []traceCase) {
	t.Helper()
	var tr trace.Trace
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			e := recordtest.Event(t, c.log)
			if err := tr.Parse(e); c.bad == "" {
				require.NoError(t, err)
				require.Zero(t, recordtest.Allocations(e, func(e *kubelog.Event) { _ = tr.Parse(e) }))
			} else {
				var bad *kubelog.FieldError
				require.ErrorAs(t, err, &bad)
				require.Equal(t, c.bad, bad.Field)
			}
			require.Equal(t, c.spans, outline(&tr))
			require.Equal(t, c.id, tr.ID)
			require.Equal(t, e.Format, tr.Format)
			require.Equal(t, !c.partial, tr.Complete)
			if c.start != "" {
				require.Equal(t, c.start, tr.Spans[0].Start.UTC().Format(time.RFC3339Nano))
			}
			for n := range len(e.Message) + 1 {
				cut := *e
				cut.Message = e.Message[:n:n]
				checkTree(t, &tr, &cut)
			}
		})
	}
}

// checkTree parses any event into tr, and checks what holds for every trace.
func checkTree(t *testing.T, tr *trace.Trace, e *kubelog.Event) {
	t.Helper()
	err := tr.Parse(e)
	if err == kubelog.ErrFormat {
		return
	}
	require.False(t, err != nil && tr.Complete)
	recordtest.Clipped(t, tr)
	var own time.Duration
	for i, s := range tr.Spans {
		own += s.Own
		ok := s.Own >= 0 && (i == 0) == (s.Kind == trace.KindRoot) && s.Parent < i
		if i > 0 {
			parent := tr.Spans[s.Parent]
			ok = ok && parent.Kind != trace.KindStep && s.Depth == parent.Depth+1
		}
		if !ok {
			t.Fatalf("span %d of %q is %+v", i, e.Message, s)
		}
	}
	if total := tr.Spans[0].Duration; total > 0 {
		require.Equal(t, total, own, "own times of %q", e.Message)
	}
}

func TestOtherEventsLeaveTraceUnchanged(t *testing.T) {
	var tr trace.Trace
	require.NoError(t, tr.Parse(recordtest.Event(t, nested)))
	want := outline(&tr)
	for _, message := range []string{"", "Caches are synced", "Trace[x]: no", `Trace "x" failed`, "trace", "trace[7]", "traceroute"} {
		require.Equal(t, kubelog.ErrFormat, tr.Parse(&kubelog.Event{Message: []byte(message)}), message)
	}
	require.Equal(t, want, outline(&tr))
}

func TestClone(t *testing.T) {
	var tr trace.Trace
	e := recordtest.Event(t, nested)
	require.NoError(t, tr.Parse(e))
	clone := tr.Clone()
	want := outline(&tr)
	fields := tr.Spans[0].RawFields.String()
	clear(e.Message)
	require.NoError(t, tr.Parse(recordtest.Event(t, etcdCases[0].log)))
	require.Equal(t, want, outline(clone))
	require.Equal(t, fields, clone.Spans[0].RawFields.String())
	require.True(t, clone.ID == 42 && clone.Complete && clone.Format == klog.FormatText)
}

func TestSlowestStep(t *testing.T) {
	var tr trace.Trace
	require.Nil(t, tr.SlowestStep())
	require.NoError(t, tr.Parse(recordtest.Event(t, block(header))))
	require.Nil(t, tr.SlowestStep())
	require.NoError(t, tr.Parse(recordtest.Event(t, nested)))
	require.Equal(t, "Txn call completed", tr.SlowestStep().Name.String())
}

func TestKindString(t *testing.T) { require.Equal(t, "7", trace.Kind(7).String()) }

func TestLimits(t *testing.T) {
	repeat := func(line string, n int) string {
		return block(append([]string{header}, slices.Repeat([]string{line}, n)...)...)
	}
	for _, c := range []struct {
		log, want string
		spans     int
	}{
		{repeat(`---"s" 0ms (09:15:02.400)`, 5000), "more than 4096 spans", 4096},
		{repeat(`[1ms] [1ms] s`, 5000), "more than 4096 spans", 4096},
		{repeat(`["n" 700ms (09:15:02.400)`, 100), "nested more than 64 deep", 65},
		{repeat(`---"s" `+strings.Repeat("k:v,", 999)+`k:v 0ms (09:15:02.400)`, 70), "more than 65536 fields", 71},
		{etcdTrace("trace[7] range", `"steps":[`+strings.Repeat(`"'s'  (duration: 1ms)",`, 5000)+`""]`), "more than 4096 spans", 4096},
	} {
		var tr trace.Trace
		e := recordtest.Event(t, c.log)
		err := tr.Parse(e)
		require.ErrorIs(t, err, kubelog.ErrTooLong)
		require.ErrorContains(t, err, c.want)
		require.Len(t, tr.Spans, c.spans)
		checkTree(t, &tr, e)
	}
}

// realTraces returns the events of a file of test data that are traces.
func realTraces(tb testing.TB, name string) []*kubelog.Event {
	tb.Helper()
	var tr trace.Trace
	events := slices.DeleteFunc(recordtest.File(tb, name), func(e *kubelog.Event) bool { return tr.Parse(e) == kubelog.ErrFormat })
	require.NotEmpty(tb, events)
	return events
}

func TestRealLogs(t *testing.T) {
	var tr trace.Trace
	for _, e := range slices.Concat(realTraces(t, "etcd.log"), realTraces(t, "kube-apiserver.log")) {
		e.Message = slices.Clip(e.Message)
		checkTree(t, &tr, e)
		require.True(t, tr.Complete, "line %d", e.Line)
		require.WithinDuration(t, e.Time, tr.Spans[0].End, 50*time.Millisecond, "line %d", e.Line)
	}
}

func FuzzTrace(f *testing.F) {
	for _, c := range slices.Concat(blockCases, etcdCases) {
		f.Add(c.log)
	}
	var reused trace.Trace
	f.Fuzz(func(t *testing.T, log string) {
		for _, e := range recordtest.Events(log) {
			var fresh trace.Trace
			checkTree(t, &reused, e)
			if fresh.Parse(e) != kubelog.ErrFormat {
				require.Equal(t, outline(&fresh), outline(&reused))
				recordtest.Equal(t, fresh.Spans, reused.Spans, "reused")
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, name := range []string{"etcd.log", "kube-apiserver.log"} {
		events := realTraces(b, name)
		b.Run(name, func(b *testing.B) {
			var tr trace.Trace
			var size int64
			for _, e := range events {
				size += int64(len(e.Raw))
			}
			b.SetBytes(size)
			b.ReportAllocs()
			for b.Loop() {
				for _, e := range events {
					_ = tr.Parse(e)
				}
			}
		})
	}
}
