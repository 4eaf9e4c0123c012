package klog_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

var auditStart = recordtest.Time("2025-03-07T09:15:02.12Z")

var auditCases = []recordtest.Case[klog.Audit]{
	{Log: auditFull, Want: klog.Audit{
		ID: text("a8"), Stage: klog.AuditResponseComplete, Verb: "patch", URI: text("/apis/apps/v1/namespaces/shop/deployments/web/scale"),
		Object: klog.Object{Group: "apps", Resource: "deployments", Namespace: text("shop"), Name: text("web"), Subresource: text("scale")},
		User:   text("ann"), UserAgent: text(`tool "x"`), Remote: text("192.0.2.9"), Status: 504, Reason: "Timeout", Error: text("too slow"),
		Start: auditStart, Took: 11 * ms, HasTook: true,
		Latency: []klog.AuditLatency{{Name: "etcd", Took: 9 * ms}, {Name: "total", Took: 10500 * time.Microsecond}},
	}},
	{
		Log: auditKind + `"level":"Metadata","auditID":"a7","stage":"RequestReceived","verb":"watch","impersonatedUser":{"username":"bob"},"sourceIPs":[]` + auditTimes + "}",
		Want: klog.Audit{
			ID: text("a7"), Stage: klog.AuditRequestReceived, Verb: "watch", ImpersonatedUser: text("bob"), Start: auditStart, LongRunning: true,
		},
	},
	{
		Log:  auditKind + `"level":"Metadata","auditID":"a7","requestURI":"/debug/pprof/profile"}`,
		Want: klog.Audit{ID: text("a7"), URI: text("/debug/pprof/profile"), LongRunning: true},
	},
	{Log: auditText + ` response="200"`, Want: klog.Audit{
		ID: text("a7"), Stage: klog.AuditResponseComplete, Verb: "get", URI: text("/api/v1/namespaces/shop/pods/web-0/log"),
		Object: klog.Object{Resource: "pods", Namespace: text("shop"), Name: text("web-0"), Subresource: text("log")},
		User:   text("ann"), Remote: text("192.0.2.9"), Status: 200, Start: auditStart, LongRunning: true,
	}},
	{Log: auditKind + `"verb":"get"}`, Want: klog.Audit{Verb: "get"}, Bad: "auditID"},
	{Log: auditKind + `"auditID":"a7","responseStatus":{"code":"OK"}}`, Want: klog.Audit{ID: text("a7")}, Bad: "responseStatus.code"},
	{Log: auditKind + `"auditID":"a7","requestReceivedTimestamp":"noon"}`, Want: klog.Audit{ID: text("a7")}, Bad: "requestReceivedTimestamp"},
	{Log: auditKind + `"auditID":"a7"` + auditTimes + `,"stageTimestamp":"noon"}`, Want: klog.Audit{ID: text("a7"), Start: auditStart}, Bad: "stageTimestamp"},
	{
		Log:  auditKind + `"auditID":"a7","annotations":{"apiserver.latency.k8s.io/etcd":"long"}}`,
		Want: klog.Audit{ID: text("a7")}, Bad: "apiserver.latency.k8s.io/etcd",
	},
}

func TestAudit(t *testing.T) { recordtest.Run(t, auditCases) }

func TestAuditDone(t *testing.T) {
	for _, c := range []struct {
		audit klog.Audit
		want  bool
	}{
		{klog.Audit{Stage: klog.AuditRequestReceived}, false},
		{klog.Audit{Stage: klog.AuditResponseComplete, Status: 200}, true},
		{klog.Audit{Stage: klog.AuditPanic, Status: 500}, true},
		{klog.Audit{Stage: klog.AuditResponseStarted, Status: 200, LongRunning: true}, false},
		{klog.Audit{Stage: klog.AuditResponseStarted, Status: 400, LongRunning: true}, false},
		{klog.Audit{Stage: klog.AuditResponseStarted, Status: 401, LongRunning: true}, true},
		{klog.Audit{Stage: klog.AuditResponseStarted, Status: 400}, true},
	} {
		assert.Equal(t, c.want, c.audit.Done(), "%s %d", c.audit.Stage, c.audit.Status)
	}
}

func TestAuditBodies(t *testing.T) {
	var a klog.Audit
	require.NoError(t, a.Parse(recordtest.Event(t, auditFull)))
	assert.Equal(t, `[{"value":"secret}]\""}]`, a.RequestBody().String())
	assert.Equal(t, kubelog.KindObject, a.ResponseBody().Kind())
	want := strings.NewReplacer(a.RequestBody().String(), `"omitted"`, a.ResponseBody().String(), `"omitted"`).Replace(auditFull)
	assert.Equal(t, "> "+want, string(a.AppendWithoutBodies([]byte("> "))))

	require.NoError(t, a.Parse(recordtest.Event(t, auditText)))
	assert.Equal(t, kubelog.KindMissing, a.RequestBody().Kind())
	assert.Equal(t, auditText, string(a.AppendWithoutBodies(nil)))
}

// Wherever an event is cut, only its Raw has a body.
func TestAuditKeepsBodiesOut(t *testing.T) {
	whole := strings.TrimSuffix(auditFull, "}}") + `,"patch.webhook.admission.k8s.io/round_0_index_0":"{\"value\":\"secret\"}"}}`
	var a klog.Audit
	var d klog.Decoder
	for n := len(auditKind); n <= len(whole); n++ {
		e := kubelog.Event{Raw: text(whole[:n])}
		e.Err = d.Decode(e.Raw, &e)
		require.Equal(t, n < len(whole), e.Err != nil, "%s", e.Raw)
		require.NotErrorIs(t, a.Parse(&e), kubelog.ErrFormat)
		shown := []string{e.Message.String(), string(a.AppendWithoutBodies(nil))}
		for _, f := range e.Fields {
			shown = append(shown, f.String())
		}
		for _, attr := range a.AppendAttrs(nil) {
			shown = append(shown, attr.String())
		}
		require.NotContains(t, strings.Join(shown, " "), "secret")
	}
}
