package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/klog"
)

var jsonCases = []logtest.Case{
	{
		Name:   "usual",
		Record: `{"ts":1741338902000.431,"caller":"app/server.go:88","msg":"Started","v":0,"port":6443}`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.000431Z", Level: kubelog.LevelInfo, Caller: "app/server.go:88",
			Message: "Started",
			Fields:  []string{"v=0", "port=6443"},
		},
	},
	{
		Name:   "error",
		Record: `{"ts":1741338902000.431,"logger":"gc","caller":"gc/gc.go:9","msg":"m","err":"timeout"}`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.000431Z", Level: kubelog.LevelError, Logger: "gc", Caller: "gc/gc.go:9",
			Message: "m",
			Fields:  []string{`err="timeout"`},
		},
	},
	{
		Name:   "printf error",
		Record: `{"ts":1741338902000.431,"caller":"gc/gc.go:9","msg":"m\n"}`,
		Want:   logtest.Event{Time: "2025-03-07T09:15:02.000431Z", Level: kubelog.LevelError, Caller: "gc/gc.go:9", Message: "m"},
	},
	{
		Name:   "error before 1.23",
		Record: `{"ts":1741338902000.431,"msg":"m","v":0,"err":"timeout"}`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.000431Z", Level: kubelog.LevelError,
			Message: "m",
			Fields:  []string{"v=0", `err="timeout"`},
		},
	},
	{
		Name:   "the caller's keys collide",
		Record: `{"ts":1741338902000.431,"msg":"m","v":2,"level":"debug","msg":"again","ts":1}`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.000431Z", Level: kubelog.LevelInfo,
			Message: "m",
			Fields:  []string{"v=2", `level="debug"`, `msg="again"`, "ts=1"},
		},
	},
	{
		Name:   "seconds, with an exponent",
		Record: `{"ts":1.7413389024418237e+09,"msg":"m","v":0}`,
		Want:   logtest.Event{Time: "2025-03-07T09:15:02.4418237Z", Level: kubelog.LevelInfo, Message: "m", Fields: []string{"v=0"}},
	},
	{
		Name:   "cut before the level shows",
		Record: `{"ts":1741338902000.431,"msg":"m`,
		Want:   logtest.Event{Time: "2025-03-07T09:15:02.000431Z", Message: "m", Err: "JSON is cut off at byte 32"},
	},
}

func TestDecodeJSON(t *testing.T) { logtest.RunCases(t, new(klog.Decoder), klog.FormatJSON, jsonCases) }

func BenchmarkDecodeJSON(b *testing.B) { logtest.BenchmarkDecoder(b, new(klog.Decoder), jsonCases) }
