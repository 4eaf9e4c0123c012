package conformance

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.etcd.io/etcd/pkg/v3/traceutil"
	"go.uber.org/zap/zapcore"
	logsjson "k8s.io/component-base/logs/json"
	k8sklog "k8s.io/klog/v2"
	utiltrace "k8s.io/utils/trace"
	"pgregory.net/rapid"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/trace"
)

// A span is what a test did with a tracer, and wants to read back.
type span struct {
	Name     string
	Kind     trace.Kind
	Depth    int
	Fields   []string // keys and values
	From, To time.Duration
}

func spansOf(t *trace.Trace) (spans []span) {
	for _, s := range t.Spans {
		got := span{Name: s.Name.String(), Kind: s.Kind, Depth: s.Depth}
		for _, f := range s.Fields {
			got.Fields = append(got.Fields, f.Key.String(), f.Value.String())
		}
		if s.Kind == trace.KindStep {
			got.From = s.Start.Sub(t.Spans[0].Start)
			got.To = s.End.Sub(t.Spans[0].Start)
		}
		spans = append(spans, got)
	}
	return spans
}

// traceFields makes keys and values. Nothing in a trace is quoted, so a value cannot
// hold what ends it, which the pattern matches.
func traceFields(text *rapid.Generator[string], ending string) *rapid.Generator[[]string] {
	ends := regexp.MustCompile(ending)
	value := text.Filter(func(s string) bool { return !ends.MatchString(s) })
	return rapid.Custom(func(t *rapid.T) (fields []string) {
		keys := rapid.SampledFrom([]string{"key", "type", "audit-id", "range_end", "resourceVersion"})
		for _, key := range rapid.SliceOfNDistinct(keys, 0, 3, rapid.ID).Draw(t, "keys") {
			fields = append(fields, key, value.Draw(t, "value"))
		}
		return fields
	})
}

// wait lets some time pass on the fake clock.
func wait(t *rapid.T) time.Duration {
	d := time.Duration(rapid.IntRange(1, 70_000).Draw(t, "milliseconds")) * time.Millisecond
	time.Sleep(d)
	return d
}

// A kubernetesTracer takes random steps in k8s.io/utils/trace.
type kubernetesTracer struct {
	start time.Time
	spans []span
}

var kubernetesFields = traceFields(rawLine, `,[A-Za-z][\w-]*:`)

func (k *kubernetesTracer) add(t *rapid.T, kind trace.Kind, depth int) (name string, fields []utiltrace.Field) {
	s := span{Name: anyText.Draw(t, "name"), Kind: kind, Depth: depth, Fields: kubernetesFields.Draw(t, "fields")}
	for field := range slices.Chunk(s.Fields, 2) {
		fields = append(fields, utiltrace.Field{Key: field[0], Value: field[1]})
	}
	if kind == trace.KindStep {
		s.From = time.Since(k.start)
		s.To = s.From + wait(t)
	}
	k.spans = append(k.spans, s)
	return s.Name, fields
}

func (k *kubernetesTracer) run(t *rapid.T, parent *utiltrace.Trace, depth int) {
	for range rapid.IntRange(0, 3).Draw(t, "items") {
		if depth < 4 && rapid.Bool().Draw(t, "nest") {
			name, fields := k.add(t, trace.KindNested, depth)
			k.run(t, parent.Nest(name, fields...), depth+1)
		} else {
			name, fields := k.add(t, trace.KindStep, depth)
			parent.Step(name, fields...)
		}
	}
	parent.Log()
}

func kubernetesTrace(t *rapid.T) {
	rapid.SyncTest(t, func(t *rapid.T) {
		output := klogOutput()
		output.Reset()
		if rapid.Bool().Draw(t, "JSON") {
			logger, _ := logsjson.NewJSONLogger(4, zapcore.AddSync(output), nil, nil)
			k8sklog.SetLogger(logger)
			defer k8sklog.ClearLogger()
		}
		// The fake clock starts at midnight on 1 January 2000. Start shortly before a
		// midnight in a year that logs have.
		time.Sleep(time.Until(time.Date(2024, time.December, 31, 23, 58, 0, 0, time.Local)))
		wait(t)
		k := kubernetesTracer{start: time.Now()}
		name, fields := k.add(t, trace.KindRoot, 0)
		root := utiltrace.New(name, fields...)
		// Every handler starts with a quick step, which tells that all items are shown.
		root.Step("About to start")
		k.spans = append(k.spans, span{Name: "About to start", Kind: trace.KindStep, Depth: 1})
		k.run(t, root, 1)

		t.Logf("logged:\n%s", output)
		events := readAll(t, output.Bytes())
		require.Len(t, events, 1)
		var got trace.Trace
		require.NoError(t, got.Parse(events[0]))
		require.True(t, got.Complete)
		require.WithinDuration(t, k.start, got.Spans[0].Start, 0)
		require.Equal(t, time.Since(k.start), got.Spans[0].Duration)
		if got.Format == klog.FormatJSON {
			for _, s := range k.spans {
				for i := range s.Fields {
					s.Fields[i] = asJSONHasIt(s.Fields[i])
				}
			}
		}
		require.Equal(t, k.spans, spansOf(&got))
		for i, s := range k.spans { // nothing ran side by side, so each step owns its time
			if s.Kind == trace.KindStep {
				require.Equal(t, s.To-s.From, got.Spans[i].Own, "span %d", i)
			}
		}
	})
}

func TestKubernetesTrace(t *testing.T) { rapid.Check(t, kubernetesTrace) }
func FuzzKubernetesTrace(f *testing.F) { fuzz(f, kubernetesTrace) }

func TestEtcdTrace(t *testing.T) {
	fieldsOf := traceFields(rapid.Map(anyText, asJSONHasIt), `; [A-Za-z][\w-]*:`)
	draw := func(t *rapid.T, s *span) (fields []traceutil.Field) {
		s.Fields = fieldsOf.Draw(t, "fields")
		for field := range slices.Chunk(s.Fields, 2) {
			fields = append(fields, traceutil.Field{Key: field[0], Value: field[1]})
		}
		return fields
	}
	names := rapid.SampledFrom([]string{"compare", "get key's previous created_revision and leaseID", "applied index is now lower than readState.Index"})
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			var output bytes.Buffer
			format := rapid.SampledFrom([]kubelog.Format{etcdlog.FormatZap, etcdlog.FormatZapConsole}).Draw(t, "format")
			want, start := []span{{Name: "range"}}, time.Now()
			_, tracer := traceutil.EnsureTrace(context.Background(), etcdLogger(format, &output), "range", draw(t, &want[0])...)
			for range rapid.IntRange(0, 4).Draw(t, "steps") {
				s := span{Name: names.Draw(t, "name"), Kind: trace.KindStep, Depth: 1, From: time.Since(start)}
				s.To = s.From + wait(t)
				tracer.Step(s.Name, draw(t, &s)...)
				want = append(want, s)
			}
			tracer.Log()

			var got trace.Trace
			require.NoError(t, got.Parse(readAll(t, output.Bytes())[0]))
			require.Equal(t, want, spansOf(&got))
			require.WithinDuration(t, start, got.Spans[0].Start, 0)
			require.Equal(t, time.Since(start), got.Spans[0].Duration)
		})
	})
}
