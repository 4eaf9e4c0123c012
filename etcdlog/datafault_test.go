package etcdlog_test

import (
	"testing"

	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
)

var dataFaultCases = []recordtest.Case[etcdlog.DataFault]{
	{
		Log:  recordtest.Zap("failed to save Raft hard state and entries", `"error":"input/output error"`),
		Want: etcdlog.DataFault{Action: etcdlog.DataWriteFailed, Error: text("input/output error")},
	},
	{
		Log:  recordtest.Zap("failed to purge wal file", `"path":"/w","error":"EOF"`),
		Want: etcdlog.DataFault{Action: etcdlog.DataWriteFailed, Path: text("/w"), Error: text("EOF")},
	},
	{
		Log:  recordtest.Zap("failed to open database", `"path":"/db","error":"invalid database"`),
		Want: etcdlog.DataFault{Action: etcdlog.DataOpenFailed, Path: text("/db"), Error: text("invalid database")},
	},
	{
		Log:  recordtest.Zap("failed to find [SNAPSHOT-INDEX].snap.db", `"snapshot-file-path":"/s","error":"gone"`),
		Want: etcdlog.DataFault{Action: etcdlog.DataDamaged, Path: text("/s"), Error: text("gone")},
	},
	{
		Log:  recordtest.Zap("discovery failed", `"error":"write /a: no space left on device"`),
		Want: etcdlog.DataFault{Action: etcdlog.DataWriteFailed, Error: text("write /a: no space left on device")},
	},
	{
		Log:  recordtest.Capnslog("cannot access data directory: no space left on device"),
		Want: etcdlog.DataFault{Action: etcdlog.DataWriteFailed, Error: text("cannot access data directory: no space left on device")},
	},
	{
		Log:  recordtest.Capnslog("failed to raft save state and entries EOF"),
		Want: etcdlog.DataFault{Action: etcdlog.DataWriteFailed, Error: text("EOF")},
	},
	{
		Log:  recordtest.Capnslog("cannot commit tx (write (db): EOF)"),
		Want: etcdlog.DataFault{Action: etcdlog.DataWriteFailed, Error: text("write (db): EOF")},
	},
	{
		Log:  recordtest.Capnslog("open wal error: wal: file not found"),
		Want: etcdlog.DataFault{Action: etcdlog.DataOpenFailed, Error: text("wal: file not found")},
	},
	{
		Log:  recordtest.Capnslog("cannot open database at /db (invalid database)"),
		Want: etcdlog.DataFault{Action: etcdlog.DataOpenFailed, Path: text("/db"), Error: text("invalid database")},
	},
	{
		Log:  "read wal error (walpb: crc mismatch) and cannot be repaired",
		Want: etcdlog.DataFault{Action: etcdlog.DataDamaged, Error: text("walpb: crc mismatch")},
	},
	{
		Log:  recordtest.Capnslog("corrupted snapshot file /s: snap: crc mismatch"),
		Want: etcdlog.DataFault{Action: etcdlog.DataDamaged, Path: text("/s"), Error: text("snap: crc mismatch")},
	},
	{
		Log:  recordtest.Zap("tocommit(9) is out of range [lastIndex(0)]. Was the raft log lost?", ""),
		Want: etcdlog.DataFault{Action: etcdlog.DataDamaged, Error: text("tocommit(9) is out of range [lastIndex(0)]. Was the raft log lost?")},
	},
	{
		Log:  "panic: assertion failed: Page expected to be: 5\n\ngoroutine 1 [running]:",
		Want: etcdlog.DataFault{Action: etcdlog.DataDamaged, Error: text("assertion failed: Page expected to be: 5")},
	},
}

func TestDataFault(t *testing.T) {
	recordtest.Run(t, dataFaultCases,
		recordtest.Zap("repaired WAL", `"error":"unexpected EOF"`),
		"panic: runtime error: index out of range [3]",
		recordtest.Klog(`"failed to open database" err="no space left on device"`),
	)
}
