package etcdlog_test

import (
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/logtest"
)

var capnslogCases = []logtest.Case{
	{
		Name:   "usual",
		Record: "2020-03-07 09:15:02.120000 W | wal: sync duration of 1.2s, expected less than 1s",
		Want: logtest.Event{
			Time: "2020-03-07T09:15:02.12Z", Assumed: "zone", Level: kubelog.LevelWarn, Logger: "wal",
			Message: "sync duration of 1.2s, expected less than 1s",
		},
	},
	{
		Name:   "notice",
		Record: "2020-03-07 09:15:02.120000 N | etcdserver/membership: set the initial cluster version to 3.4",
		Want: logtest.Event{
			Time: "2020-03-07T09:15:02.12Z", Assumed: "zone", Level: kubelog.LevelInfo, Logger: "etcdserver/membership",
			Message: "set the initial cluster version to 3.4",
		},
	},
	{
		Name: "critical, on two lines",
		Record: "2020-03-07 09:15:02.120000 C | etcdmain: cannot listen:\n" +
			"address in use",
		Want: logtest.Event{
			Time: "2020-03-07T09:15:02.12Z", Assumed: "zone", Level: kubelog.LevelFatal, Logger: "etcdmain",
			Message: "cannot listen:\naddress in use",
		},
	},
	{
		Name:   "caller",
		Record: "2020-03-07 09:15:02.120000 [server.go:12] D | mvcc: store.index: compact 7100",
		Want: logtest.Event{
			Time: "2020-03-07T09:15:02.12Z", Assumed: "zone", Level: kubelog.LevelDebug, Logger: "mvcc", Caller: "server.go:12",
			Message: "store.index: compact 7100",
		},
	},
	{
		Name:   "no package",
		Record: "2020-03-07 09:15:02.120000 E | lost the connection: EOF",
		Want: logtest.Event{
			Time: "2020-03-07T09:15:02.12Z", Assumed: "zone", Level: kubelog.LevelError,
			Message: "lost the connection: EOF",
		},
	},
	{
		Name:   "empty message, trimmed",
		Record: "2020-03-07 09:15:02.120000 T | embed:",
		Want:   logtest.Event{Time: "2020-03-07T09:15:02.12Z", Assumed: "zone", Level: kubelog.LevelTrace, Logger: "embed"},
	},
	{
		Name:   "impossible time",
		Record: "2020-02-30 09:15:02.120000 I | embed: ready",
		Want:   logtest.Event{Level: kubelog.LevelInfo, Logger: "embed", Message: "ready", Err: "impossible time at byte 0"},
	},
}

func TestDecodeCapnslog(t *testing.T) {
	logtest.RunCases(t, new(etcdlog.Decoder), etcdlog.FormatCapnslog, capnslogCases)
}

func BenchmarkDecodeCapnslog(b *testing.B) {
	logtest.BenchmarkDecoder(b, new(etcdlog.Decoder), capnslogCases)
}
