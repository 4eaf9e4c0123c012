package etcdlog_test

import (
	"slices"
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
)

// usualRequests are those that the fast path takes.
var usualRequests = []string{
	`key:"/registry/pods/" range_end:"/registry/pods0" limit:500 revision:999999999999999999 keys_only:true count_only:true `,
	`key:"/registry/pods/a/b"  limit:1`,
	`header:<ID:17302948571620394857 username:"u" auth_revision:1 > txn:<compare:<target:MOD key:"/a" mod_revision:5 > success:<request_put:<key:"/a" value_size:20 lease:7 >> failure:<>>`,
	`compare:<target:MOD key:"/a" mod_revision:5 > success:<request_delete_range:<key:"/a" > > failure:<request_range:<key:"/a" > >`,
}

func TestFastPathOnChangedLines(t *testing.T) {
	const apply = `"took":"613.35705ms","expected-duration":"100ms","prefix":"read-only range ","request":"key:\"/a\" ",`
	answered := recordtest.Event(t, zapLine("apply request took too long", apply+`"response":"range_response_count:3 size:96"`))
	failed := recordtest.Event(t, zapLine("apply request took too long", apply+`"response":"","error":"canceled"`))
	stats := recordtest.Event(t, zapLine("request stats", `"start time":"2025-03-07T09:15:20.621530Z","time spent":"1.508590687s",`+
		`"remote":"a:1","response type":"/etcdserverpb.KV/Txn","request count":1,"request size":37,"response count":0,"response size":39,`+
		`"request content":"key:\"/a\" "`))
	for i := range answered.Fields {
		checkChanges(t, new(etcdlog.SlowApply), answered, i)
	}
	for i := range failed.Fields {
		checkChanges(t, new(etcdlog.SlowApply), failed, i)
	}
	for i := range stats.Fields {
		checkChanges(t, new(etcdlog.RequestStats), stats, i)
	}
	for _, request := range usualRequests {
		answered.Fields[3].Value = kubelog.StringValue([]byte(request))
		checkChanges(t, new(etcdlog.SlowApply), answered, 3)
	}
}

// checkChanges parses e with another key for field i, and with each byte of its value changed in turn.
func checkChanges(t *testing.T, record kubelog.Record, e *kubelog.Event, i int) {
	t.Helper()
	field := e.Fields[i]
	e.Fields[i].Key = []byte("other")
	recordtest.Check(t, record, e)
	e.Fields[i].Key = field.Key
	whole := field.Value.Text()
	for at := 0; at < len(whole); at += recordtest.Stride() {
		for _, put := range []string{"", " ", "99", "-", `"`, `\`, ">", "/"} {
			e.Fields[i].Value = kubelog.StringValue(slices.Concat(whole[:at], []byte(put), whole[at+1:]))
			recordtest.Check(t, record, e)
		}
	}
	e.Fields[i] = field
}
