package etcdlog_test

import (
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/logtest"
)

var zapCases = []logtest.Case{
	{
		Name:   "usual",
		Record: `{"level":"warn","ts":"2025-03-07T09:15:02.120431Z","caller":"wal/wal.go:805","msg":"slow fdatasync","took":"1.3s","expected-duration":"1s"}`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.120431Z", Level: kubelog.LevelWarn, Caller: "wal/wal.go:805",
			Message: "slow fdatasync",
			Fields:  []string{`took="1.3s"`, `expected-duration="1s"`},
		},
	},
	{
		Name:   "logger, and a zone without a colon",
		Record: `{"level":"debug","ts":"2025-03-07T10:15:02+0100","logger":"raft","caller":"v3/raft.go:77","msg":"a1 became leader at term 2"}`,
		Want: logtest.Event{
			Time: "2025-03-07T10:15:02+01:00", Level: kubelog.LevelDebug, Logger: "raft", Caller: "v3/raft.go:77",
			Message: "a1 became leader at term 2",
		},
	},
	{
		Name:   "seconds since 1970",
		Record: `{"level":"error","ts":1741338902.1234567,"caller":"a/b.go:1","msg":"failed","stacktrace":"main.f\n\ta/b.go:1"}`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.1234567Z", Level: kubelog.LevelError, Caller: "a/b.go:1",
			Message: "failed",
			Fields:  []string{`stacktrace="main.f\n\ta/b.go:1"`},
		},
	},
	{
		Name:   "no time",
		Record: `{"level":"dpanic","msg":"fetched snapshot","size":"42 MB"}`,
		Want:   logtest.Event{Level: kubelog.LevelPanic, Message: "fetched snapshot", Fields: []string{`size="42 MB"`}},
	},
	{
		Name:   "every kind of value",
		Record: `{"level":"info","ts":"2025-03-07T09:15:02.12Z","msg":"m","n":-1.5e3,"ok":true,"nil":null,"urls":["a","b"],"o":{"k":[1]},"empty":""}`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.12Z", Level: kubelog.LevelInfo,
			Message: "m",
			Fields:  []string{"n=-1.5e3", "ok=true", "nil=null", `urls=["a","b"]`, `o={"k":[1]}`, `empty=""`},
		},
	},
	{
		Name:   "keys with spaces, and repeated ones",
		Record: `{"level":"info","ts":"2025-03-07T09:15:02.12Z","caller":"a/b.go:1","msg":"m","time spent":"1s","from":"3.0","from":"3.4","msg":"a field"}`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.12Z", Level: kubelog.LevelInfo, Caller: "a/b.go:1",
			Message: "m",
			Fields:  []string{`time spent="1s"`, `from="3.0"`, `from="3.4"`, `msg="a field"`},
		},
	},
	{
		Name:   "escapes",
		Record: `{"level":"info","ts":"2025-03-07T09:15:02.12Z","caller":"a/b.go:1","msg":"caf\u00e9 \ud83d\ude00\n","request":"key:\"/a\\000\" "}`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.12Z", Level: kubelog.LevelInfo, Caller: "a/b.go:1",
			Message: "café 😀",
			Fields:  []string{`request="key:\"/a\\000\" "`},
		},
	},
	{
		Name:   "invalid UTF-8 is kept",
		Record: "{\"level\":\"info\",\"ts\":\"2025-03-07T09:15:02.12Z\",\"msg\":\"a\xffb\"}",
		Want:   logtest.Event{Time: "2025-03-07T09:15:02.12Z", Level: kubelog.LevelInfo, Message: "a\xffb"},
	},
	{
		Name:   "caller without a line",
		Record: `{"level":"info","ts":"2025-03-07T09:15:02.12Z","caller":"undefined","msg":"m"}`,
		Want:   logtest.Event{Time: "2025-03-07T09:15:02.12Z", Level: kubelog.LevelInfo, Caller: "undefined", Message: "m"},
	},
	{
		Name:   "spaces between the tokens",
		Record: `{ "level" : "fatal", "ts" : "2025-03-07T09:15:02.12Z", "msg" : "m", "a" : [1, 2] }`,
		Want:   logtest.Event{Time: "2025-03-07T09:15:02.12Z", Level: kubelog.LevelFatal, Message: "m", Fields: []string{"a=[1, 2]"}},
	},
	{
		Name:   "keys sorted by jq",
		Record: `{"caller":"a/b.go:1","level":"info","msg":"m","took":"1s","ts":"2025-03-07T09:15:02.12Z"}`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.12Z", Level: kubelog.LevelInfo, Caller: "a/b.go:1",
			Message: "m",
			Fields:  []string{`took="1s"`},
		},
	},
	{
		Name:   "no closing brace",
		Record: `{"level":"info","ts":"2025-03-07T09:15:02.12Z","msg":"m","took":"1s"`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.12Z", Level: kubelog.LevelInfo,
			Message: "m",
			Fields:  []string{`took="1s"`},
			Err:     "JSON is cut off at byte 68",
		},
	},
	{
		Name:   "cut in a value",
		Record: `{"level":"info","ts":"2025-03-07T09:15:02.12Z","msg":"m","request":"key:\"/reg`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.12Z", Level: kubelog.LevelInfo,
			Message: "m",
			Fields:  []string{`request="key:\"/reg"`},
			Err:     "JSON is cut off at byte 78",
		},
	},
	{
		Name:   "bad escape",
		Record: `{"level":"info","ts":"2025-03-07T09:15:02.12Z","msg":"m","a":"b\x","c":"d"}`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.12Z", Level: kubelog.LevelInfo,
			Message: "m",
			Fields:  []string{`a="b"`},
			Err:     "JSON has a bad escape at byte 63",
		},
	},
	{
		Name:   "text after the object",
		Record: `{"level":"info","ts":"2025-03-07T09:15:02.12Z","msg":"m"} and more`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.12Z", Level: kubelog.LevelInfo,
			Message: "m",
			Err:     "text follows the JSON at byte 58",
		},
	},
}

func TestDecodeZap(t *testing.T) {
	logtest.RunCases(t, new(etcdlog.Decoder), etcdlog.FormatZap, zapCases)
}

func BenchmarkDecodeZap(b *testing.B) { logtest.BenchmarkDecoder(b, new(etcdlog.Decoder), zapCases) }
