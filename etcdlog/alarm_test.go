package etcdlog_test

import (
	"testing"

	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
)

var (
	full    = etcdlog.Alarm{Action: etcdlog.AlarmRaised, Kind: etcdlog.AlarmNoSpace, Member: memberA}
	active  = etcdlog.Alarm{Action: etcdlog.AlarmActive, Kind: etcdlog.AlarmNoSpace, Member: 255}
	corrupt = etcdlog.Alarm{Action: etcdlog.AlarmDetected, Kind: etcdlog.AlarmCorrupt}
)

var alarmCases = []recordtest.Case[etcdlog.Alarm]{
	{Log: zapLine("alarm raised", withIDs(`"alarm":"NOSPACE","from":"$A"`)), Want: full},
	{Log: capnslogLine(withIDs("alarm NOSPACE raised by peer $A")), Want: full},
	{Log: zapLine("alarm disarmed", `"alarm":"CORRUPT","from":"ff"`), Want: etcdlog.Alarm{Action: etcdlog.AlarmDisarmed, Kind: etcdlog.AlarmCorrupt, Member: 255}},
	{Log: capnslogLine("alarm disarmed memberID:255 alarm:NOSPACE "), Want: etcdlog.Alarm{Action: etcdlog.AlarmDisarmed, Kind: etcdlog.AlarmNoSpace, Member: 255}},
	{
		Log:  zapLine("serving /health false due to an alarm", `"alarm":"memberID:255 alarm:NOSPACE "`),
		Want: active,
	}, {
		Log:  zapLine("message exceeded backend quota; raising alarm", `"quota-size-bytes":2147483648,"quota-size":"2.1 GB","error":"etcdserver: no space"`),
		Want: etcdlog.Alarm{Action: etcdlog.AlarmDetected, Kind: etcdlog.AlarmNoSpace, Quota: 2 << 30, Error: text("etcdserver: no space")},
	},
	{Log: "Alarm on etcd member 255: NOSPACE", Want: active},
	{Log: "/health error due to an alarm memberID:255 alarm:CORRUPT ", Want: etcdlog.Alarm{Action: etcdlog.AlarmActive, Kind: etcdlog.AlarmCorrupt, Member: 255}},
	{Log: "mismatched hashes 1 and 2 for revision 7", Want: etcdlog.Alarm{Action: etcdlog.AlarmDetected, Kind: etcdlog.AlarmCorrupt}},
	{Log: "Errors present on etcd cluster: memberID:255 alarm:NOSPACE ", Want: active},
	{Log: "Errors present on etcd cluster after defragment: etcdserver: no leader,memberID:255 alarm:NOSPACE ", Want: active},
	{Log: zapLine("Detected compaction hash mismatch", `"leader-hash":1`), Want: corrupt},
	{Log: capnslogLine(withIDs("$A's hash 1 != $B's hash 2 (revision 9, peer revision 9, compact revision 1)")), Want: corrupt},
	{Log: zapLine("alarm raised", `"alarm":"FIRE"`), Want: etcdlog.Alarm{Action: etcdlog.AlarmRaised}, Bad: "alarm"},
}

func TestAlarm(t *testing.T) {
	recordtest.Run(t, alarmCases, "alarm clock", "abc's turn", "Errors present on etcd cluster: etcdserver: no leader")
}
