package kubelogconnector

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/connector/connectortest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor/processortest"
	"go.uber.org/goleak"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/kubelog/kubelog/examples/collector/kubelogprocessor"
	"github.com/kubelog/kubelog/internal/test/secrettest"
)

const (
	audit = "62ed598b-dfbd-4ac9-8924-d3f8057395a6"
	// The program's clock is an hour east of the runtime's.
	cri   = "2025-03-07T08:15:03.1002Z stderr F "
	block = cri + `I0307 09:15:03.100000       1 trace.go:236] Trace[42]: "Update" audit-id:` + audit + `,client:::1,url:/api/v1/x,user-agent:kubectl (07-Mar-2025 09:15:02.400) (total time: 700ms):
` + cri + `Trace[42]: ["GuaranteedUpdate etcd3" key:/x 670ms (09:15:02.430)
` + cri + `Trace[42]:  ---"Txn call failed" err:etcdserver: request timed out 610ms (09:15:03.040)]
` + cri + `Trace[42]: ---"Writing http response done" err:<nil> 60ms (09:15:03.100)
` + cri + `Trace[42]: [700ms] [700ms] END`

	etcdTimes = `"detail":"{range_begin:/a; }","duration":"300ms","start":"2025-03-07T08:15:02Z","end":"2025-03-07T08:15:02.3Z",`
	etcd35    = `{"level":"info","ts":"2025-03-07T08:15:02.3Z","msg":"trace[77] range",` + etcdTimes +
		`"steps":["trace[77] 'agreement'  (duration: 200ms)","trace[77] 'range keys'  (duration: 100ms)"]}`
	etcd37 = `{"level":"info","ts":"2025-03-07T08:15:02.3Z","msg":"trace","trace_id":77,"operation":"range",` + etcdTimes +
		`"steps":["'agreement'  (duration: 200ms)","'range keys'  (duration: 100ms)"]}`
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func unparsed(text string) plog.Logs {
	batch := plog.NewLogs()
	records := batch.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	for line := range strings.SplitSeq(text, "\n") {
		records.AppendEmpty().Body().SetStr(line)
	}
	return batch
}

// parsed returns what the processor makes of text.
func parsed(t *testing.T, text string) plog.Logs {
	t.Helper()
	f, sink := kubelogprocessor.NewFactory(), new(consumertest.LogsSink)
	p, err := f.CreateLogs(t.Context(), processortest.NewNopSettings(f.Type()), f.CreateDefaultConfig(), sink)
	require.NoError(t, err)
	require.NoError(t, p.ConsumeLogs(t.Context(), unparsed(text)))
	require.NoError(t, p.Shutdown(t.Context()))
	all := plog.NewLogs()
	for _, batch := range sink.AllLogs() {
		batch.ResourceLogs().MoveAndAppendTo(all.ResourceLogs())
	}
	return all
}

// connect takes a connector through its life, with one batch.
func connect(t *testing.T, cfg *Config, logger *zap.Logger, batch plog.Logs, next consumer.Traces) error {
	t.Helper()
	f := NewFactory()
	set := connectortest.NewNopSettings(f.Type())
	set.Logger = logger
	c, err := f.CreateLogsToTraces(t.Context(), set, cfg, next)
	require.NoError(t, err)
	require.NoError(t, c.Start(t.Context(), componenttest.NewNopHost()))
	defer func() { require.NoError(t, c.Shutdown(t.Context())) }()
	require.False(t, c.Capabilities().MutatesData)
	batch.MarkReadOnly()
	return c.ConsumeLogs(t.Context(), batch)
}

// convert returns the one trace in batch.
func convert(t *testing.T, batch plog.Logs) (pcommon.Resource, ptrace.SpanSlice) {
	t.Helper()
	sink := new(consumertest.TracesSink)
	require.NoError(t, connect(t, new(Config), zap.NewNop(), batch, sink))
	require.Len(t, sink.AllTraces(), 1)
	resources := sink.AllTraces()[0].ResourceSpans()
	require.Equal(t, 1, resources.Len())
	return resources.At(0).Resource(), resources.At(0).ScopeSpans().At(0).Spans()
}

// render gives each span a line, and its attributes another.
func render(spans ptrace.SpanSlice) (lines []string) {
	names := map[pcommon.SpanID]string{}
	for _, s := range spans.All() {
		names[s.SpanID()] = s.Name()
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s < %s: %s +%v %v %v %s", s.Name(), names[s.ParentSpanID()],
			s.StartTimestamp().AsTime().Format(time.RFC3339Nano), time.Duration(s.EndTimestamp()-s.StartTimestamp()),
			s.Kind(), s.Status().Code(), s.Status().Message())))
		var pairs []string
		m := s.Attributes().AsRaw()
		for _, key := range slices.Sorted(maps.Keys(m)) {
			pairs = append(pairs, fmt.Sprint(key, "=", m[key]))
		}
		lines = append(lines, strings.Join(pairs, " "))
	}
	return lines
}

func TestSpans(t *testing.T) {
	etcd := []string{
		"range < : 2025-03-07T08:15:02Z +300ms Internal Unset",
		"kubelog.field.range_begin=/a kubelog.span.kind=root kubelog.span.own_ns=0 kubelog.trace.complete=true kubelog.trace.id=77",
		"agreement < range: 2025-03-07T08:15:02Z +200ms Internal Unset",
		"kubelog.span.kind=step kubelog.span.own_ns=200000000",
		"range keys < range: 2025-03-07T08:15:02.2Z +100ms Internal Unset",
		"kubelog.span.kind=step kubelog.span.own_ns=100000000",
	}
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"etcd 3.5": {etcd35, etcd},
		"etcd 3.7": {etcd37, etcd},
		"nested block": {block, []string{
			"Update < : 2025-03-07T08:15:02.4Z +700ms Server Unset",
			"client.address=::1 kubelog.field.audit-id=" + audit + " kubelog.field.client=::1 kubelog.field.url=/api/v1/x kubelog.field.user-agent=kubectl " +
				"kubelog.span.kind=root kubelog.span.own_ns=30000000 kubelog.trace.complete=true kubelog.trace.id=42 url.path=/api/v1/x user_agent.original=kubectl",
			"GuaranteedUpdate etcd3 < Update: 2025-03-07T08:15:02.43Z +610ms Internal Unset",
			"kubelog.field.key=/x kubelog.span.kind=nested kubelog.span.own_ns=0",
			"Txn call failed < GuaranteedUpdate etcd3: 2025-03-07T08:15:02.43Z +610ms Internal Error etcdserver: request timed out",
			"kubelog.field.err=etcdserver: request timed out kubelog.span.kind=step kubelog.span.own_ns=610000000",
			"Writing http response done < Update: 2025-03-07T08:15:03.04Z +60ms Internal Unset",
			"kubelog.field.err=<nil> kubelog.span.kind=step kubelog.span.own_ns=60000000",
		}},
		"block without its header": {block[strings.LastIndex(block, cri+"Trace[42]: ---"):], []string{
			"unknown < : 2025-03-07T08:15:02.4002Z +700ms Internal Unset",
			"kubelog.span.kind=root kubelog.span.own_ns=640000000 kubelog.trace.complete=false kubelog.trace.id=42",
			"Writing http response done < unknown: 2025-03-07T08:15:03.0402Z +60ms Internal Unset",
			"kubelog.field.err=<nil> kubelog.span.kind=step kubelog.span.own_ns=60000000",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			_, spans := convert(t, parsed(t, c.text))
			assert.Empty(t, cmp.Diff(c.want, render(spans)))
		})
	}
}

func TestIDs(t *testing.T) {
	roots := map[pcommon.SpanID]bool{}
	texts := []string{
		block, strings.ReplaceAll(block, "Trace[42]", "Trace[43]"), strings.Replace(block, audit, "not-a-uuid", 1),
		etcd35, strings.Replace(etcd35, `"start":"2025`, `"start":"2024`, 1), etcd37, strings.Replace(etcd37, ":77,", ":78,", 1),
	}
	for _, text := range texts {
		logs := parsed(t, text)
		_, spans := convert(t, logs)
		_, replay := convert(t, parsed(t, strings.ReplaceAll(text, cri, ""))) // another envelope, and so another zone
		root, record := spans.At(0), logs.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().At(0)
		assert.False(t, root.TraceID().IsEmpty())
		assert.Equal(t, root.TraceID(), record.TraceID())
		assert.Equal(t, root.SpanID(), record.SpanID())
		assert.Equal(t, strings.Contains(text, audit), root.TraceID().String() == strings.ReplaceAll(audit, "-", ""))
		for i, span := range spans.All() {
			assert.Equal(t, root.TraceID(), replay.At(i).TraceID())
			assert.Equal(t, span.SpanID(), replay.At(i).SpanID())
		}
		roots[root.SpanID()] = true
	}
	assert.Len(t, roots, len(texts))
}

func TestResource(t *testing.T) {
	syslog := "Mar  7 08:15:02 cp-1 k3s[8]: " + etcd35
	for _, c := range []struct {
		text        string
		given, want map[string]any
	}{
		{block, nil, map[string]any{"service.name": "kubernetes"}},
		{etcd35, nil, map[string]any{"service.name": "etcd"}},
		{syslog, nil, map[string]any{"service.name": "k3s", "host.name": "cp-1", "process.pid": int64(8)}},
		{block, map[string]any{"k8s.container.name": "api"}, map[string]any{"k8s.container.name": "api", "service.name": "api"}},
		{block, map[string]any{"service.name": "mine"}, map[string]any{"service.name": "mine"}},
	} {
		batch := parsed(t, c.text)
		require.NoError(t, batch.ResourceLogs().At(0).Resource().Attributes().FromRaw(c.given))
		resource, _ := convert(t, batch)
		assert.Equal(t, c.want, resource.Attributes().AsRaw())
	}
}

func TestOnlySlowTracesAreSent(t *testing.T) {
	cfg, refused := &Config{MinDuration: 700 * time.Millisecond}, errors.New("refused")
	next := consumertest.NewErr(refused)
	require.NoError(t, connect(t, cfg, zap.NewNop(), parsed(t, etcd35+"\ntrace\nI0307 09:15:03.100000 1 a.go:1] traces are off"), next))
	require.ErrorIs(t, connect(t, cfg, zap.NewNop(), parsed(t, block), next), refused)
}

func TestMissingProcessorIsReportedOnce(t *testing.T) {
	core, logged := observer.New(zap.WarnLevel)
	sink := new(consumertest.TracesSink)
	require.NoError(t, connect(t, new(Config), zap.New(core), unparsed(block+"\n"+etcd35), sink))
	assert.Zero(t, sink.SpanCount())
	assert.Equal(t, 1, logged.FilterMessageSnippet("kubelog processor").Len())
}

func TestConfig(t *testing.T) {
	cfg := NewFactory().CreateDefaultConfig()
	require.NoError(t, componenttest.CheckConfigStruct(cfg))
	require.NoError(t, cfg.(*Config).Validate())
	assert.ErrorContains(t, (&Config{MinDuration: -1}).Validate(), "min_duration")
}

func TestNoSpanHasASecret(t *testing.T) {
	for _, shape := range secrettest.Shapes {
		sink := new(consumertest.TracesSink)
		require.NoError(t, connect(t, new(Config), zap.NewNop(), parsed(t, strings.Join(shape.Logs(), "")), sink))
		require.Len(t, sink.AllTraces(), 1)
		output, err := new(ptrace.JSONMarshaler).MarshalTraces(sink.AllTraces()[0])
		require.NoError(t, err)
		require.Empty(t, secrettest.Leak(string(output)), shape)
	}
}
