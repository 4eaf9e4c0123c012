package etcdlog_test

import (
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/logtest"
)

var goLogCases = []logtest.Case{
	{
		Name:   "usual",
		Record: "2020/03/07 09:15:02 http: TLS handshake error from 192.0.2.9:40112: EOF",
		Want:   logtest.Event{Time: "2020-03-07T09:15:02Z", Assumed: "zone", Message: "http: TLS handshake error from 192.0.2.9:40112: EOF"},
	},
	{
		Name:   "raft",
		Record: "raft2020/03/07 09:15:02 INFO: a1 became follower at term 3",
		Want: logtest.Event{
			Time: "2020-03-07T09:15:02Z", Assumed: "zone", Level: kubelog.LevelInfo, Logger: "raft",
			Message: "a1 became follower at term 3",
		},
	},
	{
		Name:   "raft with a space",
		Record: "raft 2024/02/17 09:53:15 INFO: a1 became follower at term 3",
		Want: logtest.Event{
			Time: "2024-02-17T09:53:15Z", Assumed: "zone", Level: kubelog.LevelInfo, Logger: "raft",
			Message: "a1 became follower at term 3",
		},
	},
	{
		Name:   "gRPC",
		Record: "WARNING: 2020/03/07 09:15:02 grpc: transport is closing",
		Want:   logtest.Event{Time: "2020-03-07T09:15:02Z", Assumed: "zone", Level: kubelog.LevelWarn, Message: "grpc: transport is closing"},
	},
	{
		Name:   "Rancher",
		Record: "2020/03/07 09:15:02 [ERROR] failed to sync",
		Want:   logtest.Event{Time: "2020-03-07T09:15:02Z", Assumed: "zone", Level: kubelog.LevelError, Message: "failed to sync"},
	},
	{
		Name:   "microseconds and caller",
		Record: "2020/03/07 09:15:02.120000 main.go:12: started",
		Want:   logtest.Event{Time: "2020-03-07T09:15:02.12Z", Assumed: "zone", Caller: "main.go:12", Message: "started"},
	},
	{
		Name:   "a lower-case word is no level",
		Record: "2020/03/07 09:15:02 error: none",
		Want:   logtest.Event{Time: "2020-03-07T09:15:02Z", Assumed: "zone", Message: "error: none"},
	},
	{
		Name: "two lines",
		Record: "2020/03/07 09:15:02 first\n" +
			"second line",
		Want: logtest.Event{Time: "2020-03-07T09:15:02Z", Assumed: "zone", Message: "first\nsecond line"},
	},
	{
		Name:   "impossible time",
		Record: "2020/03/07 25:15:02 text",
		Want:   logtest.Event{Message: "2020/03/07 25:15:02 text", Err: "impossible time at byte 0"},
	},
}

func TestDecodeGoLog(t *testing.T) {
	logtest.RunCases(t, new(etcdlog.Decoder), etcdlog.FormatGoLog, goLogCases)
}

func BenchmarkDecodeGoLog(b *testing.B) {
	logtest.BenchmarkDecoder(b, new(etcdlog.Decoder), goLogCases)
}
