package etcdlog_test

import (
	"slices"
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/recordtest"
)

// usualRequests are those that the fast path takes.
var usualRequests = []string{
	`key:"/registry/pods/" range_end:"/registry/pods0" limit:500 revision:999999999999999999 keys_only:true count_only:true `,
	`header:<ID:17302948571620394857 username:"u" auth_revision:1 > txn:<compare:<target:MOD key:"/a" mod_revision:5 > success:<request_put:<key:"/a" value_size:20 lease:7 >> failure:<>>`,
	`compare:<target:MOD key:"/a" mod_revision:5 > success:<request_delete_range:<key:"/a" > > failure:<request_range:<key:"/a" > >`,
}

// TestFastPathOnChangedLines changes every byte of every field in turn.
func TestFastPathOnChangedLines(t *testing.T) {
	var record etcdlog.SlowApply
	e := recordtest.Event(t, zapLine("apply request took too long",
		`"took":"613.35705ms","expected-duration":"100ms","prefix":"read-only range ","request":"","response":"range_response_count:3 size:96"`))
	for _, request := range usualRequests {
		e.Fields[3].Value = kubelog.StringValue([]byte(request))
		for i, f := range e.Fields {
			whole := f.Value.Text()
			for at := 0; at < len(whole); at += recordtest.Stride() {
				for _, put := range []string{"", " ", "99", `"`, `\`, ">"} {
					e.Fields[i].Value = kubelog.StringValue(slices.Concat(whole[:at], []byte(put), whole[at+1:]))
					recordtest.Check(t, &record, e)
				}
			}
			e.Fields[i].Value = f.Value
		}
	}
}
