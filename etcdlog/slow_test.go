package etcdlog_test

import (
	"testing"
	"time"

	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
)

const ms = time.Millisecond

var (
	zapLine      = recordtest.Zap
	capnslogLine = recordtest.Capnslog

	getPod    = etcdlog.Request{Op: etcdlog.OpRange, Key: pod}
	updatePod = etcdlog.Request{Op: etcdlog.OpTxn, Then: etcdlog.OpPut, Key: pod, ModRevision: 5, ValueSize: 20}
	putA      = etcdlog.Request{Op: etcdlog.OpPut, Key: foreign, ValueSize: 20}
)

// Requests as they stand in a quoted string.
const (
	getPodText    = `key:\"/registry/pods/ns1/web-0\" `
	updatePodText = `compare:<target:MOD key:\"/registry/pods/ns1/web-0\" mod_revision:5 > success:<request_put:<key:\"/registry/pods/ns1/web-0\" value_size:20 >> failure:<request_range:<key:\"/registry/pods/ns1/web-0\" > >`
)

var slowApplyCases = []recordtest.Case[etcdlog.SlowApply]{
	{
		Log:  zapLine("apply request took too long", `"took":"402ms","expected-duration":"100ms","prefix":"","request":"txn:<`+updatePodText+`>","response":"size:20"`),
		Want: etcdlog.SlowApply{Took: 402 * ms, Expected: 100 * ms, Request: updatePod, Response: etcdlog.Response{Size: 20}},
	}, {
		Log:  zapLine("apply request took too long", `"took":"7s","prefix":"read-only range ","request":"`+getPodText+`","response":"","error":"etcdserver: request timed out"`),
		Want: etcdlog.SlowApply{Took: 7 * time.Second, Request: getPod, Error: text("etcdserver: request timed out")},
	}, {
		Log:  zapLine("apply request took too long", `"took":"1s","prefix":"read-only txn ","request":"","response":"responses:<range_response_count:1 range_response:nil range_response_count:2> size:99"`),
		Want: etcdlog.SlowApply{Took: time.Second, Request: etcdlog.Request{Op: etcdlog.OpTxn}, Response: etcdlog.Response{Count: 3, Size: 99}},
	}, {
		Log:  zapLine("failed to apply request", `"took":"9µs","request":"put:<key:\"/a\" value_size:20 >","response":"","error":"etcdserver: no space"`),
		Want: etcdlog.SlowApply{Took: 9 * time.Microsecond, Request: putA, Error: text("etcdserver: no space"), Rejected: true},
	}, {
		Log:  `Mar  7 09:15:41 node-a etcd[1023]: read-only range request "` + getPodText + `" with result "range_response_count:1 size:4100" took too long (310ms) to execute`,
		Want: etcdlog.SlowApply{Took: 310 * ms, Request: getPod, Response: etcdlog.Response{Count: 1, Size: 4100}},
	}, {
		Log:  capnslogLine(`read-only range request "` + getPodText + `" with result "error:context (canceled)" took too long (2s) to execute`),
		Want: etcdlog.SlowApply{Took: 2 * time.Second, Request: getPod, Error: text("context (canceled)")},
	}, {
		Log:  capnslogLine(`failed to apply request "put:<key:\"/a\" value_size:20 >" with response "" took (9µs) to execute, err is etcdserver: no space [merged 3 repeated lines in 1s]`),
		Want: etcdlog.SlowApply{Took: 9 * time.Microsecond, Request: putA, Error: text("etcdserver: no space"), Rejected: true},
	}, {
		Log: capnslogLine("apply entries took too long [612ms for 8 entries]"), Want: etcdlog.SlowApply{Took: 612 * ms},
	}, {
		Log:  `{"level":"warn","ts":"2025-03-07T09:15:02Z","msg":"apply request took too long","took":"1s","prefix":"read-only range ","request":"` + getPodText + `","resp`,
		Want: etcdlog.SlowApply{Took: time.Second, Request: getPod},
	}, {
		Log:  zapLine("apply request took too long", `"took":"soon","prefix":"read-only range ","request":"`+getPodText+`"`),
		Want: etcdlog.SlowApply{Request: getPod}, Bad: "took",
	}, {
		Log: zapLine("apply request took too long", `"took":"1s"`), Want: etcdlog.SlowApply{Took: time.Second}, Bad: "request",
	}, {
		Log:  zapLine("apply request took too long", `"took":"1s","request":"","response":"size:big"`),
		Want: etcdlog.SlowApply{Took: time.Second}, Bad: "response",
	}, {
		Log:  capnslogLine(`read-only range request "` + getPodText + `" with result "size:4" took too`),
		Want: etcdlog.SlowApply{Request: getPod, Response: etcdlog.Response{Size: 4}}, Bad: "took",
	},
}

func TestSlowApply(t *testing.T) {
	recordtest.Run(t, slowApplyCases, `request "abc" was denied`, zapLine("request stats", ""))
}

func statsFields(method, numbers, content string) string {
	return `"start time":"2025-03-07T10:15:01.62153+0100","time spent":"500ms","remote":"192.0.2.11:41822","response type":"/etcdserverpb.` +
		method + `",` + numbers + `,"request content":"` + content + `"`
}

func stats(method string, r etcdlog.Request, size int64, response etcdlog.Response) etcdlog.RequestStats {
	return etcdlog.RequestStats{
		Start: recordtest.Time("2025-03-07T09:15:01.62153Z"), Took: 500 * ms, Remote: text("192.0.2.11:41822"),
		Method: text("/etcdserverpb." + method), Request: r, RequestSize: size, Response: response,
	}
}

const (
	measured   = `"request count":0,"request size":63,"response count":1,"response size":1108`
	unmeasured = `"request count":-1,"request size":-1,"response count":-1,"response size":-1`
)

var oneKey = etcdlog.Response{Count: 1, Size: 1108}

var requestStatsCases = []recordtest.Case[etcdlog.RequestStats]{
	{Log: zapLine("request stats", statsFields("KV/Txn", measured, updatePodText)), Want: stats("KV/Txn", updatePod, 63, oneKey)},
	{Log: zapLine("request stats", statsFields("KV/Range", measured, getPodText)), Want: stats("KV/Range", getPod, 63, oneKey)},
	{Log: zapLine("request stats", statsFields("KV/Put", measured, `key:\"/a\" value_size:20 `)), Want: stats("KV/Put", putA, 63, oneKey)},
	{
		Log:  zapLine("request stats", statsFields("KV/DeleteRange", measured, `key:\"/a\"`)),
		Want: stats("KV/DeleteRange", etcdlog.Request{Op: etcdlog.OpDeleteRange, Key: foreign}, 63, oneKey),
	}, {
		Log:  zapLine("request stats", statsFields("KV/Compact", unmeasured, "")),
		Want: stats("KV/Compact", etcdlog.Request{Op: etcdlog.OpCompaction}, 0, etcdlog.Response{}),
	}, {
		Log:  zapLine("request stats", statsFields("Auth/UserAdd", unmeasured, "")),
		Want: stats("Auth/UserAdd", etcdlog.Request{Op: "auth_user_add"}, 0, etcdlog.Response{}),
	}, {
		Log:  zapLine("request stats", statsFields("Maintenance/HashKV", unmeasured, "")),
		Want: stats("Maintenance/HashKV", etcdlog.Request{Op: "hash_kv"}, 0, etcdlog.Response{}),
	}, {
		Log: capnslogLine("start time = 2025-03-07 09:15:01.62153 +0000 UTC m=+61.5, time spent = 500ms, remote = 192.0.2.11:41822, response type = /etcdserverpb.KV/Range, " +
			`request count = 0, request size = 63, response count = 1, response size = 1108, request content = key:"/registry/pods/ns1/web-0" `),
		Want: stats("KV/Range", getPod, 63, oneKey),
	},
	{Log: zapLine("request stats", `"start time":"noon","time spent":"1s"`), Want: etcdlog.RequestStats{Took: time.Second}, Bad: "start time"},
}

func TestRequestStats(t *testing.T) {
	recordtest.Run(t, requestStatsCases, "start time = noon", zapLine("request stats are off", ""))
}

func BenchmarkRecords(b *testing.B) {
	recordtest.Benchmark(b, slowApplyCases)
	recordtest.Benchmark(b, requestStatsCases)
	recordtest.Benchmark(b, slowFdatasyncCases)
	recordtest.Benchmark(b, lateHeartbeatCases)
	recordtest.Benchmark(b, slowReadIndexCases)
	recordtest.Benchmark(b, clientRetryCases)
	recordtest.Benchmark(b, raftCases)
	recordtest.Benchmark(b, peerCases)
	recordtest.Benchmark(b, compactionCases)
	recordtest.Benchmark(b, defragCases)
	recordtest.Benchmark(b, snapshotCases)
	recordtest.Benchmark(b, alarmCases)
	recordtest.Benchmark(b, startupCases)
}
