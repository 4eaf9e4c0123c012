package kubelogconnector

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

const auditEvent = `{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Request","auditID":"` + audit + `","stage":"ResponseComplete",` +
	`"requestURI":"/api/v1/namespaces/shop/pods/web-0/status?timeout=5s","verb":"patch","user":{"username":"ann"},"sourceIPs":["192.0.2.9","198.51.100.1"],"userAgent":"kubectl",` +
	`"objectRef":{"resource":"pods","namespace":"shop","name":"web-0","subresource":"status"},"responseStatus":{"metadata":{},"status":"Failure","message":"too slow","code":504},` +
	`"requestObject":{"password":"hunter2"},"requestReceivedTimestamp":"2025-03-07T08:15:02.400000Z","stageTimestamp":"2025-03-07T08:15:03.100000Z",` +
	`"annotations":{"apiserver.latency.k8s.io/etcd":"610ms","patch.webhook.admission.k8s.io/round_0_index_0":"hunter2"}}`

func TestAuditEventBecomesASpan(t *testing.T) {
	batch := parsed(t, auditEvent)
	resource, spans := convert(t, batch)
	assert.Equal(t, map[string]any{"service.name": "kubernetes"}, resource.Attributes().AsRaw())
	require.Equal(t, 1, spans.Len())
	span := spans.At(0)
	assert.Equal(t, "patch pods/status < : 2025-03-07T08:15:02.4Z +700ms Server Error too slow", render(spans)[0])
	assert.Subset(t, span.Attributes().AsRaw(), map[string]any{
		"url.path": "/api/v1/namespaces/shop/pods/web-0/status", "user.name": "ann", "client.address": "192.0.2.9", "network.peer.address": "198.51.100.1",
		"user_agent.original":       "kubectl",
		"http.response.status_code": int64(504), "kubelog.record.namespace": "shop", "kubelog.record.latency": map[string]any{"etcd": int64(610e6)},
	})

	record := batch.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().At(0)
	assert.Equal(t, span.TraceID(), record.TraceID())
	assert.Equal(t, span.SpanID(), record.SpanID())
	_, blockSpans := convert(t, parsed(t, block))
	assert.Equal(t, blockSpans.At(0).TraceID(), span.TraceID(), "the request's Trace block is in the same trace")

	_, again := convert(t, parsed(t, strings.Replace(auditEvent, "02.400000Z", "02.500000Z", 1)))
	assert.NotEqual(t, span.SpanID(), again.At(0).SpanID(), "another request with the same audit id")
}

func TestWhichAuditEventsGiveASpan(t *testing.T) {
	for _, c := range []struct {
		name, old, new string
		least          time.Duration
		want           int
	}{
		{name: "slow enough", least: 700 * time.Millisecond, want: 1},
		{name: "too fast", least: 701 * time.Millisecond},
		{name: "a panic", old: "ResponseComplete", new: "Panic", want: 1},
		{name: "an early stage", old: "ResponseComplete", new: "RequestReceived"},
		{name: "a watch", old: `"patch"`, new: `"watch"`},
		{name: "no end", old: "stageTimestamp", new: "other"},
	} {
		sink := new(consumertest.TracesSink)
		require.NoError(t, connect(t, &Config{MinDuration: c.least}, zap.NewNop(), parsed(t, strings.Replace(auditEvent, c.old, c.new, 1)), sink))
		assert.Equal(t, c.want, sink.SpanCount(), c.name)
	}
}

// A damaged record gets its original text as an attribute.
func TestAuditBodiesAreDropped(t *testing.T) {
	for _, line := range []string{auditEvent, auditEvent[:len(auditEvent)-1], auditEvent[:strings.Index(auditEvent, "hunter2")+8]} {
		text, err := new(plog.JSONMarshaler).MarshalLogs(parsed(t, line))
		require.NoError(t, err)
		assert.NotContains(t, string(text), "hunter2")
		assert.Equal(t, line != auditEvent, strings.Contains(string(text), "log.record.original"))
	}
}

func TestWarningKnowsEveryWording(t *testing.T) {
	for line, want := range map[string]int{
		etcd35: 1, etcd37: 1, auditEvent: 1, cri + etcd37: 1,
		`{"log":` + strconv.Quote(etcd37+"\n") + `,"stream":"stderr","time":"2025-03-07T08:15:02.3Z"}`: 1,
		`{"level":"info","ts":"2025-03-07T08:15:02.3Z","msg":"sent","trace_id":7}`:                     0,
		"the auditID is unknown": 0,
	} {
		core, logged := observer.New(zap.WarnLevel)
		require.NoError(t, connect(t, new(Config), zap.New(core), unparsed(line), consumertest.NewNop()))
		assert.Equal(t, want, logged.Len(), line)
	}
}
