package k3slog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
)

var tlsFailureCases = []recordtest.Case[k3slog.TLSFailure]{
	{
		Log:  recordtest.Zap("rejected connection on client endpoint", `"remote-addr":"[::1]:4","server-name":"etcd","error":"EOF"`),
		Want: k3slog.TLSFailure{Action: k3slog.TLSIncoming, Remote: text("[::1]:4"), ServerName: text("etcd"), Error: text("EOF")},
	},
	{
		Log:  "I0307 09:15:02.120000 1 a.go:1] http: TLS handshake error from [::1]:4: tls: bad certificate",
		Want: k3slog.TLSFailure{Action: k3slog.TLSIncoming, Remote: text("[::1]:4"), Error: text("tls: bad certificate")},
	},
	{
		Log:  "2020-03-07 09:15:02.120000 I | http: TLS handshake error from [::1]:4: EOF",
		Want: k3slog.TLSFailure{Action: k3slog.TLSIncoming, Remote: text("[::1]:4"), Error: text("EOF")},
	},
	{Log: recordtest.Klog(`Post "https://a/": x509: bad`), Want: k3slog.TLSFailure{Action: k3slog.TLSOutgoing, Error: text("x509: bad")}},
	{
		Log:  logrusLine("Failed to connect", `error="remote error: tls: bad certificate"`),
		Want: k3slog.TLSFailure{Action: k3slog.TLSOutgoing, Error: text("remote error: tls: bad certificate")},
	},
}

func TestTLSFailure(t *testing.T) {
	recordtest.Run(t, tlsFailureCases,
		recordtest.Zap("rejected connection on peer endpoint", `"error":"EOF"`),
		"I0307 09:15:02.120000 1 a.go:1] x509: an info line is not searched",
		recordtest.Klog(`failed calling webhook "w": x509: bad`),
	)
}
