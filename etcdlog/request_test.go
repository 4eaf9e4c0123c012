package etcdlog_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
)

var (
	pod     = key("/registry/pods/ns1/web-0", "pods", "ns1", "web-0")
	allPods = key("/registry/pods/", "pods", "", "")
	foreign = key("/a", "", "", "")
)

var requestCases = []struct {
	prefix, text string
	want         etcdlog.Request
	bad          string
}{
	{"read-only range ", `key:"/registry/pods/" range_end:"/registry/pods0" limit:500 revision:9 sort_order:ASCEND `,
		etcdlog.Request{Op: etcdlog.OpRange, Key: allPods, RangeEnd: text("/registry/pods0"), Limit: 500, Revision: 9}, ""},
	{"read-only range ", `key:"/registry/pods/"  range_end:"/registry/pods0"  keys_only:true  count_only:true`,
		etcdlog.Request{Op: etcdlog.OpRange, Key: allPods, RangeEnd: text("/registry/pods0"), KeysOnly: true, CountOnly: true}, ""},
	{"read-only range ", `key:"a\303\251\x00\"> }\\" range_end:"\000" `,
		etcdlog.Request{Op: etcdlog.OpRange, Key: key("aé\x00\"> }\\", "", "", ""), RangeEnd: text("\x00")}, ""},
	{"read-only txn ", `compare:<> success:<request_range:<key:"/a" limit:1 > request_range:<key:"/b" limit:2 > > failure:<>`,
		etcdlog.Request{Op: etcdlog.OpTxn, Then: etcdlog.OpRange, Key: foreign, Limit: 1}, ""},
	{"read-only range ", `compare:<key:"/a" version:0 > success:<> failure:<>`, etcdlog.Request{Op: etcdlog.OpTxn, Key: foreign}, ""},

	{"", `header:<ID:17302948571620394857 username:"u" auth_revision:1 > txn:<compare:<target:MOD key:"/registry/pods/ns1/web-0" mod_revision:5 > success:<request_put:<key:"/registry/pods/ns1/web-0" value_size:20 lease:255 >> failure:<request_range:<key:"/b" limit:1 > >>`,
		etcdlog.Request{Op: etcdlog.OpTxn, Then: etcdlog.OpPut, Key: pod, ModRevision: 5, ValueSize: 20, ID: 17302948571620394857, User: text("u")}, ""},
	{"", `header:<ID:77  username:"u"> txn:<compare:<target:MOD  key:"/a"  mod_revision:5> success:<request_delete_range:{key:"/a"}> failure:<request_put:<key:"/a" value_size:9 >>>`,
		etcdlog.Request{Op: etcdlog.OpTxn, Then: etcdlog.OpDeleteRange, Key: foreign, ModRevision: 5, ID: 77, User: text("u")}, ""},
	{"", `txn:<compare:<key:"/a" version:1 target:MOD key:"/b" mod_revision:7 range_end:"/c" > success:<request_put:<key:"/a" value_size:1 > request_put:<key:"/b" value_size:2 >> failure:<>>`,
		etcdlog.Request{Op: etcdlog.OpTxn, Then: etcdlog.OpPut, Key: foreign, ValueSize: 1}, ""},
	{"", `txn:<compare:<> success:<request_txn:<compare:<> success:<> failure:<request_put:<key:"/a" value_size:1 >>> request_put:<key:"/b" value_size:2 >> failure:<>>`,
		etcdlog.Request{Op: etcdlog.OpTxn, Then: etcdlog.OpTxn, Key: foreign, ValueSize: 2}, ""},
	{"", `header:<ID:77 > put:<key:"/a" value_size:20 >`, etcdlog.Request{Op: etcdlog.OpPut, Key: foreign, ValueSize: 20, ID: 77}, ""},
	{"", `header:<ID:77 > put:<key:"/a" value:"k8s\000" > `, etcdlog.Request{Op: etcdlog.OpPut, Key: foreign, ValueSize: 4, ID: 77}, ""},
	{"", `header:{ID:77}  delete_range:{key:"/a"  range_end:"/b"}`, etcdlog.Request{Op: etcdlog.OpDeleteRange, Key: foreign, RangeEnd: text("/b"), ID: 77}, ""},
	{"", `header:<ID:77 > compaction:<revision:9 > `, etcdlog.Request{Op: etcdlog.OpCompaction, Revision: 9, ID: 77}, ""},
	{"", `header:<ID:77 > lease_grant:<ttl:15-second id:00000000000000ff>`, etcdlog.Request{Op: etcdlog.OpLeaseGrant, ID: 77}, ""},
	{"", `header:<ID:77 > lease_checkpoint:<checkpoints:<ID:255 remaining_TTL:3 > > `, etcdlog.Request{Op: "lease_checkpoint", ID: 77}, ""},
	{"", `header:<ID:77 > alarm:<> `, etcdlog.Request{Op: "alarm", ID: 77}, ""},
	{"", `header:<ID:77 > authenticate:<name:u simple_token:t>`, etcdlog.Request{Op: "authenticate", ID: 77}, ""},
	{"", `header:<ID:77 > authenticate:<name:Jo "J" Doe> simple_token:t>`, etcdlog.Request{Op: "authenticate", ID: 77}, ""},
	{"", `header:<ID:77 > auth_role_grant_permission:<name:"r" perm:<key:"/a" range_end:"/b" > > `, etcdlog.Request{Op: "auth_role_grant_permission", ID: 77}, ""},

	{"read-only range ", `key:"/a" limit:many `, etcdlog.Request{Op: etcdlog.OpRange, Key: foreign}, "limit"},
	{"read-only range ", `key:"/a" count_only:1 `, etcdlog.Request{Op: etcdlog.OpRange, Key: foreign}, "count_only"},
	{"read-only range ", `key:"/a\q" `, etcdlog.Request{Op: etcdlog.OpRange, Key: key(`/a\q`, "", "", "")}, "key"},
	{"read-only range ", `key:"/a" range_end:"/`, etcdlog.Request{Op: etcdlog.OpRange, Key: foreign}, "request"},
	{"", `txn:<compare:<key:"/a" version:1 >`, etcdlog.Request{Op: etcdlog.OpTxn, Key: foreign}, "request"},
}

func applyEvent(prefix, request string) *kubelog.Event {
	field := func(key, value string) kubelog.Field {
		return kubelog.Field{Key: text(key), Value: kubelog.StringValue([]byte(value))}
	}
	return &kubelog.Event{
		Message: text("apply request took too long"),
		Fields:  kubelog.Fields{field("took", "1s"), field("prefix", prefix), field("request", request)},
	}
}

func TestRequest(t *testing.T) {
	var cases []recordtest.Case[etcdlog.SlowApply]
	for _, c := range requestCases {
		want := etcdlog.SlowApply{Took: time.Second, Request: c.want}
		cases = append(cases, recordtest.Case[etcdlog.SlowApply]{
			Log:  recordtest.Zap("apply request took too long", fmt.Sprintf(`"took":"1s","prefix":%q,"request":%q`, c.prefix, c.text)),
			Want: want, Bad: c.bad,
		}, recordtest.Case[etcdlog.SlowApply]{
			Log:  recordtest.Capnslog(fmt.Sprintf("%srequest %q took too long (1s) to execute", c.prefix, c.text)),
			Want: want, Bad: c.bad,
		})
	}
	recordtest.Run(t, cases)
}

// FuzzRequest checks that any text reads alike from zap and from capnslog, and
// that it comes back whole when it is quoted as a key.
func FuzzRequest(f *testing.F) {
	for _, c := range requestCases {
		f.Add(c.prefix != "", c.text)
	}
	for _, request := range usualRequests {
		f.Add(false, request)
	}
	var zap, capnslog etcdlog.SlowApply
	f.Fuzz(func(t *testing.T, read bool, request string) {
		prefix := map[bool]string{true: "read-only range "}[read]
		e := applyEvent(prefix, request)
		recordtest.Check(t, &zap, e)
		inText := &kubelog.Event{Message: fmt.Appendf(nil, "%srequest %q took too long (1s) to execute", prefix, request)}
		require.Equal(t, zap.Parse(e), capnslog.Parse(inText))
		require.Equal(t, describeRequest(zap.Request), describeRequest(capnslog.Request))

		require.NoError(t, zap.Parse(applyEvent("", fmt.Sprintf("txn:<compare:<key:%q mod_revision:5>>", request))))
		require.Equal(t, request, zap.Request.Key.String())
		require.Equal(t, int64(5), zap.Request.ModRevision)
	})
}

func describeRequest(r etcdlog.Request) string {
	return fmt.Sprint(r.Op, r.Key, r.RangeEnd, r.Limit, r.Revision, r.CountOnly, r.KeysOnly, r.Then, r.ModRevision, r.ValueSize, r.ID, r.User)
}
