package k3slog_test

import (
	"testing"

	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
)

var sqlErrorCases = []recordtest.Case[k3slog.SQLError]{
	{
		Log:  logrusLine("error while range on /registry/secrets/shop/db : sql: EOF", ""),
		Want: k3slog.SQLError{Op: etcdlog.OpRange, Key: secret, Error: text("sql: EOF")},
	},
	{
		Log:  logrusLine("error while range on /registry/pods/shop/a /registry/pods0: EOF", ""),
		Want: k3slog.SQLError{Op: etcdlog.OpRange, Key: etcdlog.Key{Raw: text("/registry/pods/shop/a"), Resource: "pods"}, Error: text("EOF")},
	},
	{Log: logrusLine("error in txn: sql: EOF", ""), Want: k3slog.SQLError{Op: etcdlog.OpTxn, Error: text("sql: EOF")}},
	{
		Log:  logrusLine(`error in txn compare:<key:"/registry/secrets/shop/db" > success:<request_put:<value:"a\": b" > > : EOF`, ""),
		Want: k3slog.SQLError{Op: etcdlog.OpTxn, Key: secret, Error: text("EOF")},
	},
	{Log: logrusLine("error in compact revision:5: EOF", ""), Want: k3slog.SQLError{Op: etcdlog.OpCompaction, Error: text("EOF")}},
	{
		Log:  logrusLine(`error in put key:"/registry/secrets/shop/db" value:"cut off: in the pass`, ""),
		Want: k3slog.SQLError{Op: etcdlog.OpPut, Key: secret}, Bad: "error",
	},
}

func TestSQLError(t *testing.T) {
	recordtest.Run(t, sqlErrorCases,
		logrusLine("error in txns", ""),
	)
}
