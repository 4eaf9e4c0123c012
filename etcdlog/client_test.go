package etcdlog_test

import (
	"testing"

	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
)

const retrying = "retrying of unary invoker failed"

var clientRetryCases = []recordtest.Case[etcdlog.ClientRetry]{
	{
		Log: zapLine(retrying, `"target":"etcd-endpoints://0xc0/192.0.2.1:2379","peer":"Peer{Addr: '192.0.2.2:2379', LocalAddr: '192.0.2.9:40112', AuthInfo: 'tls'}",`+
			`"method":"/etcdserverpb.KV/Range","attempt":2,"error":"rpc error: code = Unavailable desc = etcdserver: leader changed"`),
		Want: etcdlog.ClientRetry{
			Target: text("etcd-endpoints://0xc0/192.0.2.1:2379"), Remote: text("192.0.2.2:2379"), Method: text("/etcdserverpb.KV/Range"),
			Attempt: 2, Error: text("rpc error: code = Unavailable desc = etcdserver: leader changed"), Code: text("Unavailable"),
		},
	}, {
		Log:  zapLine(retrying, `"peer":"Peer{Addr: <nil>, LocalAddr: <nil>, AuthInfo: <nil>}","attempt":0,"error":"context canceled"`),
		Want: etcdlog.ClientRetry{Error: text("context canceled")},
	},
	{Log: zapLine(retrying, `"peer":"192.0.2.2:2379","attempt":1`), Want: etcdlog.ClientRetry{Remote: text("192.0.2.2:2379"), Attempt: 1}, Bad: "error"},
}

func TestClientRetry(t *testing.T) { recordtest.Run(t, clientRetryCases) }
