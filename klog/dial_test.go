package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

var dialFailureCases = []recordtest.Case[klog.DialFailure]{
	{
		Log:  klogLine(`[core] [Channel #7 SubChannel #8]grpc: addrConn.createTransport failed to connect to {Addr: "192.0.2.1:2379", ServerName: "a", }. Err: connection error: EOF`),
		Want: klog.DialFailure{Remote: text("192.0.2.1:2379"), Error: text("connection error: EOF")},
	},
	{
		Log:  klogLine("[core] grpc: addrConn.createTransport failed to connect to {\n  \"Addr\": \"192.0.2.1:2379\",\n  \"Type\": 0\n}. Err: connection error: EOF"),
		Want: klog.DialFailure{Remote: text("192.0.2.1:2379"), Error: text("connection error: EOF")},
	},
	{
		Log:  klogLine("grpc: addrConn.createTransport failed to connect to {192.0.2.1:2379  <nil> 0 <nil>}. Err :connection error: EOF. Reconnecting..."),
		Want: klog.DialFailure{Remote: text("192.0.2.1:2379"), Error: text("connection error: EOF")},
	},
	{
		Log:  recordtest.Capnslog("addrConn.createTransport failed to connect to {192.0.2.1:2379 0  <nil>}. Err: connection error: EOF. Reconnecting..."),
		Want: klog.DialFailure{Remote: text("192.0.2.1:2379"), Error: text("connection error: EOF")},
	},
	{
		Log:  "WARNING: 2020/03/07 09:15:02 grpc: addrConn.createTransport failed to connect to {unix://kine.sock  <nil> 0 <nil>}. Err: EOF",
		Want: klog.DialFailure{Remote: text("unix://kine.sock"), Error: text("EOF")},
	},
	{
		Log:  klogLine(`grpc: addrConn.createTransport failed to connect to {Addr: "192.0.2.1:2379", Serv`),
		Want: klog.DialFailure{Remote: text("192.0.2.1:2379")}, Bad: "Err",
	},
}

func TestDialFailure(t *testing.T) {
	recordtest.Run(t, dialFailureCases,
		klogLine("[core] [Server #7] grpc: Server.processUnaryRPC failed to write status"),
		klogLine("[core"),
	)
}
