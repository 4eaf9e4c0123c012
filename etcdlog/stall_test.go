package etcdlog_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
)

var slowFdatasyncCases = []recordtest.Case[etcdlog.SlowFdatasync]{
	{Log: zapLine("slow fdatasync", `"took":"1m2.5s","expected-duration":"1s"`), Want: etcdlog.SlowFdatasync{Took: 62500 * ms, Expected: time.Second}},
	{Log: capnslogLine("sync duration of 1.2s, expected less than 1s"), Want: etcdlog.SlowFdatasync{Took: 1200 * ms, Expected: time.Second}},
	{Log: zapLine("slow fdatasync", `"took":1200000000,"expected-duration":"1s"`), Want: etcdlog.SlowFdatasync{Expected: time.Second}, Bad: "took"},
	{Log: "sync duration of 1.2sec, expected less than 1s", Want: etcdlog.SlowFdatasync{Expected: time.Second}, Bad: "took"},
}

func TestSlowFdatasync(t *testing.T) { recordtest.Run(t, slowFdatasyncCases) }

const lateHeartbeat = "leader failed to send out heartbeat on time; took too long, leader is overloaded likely from slow disk"

var lateHeartbeatCases = []recordtest.Case[etcdlog.LateHeartbeat]{
	{
		Log:  zapLine(lateHeartbeat, `"to":"b7e1f00d42c9a35","heartbeat-interval":"100ms","expected-duration":"200ms","exceeded-duration":"261.007µs"`),
		Want: etcdlog.LateHeartbeat{Peer: memberB, Interval: 100 * ms, Exceeded: 261007},
	}, {
		Log:  capnslogLine("failed to send out heartbeat on time (exceeded the 100ms timeout for 261ms, to b7e1f00d42c9a35)"),
		Want: etcdlog.LateHeartbeat{Peer: memberB, Interval: 100 * ms, Exceeded: 261 * ms},
	}, {
		Log:  capnslogLine("failed to send out heartbeat on time (exceeded the 100ms timeout for 261ms)"),
		Want: etcdlog.LateHeartbeat{Interval: 100 * ms, Exceeded: 261 * ms},
	},
	{Log: capnslogLine("failed to send out heartbeat on time (deadline exceeded for 261ms)"), Want: etcdlog.LateHeartbeat{Exceeded: 261 * ms}},
	{Log: zapLine(lateHeartbeat, `"to":"node-b","exceeded-duration":"1s"`), Want: etcdlog.LateHeartbeat{Exceeded: time.Second}, Bad: "to"},
}

func TestLateHeartbeat(t *testing.T) {
	recordtest.Run(t, lateHeartbeatCases, capnslogLine("server is likely overloaded"), "failed to send out the mail")
}

const outOfDate = "ignored out-of-date read index response; local node read indexes queueing up and waiting to be in sync with leader"

var slowReadIndexCases = []recordtest.Case[etcdlog.SlowReadIndex]{
	{
		Log:  zapLine("waiting for ReadIndex response took too long, retrying", `"sent-request-id":17302948571620394857,"retry-timeout":"500ms"`),
		Want: etcdlog.SlowReadIndex{Action: etcdlog.ReadIndexRetried, RequestID: 17302948571620394857, Timeout: 500 * ms},
	}, {
		Log:  capnslogLine("waiting for ReadIndex response took too long, retrying (sent-request-id: 9, retry-timeout: 500ms)"),
		Want: etcdlog.SlowReadIndex{Action: etcdlog.ReadIndexRetried, RequestID: 9, Timeout: 500 * ms},
	}, {
		Log:  zapLine("timed out waiting for read index response (local node might have slow network)", `"timeout":"7s"`),
		Want: etcdlog.SlowReadIndex{Action: etcdlog.ReadIndexTimedOut, Timeout: 7 * time.Second},
	},
	{Log: capnslogLine("timed out waiting for read index response"), Want: etcdlog.SlowReadIndex{Action: etcdlog.ReadIndexTimedOut}},
	{Log: zapLine(outOfDate, `"sent-request-id":9,"received-request-id":8`), Want: etcdlog.SlowReadIndex{Action: etcdlog.ReadIndexOutOfDate, RequestID: 8}},
	{Log: capnslogLine(outOfDate + " (request ID want 9, got 8)"), Want: etcdlog.SlowReadIndex{Action: etcdlog.ReadIndexOutOfDate, RequestID: 8}},
	{Log: zapLine(outOfDate, `"received-request-id":-8`), Want: etcdlog.SlowReadIndex{Action: etcdlog.ReadIndexOutOfDate}, Bad: "received-request-id"},
	{Log: zapLine("failed to get read index from Raft", `"error":"EOF"`), Want: etcdlog.SlowReadIndex{Action: etcdlog.ReadIndexFailed, Error: "EOF"}},
	{Log: capnslogLine("failed to get read index from raft: EOF"), Want: etcdlog.SlowReadIndex{Action: etcdlog.ReadIndexFailed, Error: "EOF"}},
}

func TestSlowReadIndex(t *testing.T) { recordtest.Run(t, slowReadIndexCases) }

func TestSlowReadIndexIsComparable(t *testing.T) {
	e := &kubelog.Event{Message: text("failed to get read index from raft: etcdserver: leader changed")}
	var a, b etcdlog.SlowReadIndex
	require.NoError(t, a.Parse(e))
	require.NoError(t, b.Parse(e.Clone()))
	require.True(t, a == b)
	require.Equal(t, kubelog.ErrorLeaderChanged, a.ErrorKind())
}
