package eventjson

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRecordsAsJSON(t *testing.T) {
	const (
		zap  = `{"level":"warn","ts":"2025-03-07T09:15:02Z","msg":`
		text = "E0307 09:15:02.120000 1 a.go:1] "
	)
	for _, c := range []struct{ line, want string }{
		{
			zap + `"apply request took too long","took":"2s","expected-duration":"100ms","prefix":"read-only range ","request":"key:\"/registry/a.io/ws/shop/\" range_end:\"/registry/a.io/ws/shop0\" limit:5 revision:9","response":"range_response_count:3 size:96","error":"late"}`,
			`{"type":"SlowApply","took_ns":2000000000,"expected_ns":100000000,"op":"range","key":"/registry/a.io/ws/shop/","group":"a.io","resource":"ws","namespace":"shop",
			"range_end":"/registry/a.io/ws/shop0","limit":5,"revision":9,"count_only":false,"keys_only":false,"response_count":3,"response_size":96,"rejected":false,"error":"late"}`,
		}, {
			zap + `"failed to apply request","took":"9µs","request":"header:<ID:17302948571620394857 username:\"u\" > txn:<compare:<key:\"/registry/minions/a\" mod_revision:5 > success:<request_put:<value_size:20 >>>"}`,
			`{"type":"SlowApply","took_ns":9000,"op":"txn","key":"/registry/minions/a","resource":"nodes","name":"a","then":"put","mod_revision":5,"value_size":20,
			"request_id":"17302948571620394857","user":"u","rejected":true}`,
		}, {
			zap + `"request stats","start time":"2025-03-07T09:15:01Z","time spent":"1s","remote":"[::1]:4","response type":"/etcdserverpb.KV/Put","request size":7,"request content":""}`,
			`{"type":"RequestStats","start":"2025-03-07T09:15:01Z","took_ns":1000000000,"op":"put","request_size":7,"method":"/etcdserverpb.KV/Put","remote":"[::1]:4"}`,
		},
		{zap + `"slow fdatasync","took":"soon","expected-duration":"1ns"}`, `{"type":"SlowFdatasync","expected_ns":1,"problem":"line 1: bad took \"soon\""}`},
		{"failed to send out heartbeat on time (exceeded the 1ns timeout for 2ns, to ff)", `{"type":"LateHeartbeat","peer":"ff","interval_ns":1,"took_ns":2}`},
		{
			zap + `"waiting for ReadIndex response took too long, retrying","sent-request-id":9,"retry-timeout":"5ns"}`,
			`{"type":"SlowReadIndex","action":"retried","timeout_ns":5,"request_id":"9"}`,
		},
		{"raft.node: a changed leader from b to c at term 3", `{"type":"Raft","action":"leader_changed","member":"a","leader":"c","peer":"b","term":3}`},
		{"a became follower at term 0", `{"type":"Raft","action":"became_follower","member":"a","term":0}`},
		{"a received MsgPreVoteResp from b at term 3", `{"type":"Raft","action":"vote_won","member":"a","peer":"b","term":3,"pre_vote":true}`},
		{"a switched to configuration voters=(10 11) learners=(12)", `{"type":"Raft","action":"configured","member":"a","voters":["a","b"],"learners":["c"]}`},
		{
			zap + `"prober found high clock drift","remote-peer-id":"b","clock-drift":"2ns","rtt":"1ns"}`,
			`{"type":"Peer","action":"clock_drift","peer":"b","rtt_ns":1,"drift_ns":2}`,
		}, {
			zap + `"finished scheduled compaction","compact-revision":9,"took":"1ns","current-db-size-bytes":8,"current-db-size-in-use-bytes":3}`,
			`{"type":"Compaction","finished":true,"took_ns":1,"db_size":8,"db_size_in_use":3,"revision":9}`,
		},
		{zap + `"defragmented","path":"/db","current-db-size-bytes-diff":-4,"took":"1ns"}`, `{"type":"Defrag","finished":true,"took_ns":1,"freed":4,"path":"/db"}`},
		{zap + `"sent database snapshot","snapshot-index":9,"remote-peer-id":"b","bytes":7}`, `{"type":"Snapshot","action":"sent","index":9,"peer":"b","size":7}`},
		{"alarm NOSPACE raised by peer a", `{"type":"Alarm","action":"raised","alarm":"NOSPACE","member":"a"}`},
		{
			zap + `"starting an etcd server","etcd-version":"3.5.12","name":"cp-1","data-dir":"/d"}`,
			`{"type":"Startup","action":"began","member_name":"cp-1","version":"3.5.12","path":"/d"}`,
		}, {
			zap + `"retrying of unary invoker failed","target":"t","method":"m","attempt":0,"error":"rpc error: code = Canceled desc = d"}`,
			`{"type":"ClientRetry","target":"t","method":"m","attempt":0,"code":"Canceled","error":"rpc error: code = Canceled desc = d"}`,
		}, {
			text + `"HTTP" verb="PUT" URI="/api/v1/nodes/a/status" latency="2ns" userAgent="u" audit-ID="i" srcIP="[::1]:4" apf_pl="p" apf_fs="f" apf_execution_time="1ns" resp=200`,
			`{"type":"HTTPRequest","took_ns":2,"verb":"PUT","uri":"/api/v1/nodes/a/status","resource":"nodes","name":"a","subresource":"status","status":200,"hijacked":false,
			"user_agent":"u","remote":"[::1]:4","audit_id":"i","priority_level":"p","flow_schema":"f","execution_ns":1}`,
		},
		{text + "Failed calling webhook, failing closed w: EOF", `{"type":"WebhookFailure","webhook":"w","fail_open":false,"error":"EOF","error_kind":"closed"}`},
		{text + `timeout or abort while handling: method=GET URI="/x" audit-ID="i"`, `{"type":"Timeout","action":"aborted","verb":"GET","uri":"/x","audit_id":"i"}`},
		{text + "Waited for 1ns due to r, request: GET:https://h/x", `{"type":"Throttle","took_ns":1,"verb":"GET","uri":"https://h/x","reason":"r"}`},
		{text + "failed to renew lease ns/l: EOF", `{"type":"LeaderElection","action":"renew_failed","lock":"ns/l","error":"EOF","error_kind":"closed"}`},
		{text + "a.go:1: Failed to watch *v1.Pod: EOF", `{"type":"WatchFailure","action":"failed","reflector":"a.go:1","watched":"*v1.Pod","error":"EOF","error_kind":"closed"}`},
		{
			"Slow SQL (started: 2025-03-07 09:15:01 +0000 UTC) (total time: 1ns): INSERT ? : [[/registry/secrets/shop/db [107 56]]]",
			`{"type":"SlowSQL","start":"2025-03-07T09:15:01Z","took_ns":1,"statement":"INSERT ?","key":"/registry/secrets/shop/db","resource":"secrets","namespace":"shop","name":"db"}`,
		}, {
			"error syncing 'ns/a': handler one: x, handler two: y, requeuing",
			`{"type":"SyncError","namespace":"ns","name":"a","handler":"one","error":"x","others":[{"handler":"two","error":"y"}]}`,
		},
	} {
		keys := printedKeys(t, c.line)
		require.JSONEq(t, c.want, string(keys["record"]), c.line)
		require.NotContains(t, keys, "error", c.line)
	}
	require.NotContains(t, printedKeys(t, text+"Caches are synced"), "record")
}
