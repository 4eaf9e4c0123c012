package klog_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

// Parts of audit events.
const (
	auditKind  = `{"kind":"Event","apiVersion":"audit.k8s.io/v1",`
	auditList  = `"level":"Metadata","auditID":"a7","stage":"ResponseComplete","requestURI":"/api/v1/pods?limit=5\u0026x=y","verb":"list"`
	auditTimes = `,"requestReceivedTimestamp":"2025-03-07T09:15:02.120000Z","stageTimestamp":"2025-03-07T09:15:02.131000Z"`
	auditEnd   = "2025-03-07T09:15:02.131Z"
	auditText  = `2025-03-07T10:15:02.12+01:00 AUDIT: id="a7" stage="ResponseComplete" ip="192.0.2.9" method="get" user="ann" ` +
		`groups="\"dev\"" as="<self>" asgroups="<lookup>" namespace="shop" uri="/api/v1/namespaces/shop/pods/web-0/log"`

	// Every member that the apiserver writes for a user who acts as themselves.
	auditFull = auditKind + `"level":"RequestResponse","auditID":"a8","stage":"ResponseComplete","requestURI":"/apis/apps/v1/namespaces/shop/deployments/web/scale",` +
		`"verb":"patch","user":{"username":"ann","uid":"u1","groups":["dev","ops"],"extra":{"a":["b"],"c":["d","e"]}},"sourceIPs":["203.0.113.5","192.0.2.9"],` +
		`"userAgent":"tool \"x\"","objectRef":{"resource":"deployments","namespace":"shop","name":"web","uid":"u2","apiGroup":"apps","apiVersion":"v1",` +
		`"resourceVersion":"7","subresource":"scale"},"responseStatus":{"metadata":{},"status":"Failure","message":"too slow","reason":"Timeout","details":{"name":"web"},"code":504},` +
		`"requestObject":[{"value":"secret}]\""}],"responseObject":{"verb":"secret","stageTimestamp":"2001-01-01T00:00:00.000000Z"}` + auditTimes +
		`,"annotations":{"apiserver.latency.k8s.io/etcd":"9ms","apiserver.latency.k8s.io/total":"10.5ms","authorization.k8s.io/reason":"RBAC: \"a\""}}`
)

// listFields returns the fields of auditList, and more.
func listFields(more ...string) []string {
	return append([]string{`level="Metadata"`, `auditID="a7"`, `stage="ResponseComplete"`, `requestURI="/api/v1/pods?limit=5&x=y"`, `verb="list"`}, more...)
}

const (
	startField = `requestReceivedTimestamp="2025-03-07T09:15:02.120000Z"`
	endField   = `stageTimestamp="2025-03-07T09:15:02.131000Z"`
)

var textFields = []string{
	`requestReceivedTimestamp="2025-03-07T10:15:02.12+01:00"`, `auditID="a7"`, `stage="ResponseComplete"`, `sourceIPs="192.0.2.9"`, `verb="get"`,
	`user.username="ann"`, `user.groups="\"dev\""`, `objectRef.namespace="shop"`, `requestURI="/api/v1/namespaces/shop/pods/web-0/log"`, `responseStatus.code=403`,
}

var auditLogCases = []logtest.Case{
	{Name: "every member", Record: auditFull, Want: logtest.Event{
		Time: auditEnd, Level: kubelog.LevelError, Message: "patch /apis/apps/v1/namespaces/shop/deployments/web/scale by ann: 504 Timeout",
		Fields: []string{
			`level="RequestResponse"`, `auditID="a8"`, `stage="ResponseComplete"`, `requestURI="/apis/apps/v1/namespaces/shop/deployments/web/scale"`, `verb="patch"`,
			`user.username="ann"`, `user.uid="u1"`, `user.groups=["dev","ops"]`, `user.extra={"a":["b"],"c":["d","e"]}`,
			`sourceIPs=["203.0.113.5","192.0.2.9"]`, `userAgent="tool \"x\""`,
			`objectRef.resource="deployments"`, `objectRef.namespace="shop"`, `objectRef.name="web"`, `objectRef.uid="u2"`, `objectRef.apiGroup="apps"`,
			`objectRef.apiVersion="v1"`, `objectRef.resourceVersion="7"`, `objectRef.subresource="scale"`,
			`responseStatus.status="Failure"`, `responseStatus.message="too slow"`, `responseStatus.reason="Timeout"`,
			`responseStatus.details={"name":"web"}`, `responseStatus.code=504`, startField, endField,
			`apiserver.latency.k8s.io/etcd="9ms"`, `apiserver.latency.k8s.io/total="10.5ms"`, `authorization.k8s.io/reason="RBAC: \"a\""`,
		},
	}},
	{Name: "item of an EventList", Record: "{" + auditList + `,"user":{}` + auditTimes + "}", Want: logtest.Event{
		Time: auditEnd, Level: kubelog.LevelInfo, Message: "list /api/v1/pods", Fields: listFields(startField, endField),
	}},
	{
		Name: "odd names", Record: auditKind + auditList + `,"user":{"username":"a\nb"},"impersonatedUser":{"username":"bob"}` + auditTimes +
			`,"annotations":{"verb":"x","patch.webhook.admission.k8s.io/round_0_index_0":"secret"}}`,
		Want: logtest.Event{
			Time: auditEnd, Level: kubelog.LevelInfo, Message: "list /api/v1/pods by a b",
			Fields: listFields(`user.username="a\nb"`, `impersonatedUser.username="bob"`, startField, endField, `annotations.verb="x"`),
		},
	},
	{
		Name:   "sorted by a forwarder",
		Record: `{"auditID": "a7", "cluster": "demo", "requestObject": {"a": 1}, "responseStatus": {"code": 429}, "stage": "Panic", "verb": "get"}`,
		Want: logtest.Event{
			Level: kubelog.LevelWarn, Message: "get: 429",
			Fields: []string{`auditID="a7"`, `cluster="demo"`, `responseStatus.code=429`, `stage="Panic"`, `verb="get"`},
		},
	},
	{Name: "cut in a body", Record: auditKind + auditList + `,"requestObject":{"a":{"b":"secret"}`, Want: logtest.Event{
		Level: kubelog.LevelInfo, Message: "list /api/v1/pods", Fields: listFields(), Err: "JSON is cut off at byte 202",
	}},
	{Name: "cut in the status", Record: auditKind + auditList + `,"responseStatus":{"reason":"Gone","code":41`, Want: logtest.Event{
		Level: kubelog.LevelInfo, Message: "list /api/v1/pods Gone", Fields: listFields(`responseStatus.reason="Gone"`), Err: "JSON is cut off at byte 210",
	}},
	{Name: "legacy text", Record: auditText + ` response="403"`, Want: logtest.Event{
		Time: "2025-03-07T10:15:02.12+01:00", Level: kubelog.LevelWarn, Message: "get /api/v1/namespaces/shop/pods/web-0/log by ann: 403", Fields: textFields,
	}},
	{Name: "legacy text cut between pairs", Record: auditText, Want: logtest.Event{
		Time: "2025-03-07T10:15:02.12+01:00", Level: kubelog.LevelInfo, Message: "get /api/v1/namespaces/shop/pods/web-0/log by ann",
		Fields: textFields[:len(textFields)-1], Err: "pair is cut off at byte 218",
	}},
}

func TestAuditLog(t *testing.T) {
	logtest.RunCases(t, new(klog.Decoder), klog.FormatAudit, auditLogCases)
}

func TestAuditLevelAndMessageFollowTheStatus(t *testing.T) {
	for _, c := range []struct {
		stage, status string
		level         kubelog.Level
		message       string
	}{
		{"RequestReceived", `null`, kubelog.LevelInfo, "get /a: received"},
		{"ResponseStarted", `{"code":101}`, kubelog.LevelInfo, "get /a: 101 started"},
		{"ResponseStarted", `{"code":401}`, kubelog.LevelWarn, "get /a: 401"},
		{"ResponseComplete", `{"code":399}`, kubelog.LevelInfo, "get /a: 399"},
		{"ResponseComplete", `{"code":400}`, kubelog.LevelWarn, "get /a: 400"},
		{"ResponseComplete", `{"code":404}`, kubelog.LevelInfo, "get /a: 404"},
		{"ResponseComplete", `{"code":409}`, kubelog.LevelInfo, "get /a: 409"},
		{"ResponseComplete", `{"code":410}`, kubelog.LevelInfo, "get /a: 410"},
		{"Panic", `{"reason":"InternalError","code":500}`, kubelog.LevelError, "get /a: 500 InternalError"},
	} {
		e := recordtest.Event(t, auditKind+`"stage":"`+c.stage+`","requestURI":"/a","verb":"get","responseStatus":`+c.status+"}")
		assert.Equal(t, c.level, e.Level, c.status)
		assert.Equal(t, c.message, e.Message.String())
	}
}

func TestWhatIsNoAuditEvent(t *testing.T) {
	for _, line := range []string{
		`{"kind":"EventList","apiVersion":"audit.k8s.io/v1","metadata":{},"items":[]}`,
		`{"kind":"Policy","apiVersion":"audit.k8s.io/v1","rules":[{"level":"Metadata"}]}`,
		`{"kind":"Event","apiVersion":"v1","reason":"Killing"}`,
		`{"ts":1741338902000.431,"msg":"Timeout or abort while handling","auditID":"a7","stage":"x"}`,
		`{"level":"error","msg":"failed","auditID":"a7","stage":"x"}`,
		`2025-03-07T09:15:02Z AUDIT: someone logged in`,
	} {
		assert.NotEqual(t, klog.FormatAudit, new(klog.Decoder).Frame([]byte(line)).Format, line)
	}
}

// A body may be larger and deeper than any other value.
func TestAuditWithAHugeBody(t *testing.T) {
	body := strings.Repeat("[", 300) + strings.Repeat(`{"name":"a \"b\" ]"},`, 100_000) + "1" + strings.Repeat("]", 300)
	for _, space := range []string{"", " "} {
		e := recordtest.Event(t, auditKind+auditList+`,"user":{},`+space+`"responseObject":`+body+auditTimes+"}")
		require.NoError(t, e.Err)
		assert.Equal(t, listFields(startField, endField), logtest.Flatten(e).Fields)
		var a klog.Audit
		require.NoError(t, a.Parse(e))
		assert.True(t, a.ResponseBody().String() == body)
	}
}

func BenchmarkAuditBody(b *testing.B) {
	pod := `{"metadata":{"name":"web-0","namespace":"shop","labels":{"app":"web"},"annotations":{"config":"{\"replicas\":3}"}},` +
		`"spec":{"containers":[{"name":"web","image":"registry.example.com/web:1.2.3","ports":[{"containerPort":8080}]}]}},`
	record := auditKind + auditList + `,"user":{},"responseObject":{"items":[` + strings.Repeat(pod, 5000) + "{}]}" + auditTimes + "}"
	logtest.BenchmarkDecoder(b, new(klog.Decoder), []logtest.Case{{Record: record}})
}
