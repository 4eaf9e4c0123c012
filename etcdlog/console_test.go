package etcdlog_test

import (
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/logtest"
)

var consoleCases = []logtest.Case{
	{
		Name:   "usual",
		Record: "2025-06-02T10:15:02.120000+0200\tinfo\tembed/etcd.go:138\tconfiguring peers\t{\"urls\": [\"a\", \"b\"]}",
		Want: logtest.Event{
			Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelInfo, Caller: "embed/etcd.go:138",
			Message: "configuring peers",
			Fields:  []string{`urls=["a", "b"]`},
		},
	},
	{
		Name:   "tabs as journalctl prints them",
		Record: `2025-06-02T10:15:02.120000+0200        info        embed/etcd.go:138        configuring peers        {"urls": ["a", "b"]}`,
		Want: logtest.Event{
			Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelInfo, Caller: "embed/etcd.go:138",
			Message: "configuring peers",
			Fields:  []string{`urls=["a", "b"]`},
		},
	},
	{
		Name:   "tabs collapsed",
		Record: `2025-06-02T10:15:02.120000+0200 info embed/etcd.go:138 configuring peers {"urls": ["a", "b"]}`,
		Want: logtest.Event{
			Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelInfo, Caller: "embed/etcd.go:138",
			Message: "configuring peers",
			Fields:  []string{`urls=["a", "b"]`},
		},
	},
	{
		Name:   "tab stops of a terminal",
		Record: `2025-06-02T10:15:02.120000+0200   info    embed/etcd.go:138       configuring peers {"urls": ["a", "b"]}`,
		Want: logtest.Event{
			Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelInfo, Caller: "embed/etcd.go:138",
			Message: "configuring peers",
			Fields:  []string{`urls=["a", "b"]`},
		},
	},
	{
		Name:   "logger and caller",
		Record: "2025-06-02T10:15:02.120000+0200\twarn\traft\tv3/raft.go:77\tno leader",
		Want: logtest.Event{
			Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelWarn, Logger: "raft", Caller: "v3/raft.go:77",
			Message: "no leader",
		},
	},
	{
		Name:   "logger alone",
		Record: "2025-06-02T10:15:02.120000+0200\tINFO\tsetup\tstarting manager",
		Want:   logtest.Event{Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelInfo, Logger: "setup", Message: "starting manager"},
	},
	{
		Name:   "message alone",
		Record: "2025-06-02T10:15:02.120000+0200\tinfo\tready to serve",
		Want:   logtest.Event{Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelInfo, Message: "ready to serve"},
	},
	{
		Name:   "message of one word",
		Record: "2025-06-02T10:15:02.120000+0200\tinfo\tready\t{\"a\": 1}",
		Want:   logtest.Event{Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelInfo, Message: "ready", Fields: []string{"a=1"}},
	},
	{
		Name:   "empty message",
		Record: "2025-06-02T10:15:02.120000+0200\tinfo\ta/b.go:1\t\t{\"a\": 1}",
		Want:   logtest.Event{Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelInfo, Caller: "a/b.go:1", Fields: []string{"a=1"}},
	},
	{
		Name: "message of two lines",
		Record: "2025-06-02T10:15:02.120000+0200\tinfo\ta/b.go:1\t first\n" +
			"second\t{\"a\": 1}",
		Want: logtest.Event{
			Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelInfo, Caller: "a/b.go:1",
			Message: " first\nsecond",
			Fields:  []string{"a=1"},
		},
	},
	{
		Name:   "message that ends in a tab",
		Record: "2025-06-02T10:15:02.120000+0200\tinfo\ta/b.go:1\tm\t\t{\"a\": 1}",
		Want:   logtest.Event{Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelInfo, Caller: "a/b.go:1", Message: "m\t", Fields: []string{"a=1"}},
	},
	{
		Name:   "JSON in the message",
		Record: `2025-06-02T10:15:02.120000+0200    info    a/b.go:1    got {"a":1}`,
		Want:   logtest.Event{Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelInfo, Caller: "a/b.go:1", Message: `got {"a":1}`},
	},
	{
		Name: "stack",
		Record: "2025-06-02T10:15:02.120000+0200\terror\ta/b.go:1\tfailed\t{\"error\": \"EOF\"}\n" +
			"main.f\n" +
			"\ta/b.go:1",
		Want: logtest.Event{
			Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelError, Caller: "a/b.go:1",
			Message: "failed",
			Fields:  []string{`error="EOF"`, `stacktrace="main.f\n\ta/b.go:1"`},
		},
	},
	{
		Name: "stack without fields",
		Record: "2025-06-02T10:15:02.120000+0200\tpanic\ta/b.go:1\tfailed\n" +
			"main.f\n" +
			"        a/b.go:1",
		Want: logtest.Event{
			Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelPanic, Caller: "a/b.go:1",
			Message: "failed",
			Fields:  []string{`stacktrace="main.f\n        a/b.go:1"`},
		},
	},
	{
		Name: "stack that is cut short",
		Record: "2025-06-02T10:15:02.120000+0200\tfatal\ta/b.go:1\tfailed\t{\"a\": 1}\n" +
			"main.f",
		Want: logtest.Event{
			Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelFatal, Caller: "a/b.go:1",
			Message: "failed",
			Fields:  []string{"a=1", `stacktrace="main.f"`},
		},
	},
	{
		Name:   "cut in the fields",
		Record: "2025-06-02T10:15:02.120000+0200\tinfo\ta/b.go:1\tm\t{\"a\": 1, \"b\": \"x",
		Want: logtest.Event{
			Time: "2025-06-02T10:15:02.12+02:00", Level: kubelog.LevelInfo, Caller: "a/b.go:1",
			Message: "m",
			Fields:  []string{"a=1", `b="x"`},
			Err:     "JSON is cut off at byte 64",
		},
	},
	{
		Name:   "impossible time",
		Record: "2025-13-02T10:15:02Z\tinfo\tm",
		Want:   logtest.Event{Level: kubelog.LevelInfo, Message: "m", Err: "impossible time at byte 0"},
	},
}

func TestDecodeConsole(t *testing.T) {
	logtest.RunCases(t, new(etcdlog.Decoder), etcdlog.FormatZapConsole, consoleCases)
}

func BenchmarkDecodeConsole(b *testing.B) {
	logtest.BenchmarkDecoder(b, new(etcdlog.Decoder), consoleCases)
}
