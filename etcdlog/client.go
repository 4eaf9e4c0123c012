package etcdlog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/cursor"
)

// A ClientRetry is a call to etcd that failed. etcd's client logs it, so it
// stands in the log of kube-apiserver or k3s; read those with k3slog.NewReader.
//
//	"msg":"retrying of unary invoker failed","target":"etcd-endpoints://0xc000123456/192.0.2.1:2379","attempt":0,"error":"rpc error: code = Unavailable desc = etcdserver: leader changed"
type ClientRetry struct {
	_ struct{}

	// Target names the first endpoint that the client was given, which need not be
	// the one that failed. Remote is that one, from 3.5.28 and 3.6.9.
	Target, Remote kubelog.Text
	// Method is the gRPC method, from 3.6.
	Method kubelog.Text
	// Attempt counts from 0.
	Attempt int
	// Error is the whole text, and Code the gRPC code in it: "Unavailable".
	Error, Code kubelog.Text
}

// Parse fills in r from e, or returns [kubelog.ErrFormat] for another kind of event.
func (r *ClientRetry) Parse(e *kubelog.Event) error {
	if string(e.Message) != "retrying of unary invoker failed" {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, e.Fields.Get("error").Text())
	*r = ClientRetry{Target: c.Text("target"), Remote: address(e), Method: c.Text("method")}
	r.Attempt, r.Error = c.Field("attempt").Small(), c.Need("error", c.Tail())
	if c.Skip("rpc error: code = ") {
		r.Code = c.Until(" ")
	}
	return c.Err
}

// address reads the field in which gRPC describes a connection:
//
//	Peer{Addr: '192.0.2.2:2379', LocalAddr: '192.0.2.9:40112', AuthInfo: 'tls'}
func address(e *kubelog.Event) kubelog.Text {
	c := cursor.At(e, e.Fields.Get("peer").Text())
	if c.Skip("Peer") && !c.Skip("{Addr: '") { // there was none
		return nil
	}
	return c.Until("'")
}
