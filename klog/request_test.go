package klog_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

type text = kubelog.Text

const ms = time.Millisecond

var (
	klogLine = recordtest.Klog
	pods     = klog.Object{Resource: "pods"}
)

// unhandled returns a line as 1.31 logs what used to be printf text.
func unhandled(message string) string {
	return klogLine(fmt.Sprintf(`"Unhandled Error" err=%q logger="UnhandledError"`, message))
}

func jsonLine(msg, fields string) string {
	return `{"ts":1741338902000.431,"msg":"` + msg + `",` + fields + "}"
}

func listPods(status int) klog.HTTPRequest {
	return klog.HTTPRequest{
		Verb: text("GET"), URI: text("/api/v1/pods?limit=500"), Object: pods, Took: 1200 * ms, Status: status, Hijacked: status == 0,
		UserAgent: text("kubectl/v1 [en] (linux)"), Remote: text("[::1]:40112"),
	}
}

var httpRequestCases = []recordtest.Case[klog.HTTPRequest]{
	{
		Log: klogLine(`"HTTP" verb="LIST" URI="/api/v1/pods" latency="1.2s" userAgent="kubectl" audit-ID="a-1" srcIP="192.0.2.9:40112" apf_pl="exempt" apf_fs="probes" apf_execution_time="1.1s" resp=200`),
		Want: klog.HTTPRequest{
			Verb: text("LIST"), URI: text("/api/v1/pods"), Object: pods, Took: 1200 * ms, Status: 200, UserAgent: text("kubectl"), Remote: text("192.0.2.9:40112"),
			AuditID: text("a-1"), PriorityLevel: text("exempt"), FlowSchema: text("probes"), Execution: 1100 * ms,
		},
	},
	{Log: jsonLine("HTTP", `"v":3,"verb":"GET","URI":"/api/v1/pods?limit=500","latency":"1.2s","userAgent":"kubectl/v1 [en] (linux)","srcIP":"[::1]:40112","resp":429`), Want: listPods(429)},
	{Log: klogLine(`"HTTP" verb="GET" URI="/api/v1/pods?limit=500" latency="1.2s" userAgent="kubectl/v1 [en] (linux)" srcIP="[::1]:40112" hijacked=true`), Want: listPods(0)},
	{Log: klogLine(`verb="GET" URI="/api/v1/pods?limit=500" latency=1.2s resp=200 UserAgent="kubectl/v1 [en] (linux)" srcIP="[::1]:40112": `), Want: listPods(200)},
	{Log: klogLine(`verb="GET" URI="/api/v1/pods?limit=500" latency=1.2s UserAgent="kubectl/v1 [en] (linux)" srcIP="[::1]:40112": hijacked`), Want: listPods(0)},
	{Log: klogLine(`GET /api/v1/pods?limit=500: (1.2s) 200 [kubectl/v1 [en] (linux) [::1]:40112]`), Want: listPods(200)},
	{Log: klogLine(`GET /api/v1/pods?limit=500: (1.2s) hijacked [kubectl/v1 [en] (linux) [::1]:40112]`), Want: listPods(0)},
	{Log: klogLine("GET /api/v1/pods?limit=500: (1.2s) 500\ngoroutine 7 [running]:\nmain.f()\n\t/a.go:1\n [kubectl/v1 [en] (linux) [::1]:40112]"), Want: listPods(500)},
	{
		Log:  klogLine("GET /healthz: (1ms) 500\ngoroutine 7 [running]:\nmain.f()\n\t/a.go:1"),
		Want: klog.HTTPRequest{Verb: text("GET"), URI: text("/healthz"), Took: ms, Status: 500},
	},
	{Log: klogLine(`"HTTP" verb="GET" URI="/" latency="fast" resp=200`), Want: klog.HTTPRequest{Verb: text("GET"), URI: text("/"), Status: 200}, Bad: "latency"},
	{Log: klogLine(`GET /: (1ms) 200 [kube`), Want: klog.HTTPRequest{Verb: text("GET"), URI: text("/"), Took: ms, Status: 200}, Bad: "srcIP"},
}

func TestHTTPRequest(t *testing.T) {
	recordtest.Run(t, httpRequestCases, klogLine("HTTP2 has been disabled"), klogLine("GET /healthz failed"), klogLine(`verb="x"`), klogLine("HTTP"))
}

func BenchmarkRecords(b *testing.B) {
	recordtest.Benchmark(b, httpRequestCases)
	recordtest.Benchmark(b, webhookFailureCases)
	recordtest.Benchmark(b, timeoutCases)
	recordtest.Benchmark(b, throttleCases)
	recordtest.Benchmark(b, leaderElectionCases)
	recordtest.Benchmark(b, watchFailureCases)
}
