package conformance

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.uber.org/zap"
	"pgregory.net/rapid"

	"github.com/kubelog/kubelog/etcdlog"
)

// A request is an etcdlog.Request that can be compared with ==.
type request struct {
	op, then                                etcdlog.Op
	key, rangeEnd, user                     string
	limit, revision, modRevision, valueSize int64
	countOnly, keysOnly                     bool
	id                                      uint64
}

func requestOf(r *etcdlog.Request) request {
	return request{
		r.Op, r.Then, r.Key.String(), r.RangeEnd.String(), r.User.String(),
		r.Limit, r.Revision, r.ModRevision, r.ValueSize, r.CountOnly, r.KeysOnly, r.ID,
	}
}

// etcd refuses an empty key.
var anyEtcdKey = anyText.Filter(func(s string) bool { return s != "" })

// drawOp returns an operation, and what must be read from it.
func drawOp(t *rapid.T, nest bool) (*pb.RequestOp, request) {
	key, rangeEnd := anyEtcdKey.Draw(t, "key"), anyText.Draw(t, "range end")
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case kind == 0:
		put := &pb.PutRequest{Key: []byte(key), Value: []byte(anyText.Draw(t, "value")), Lease: rapid.Int64().Draw(t, "lease"), PrevKv: true}
		return &pb.RequestOp{Request: &pb.RequestOp_RequestPut{RequestPut: put}}, request{op: etcdlog.OpPut, key: key, valueSize: int64(len(put.Value))}
	case kind == 1:
		del := &pb.DeleteRangeRequest{Key: []byte(key), RangeEnd: []byte(rangeEnd)}
		return &pb.RequestOp{Request: &pb.RequestOp_RequestDeleteRange{RequestDeleteRange: del}}, request{op: etcdlog.OpDeleteRange, key: key, rangeEnd: rangeEnd}
	case kind == 2 && nest:
		txn, want := drawTxn(t)
		return &pb.RequestOp{Request: &pb.RequestOp_RequestTxn{RequestTxn: txn}}, want
	}
	r := &pb.RangeRequest{
		Key: []byte(key), RangeEnd: []byte(rangeEnd), Limit: rapid.Int64().Draw(t, "limit"), Revision: rapid.Int64().Draw(t, "revision"),
		CountOnly: rapid.Bool().Draw(t, "count only"), KeysOnly: rapid.Bool().Draw(t, "keys only"), SortOrder: pb.RangeRequest_ASCEND, MinModRevision: 3,
	}
	return &pb.RequestOp{Request: &pb.RequestOp_RequestRange{RequestRange: r}},
		request{op: etcdlog.OpRange, key: key, rangeEnd: rangeEnd, limit: r.Limit, revision: r.Revision, countOnly: r.CountOnly, keysOnly: r.KeysOnly}
}

func drawCompare(t *rapid.T) (*pb.Compare, request) {
	want := request{key: anyEtcdKey.Draw(t, "key"), rangeEnd: anyText.Draw(t, "range end")}
	c := &pb.Compare{Key: []byte(want.key), RangeEnd: []byte(want.rangeEnd), Result: pb.Compare_CompareResult(rapid.Int32Range(0, 3).Draw(t, "result"))}
	switch n := rapid.Int64().Draw(t, "operand"); rapid.IntRange(0, 2).Draw(t, "target") {
	case 0:
		c.Target = pb.Compare_MOD
		c.TargetUnion = &pb.Compare_ModRevision{ModRevision: n}
		want.modRevision = n
	case 1:
		c.Target = pb.Compare_VERSION
		c.TargetUnion = &pb.Compare_Version{Version: n}
	default:
		c.Target = pb.Compare_VALUE
		c.TargetUnion = &pb.Compare_Value{Value: []byte("secret")}
	}
	return c, want
}

func drawTxn(t *rapid.T) (*pb.TxnRequest, request) {
	txn := new(pb.TxnRequest)
	var parts, successes []request
	for range rapid.IntRange(0, 2).Draw(t, "compares") {
		c, part := drawCompare(t)
		txn.Compare = append(txn.Compare, c)
		parts = append(parts, part)
	}
	for range rapid.IntRange(0, 2).Draw(t, "successes") {
		op, part := drawOp(t, true)
		txn.Success = append(txn.Success, op)
		parts = append(parts, part)
		successes = append(successes, part)
	}
	for range rapid.IntRange(0, 2).Draw(t, "failures") {
		op, part := drawOp(t, false)
		txn.Failure = append(txn.Failure, op)
		parts = append(parts, part)
	}
	var want request
	if i := slices.IndexFunc(parts, func(r request) bool { return r.key != "" }); i >= 0 {
		want = parts[i]
	}
	want.op = etcdlog.OpTxn
	want.then = ""
	want.valueSize = 0
	if len(successes) > 0 {
		want.then = successes[0].op
	}
	if put := firstPut(txn); put != nil {
		want.valueSize = int64(len(put.Value))
	}
	return txn, want
}

func firstPut(txn *pb.TxnRequest) *pb.PutRequest {
	for _, op := range txn.GetSuccess() {
		if put := cmp.Or(op.GetRequestPut(), firstPut(op.GetRequestTxn())); put != nil {
			return put
		}
	}
	return nil
}

// drawApply returns the prefix and the text with which etcd logs a slow apply.
func drawApply(t *rapid.T) (prefix string, text fmt.Stringer, want request) {
	op, want := drawOp(t, true)
	raft := &pb.InternalRaftRequest{Put: op.GetRequestPut(), DeleteRange: op.GetRequestDeleteRange(), Txn: op.GetRequestTxn()}
	switch n, name := rapid.Int64().Draw(t, "number"), anyText.Draw(t, "name"); rapid.IntRange(0, 9).Draw(t, "other") {
	case 5:
		raft, want = &pb.InternalRaftRequest{Compaction: &pb.CompactionRequest{Revision: n, Physical: true}}, request{op: etcdlog.OpCompaction, revision: n}
	case 6:
		raft, want = &pb.InternalRaftRequest{LeaseGrant: &pb.LeaseGrantRequest{ID: n, TTL: 15}}, request{op: etcdlog.OpLeaseGrant}
	case 7:
		raft, want = &pb.InternalRaftRequest{LeaseRevoke: &pb.LeaseRevokeRequest{ID: n}}, request{op: etcdlog.OpLeaseRevoke}
	case 8:
		raft, want = &pb.InternalRaftRequest{Authenticate: &pb.InternalAuthenticateRequest{Name: name, SimpleToken: "t"}}, request{op: "authenticate"}
	case 9:
		raft, want = &pb.InternalRaftRequest{AuthRoleAdd: &pb.AuthRoleAddRequest{Name: asJSONHasIt(name)}}, request{op: "auth_role_add"}
	}
	switch {
	case want.op == etcdlog.OpRange:
		return "read-only range ", op.GetRequestRange(), want
	case want.op == etcdlog.OpTxn && rapid.Bool().Draw(t, "read-only"):
		return "read-only txn ", pb.NewLoggableTxnRequest(raft.Txn), want
	}
	want.id = rapid.Uint64().Draw(t, "id")
	want.user = asJSONHasIt(anyText.Draw(t, "user"))
	raft.Header = &pb.RequestHeader{ID: want.id, Username: want.user, AuthRevision: 1}
	return "", &pb.InternalRaftStringer{Request: raft}, want
}

func requestText(t *rapid.T) {
	prefix, text, want := drawApply(t)
	var output bytes.Buffer
	logger := etcdLogger(etcdlog.FormatZap, &output)
	for _, write := range []func(){
		func() {
			logger.Warn("apply request took too long", zap.Duration("took", time.Second), zap.String("prefix", prefix), zap.Stringer("request", text))
		},
		func() {
			fmt.Fprintf(&output, "2020-03-07 09:15:02.120000 W | etcdserver: %srequest %q with result \"\" took too long (1s) to execute\n", prefix, text)
		},
	} {
		var slow etcdlog.SlowApply
		require.NoError(t, slow.Parse(readOne(t, &output, write)))
		require.Equal(t, want, requestOf(&slow.Request))
	}
}

func TestRequestText(t *testing.T) { rapid.Check(t, requestText) }
func FuzzRequestText(f *testing.F) { fuzz(f, requestText) }
