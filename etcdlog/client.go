package etcdlog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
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
	Attempt int `attr:",always"`
	// Code is the gRPC code, such as "Unavailable", and Error the whole text that has it.
	Code, Error kubelog.Text
}

const retryWording = "retrying of unary invoker failed"

// Parse fills in r from e, or returns [kubelog.ErrFormat] for another kind of event.
func (r *ClientRetry) Parse(e *kubelog.Event) error {
	if !cursor.IsFirstLine(e.Message, retryWording) {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, e.Fields.Get("error").Text())
	*r = ClientRetry{Target: c.Text("target"), Remote: peerAddress(e), Method: c.Text("method")}
	r.Attempt = c.Field("attempt").Small()
	r.Error = c.Need("error", c.Tail())
	if c.Skip("rpc error: code = ") {
		r.Code = c.Until(" ")
	}
	return c.Err
}

// peerAddress reads the field in which gRPC describes a connection:
//
//	Peer{Addr: '192.0.2.2:2379', LocalAddr: '192.0.2.9:40112', AuthInfo: 'tls'}
func peerAddress(e *kubelog.Event) kubelog.Text {
	c := cursor.At(e, e.Fields.Get("peer").Text())
	if c.Skip("Peer") && !c.Skip("{Addr: '") { // there was none
		return nil
	}
	return c.Until("'")
}
