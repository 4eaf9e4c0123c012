package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/klog"
)

var textCases = []logtest.Case{
	{
		Name:   "usual",
		Record: "I0307 09:15:02.000431       1 a.go:7] Serving securely on [::]:6443",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "Serving securely on [::]:6443",
		},
	},
	{
		Name:   "seven digits",
		Record: "W0307 09:15:02.000431 1234567 app/a.go:7] m",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelWarn, Caller: "app/a.go:7", Thread: 1234567,
			Message: "m",
		},
	},
	{
		Name:   "ten digits, from C++",
		Record: "E0307 09:15:02.000431 2147483647 a.cc:7] m",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelError, Caller: "a.cc:7", Thread: 2147483647,
			Message: "m",
		},
	},
	{
		Name:   "padding collapsed",
		Record: "F0307 09:15:02.000431 812 ???:1] m",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelFatal, Caller: "???:1", Thread: 812,
			Message: "m",
		},
	},
	{
		Name:   "padding from a web page",
		Record: "I0307 09:15:02.000431 \u00a0 \u00a0 \u00a0 1 a.go:7] m",
		Want:   logtest.Event{Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1, Message: "m"},
	},
	{
		Name:   "empty message",
		Record: "I0307 09:15:02.000431       1 a.go:7] ",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
		},
	},
	{
		Name:   "empty message, trimmed",
		Record: "I0307 09:15:02.000431       1 a.go:7]",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
		},
	},
	{
		Name: "continuation lines",
		Record: "I0307 09:15:02.000431       1 a.go:7]  failed:\n" +
			"\tcaused by: EOF\n" +
			"\n" +
			"\tand more",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: " failed:\n\tcaused by: EOF\n\n\tand more",
		},
	},
	{
		Name:   "control bytes and invalid UTF-8",
		Record: "I0307 09:15:02.000431       1 a.go:7] a\u0000\x1b\xffb",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "a\u0000\x1b\xffb",
		},
	},
	{
		Name:   "leap day",
		Record: "I0229 09:15:02.000431       1 a.go:7] m",
		Want: logtest.Event{
			Time: "0000-02-29T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m",
		},
	},
	{
		Name: "a Trace block gives the year",
		Record: "I0307 09:15:02.000431       1 a.go:7] Trace[42]: \"Get\" url:/api (07-Mar-2025 09:15:01.300) (total time: 700ms):\n" +
			"Trace[42]: [700.3ms] [700.3ms] END",
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.000431Z", Assumed: "zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "Trace[42]: \"Get\" url:/api (07-Mar-2025 09:15:01.300) (total time: 700ms):\nTrace[42]: [700.3ms] [700.3ms] END",
		},
	},
	{
		Name:   "a flat one gives the zone too",
		Record: `I0307 09:15:02.000431       1 a.go:7] Trace[41]: "Get" url:/api (started: 2020-03-07 09:15:01.3 +0100 CET m=+61.5) (total time: 700.2ms):`,
		Want: logtest.Event{
			Time: "2020-03-07T09:15:02.000431+01:00", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: `Trace[41]: "Get" url:/api (started: 2020-03-07 09:15:01.3 +0100 CET m=+61.5) (total time: 700.2ms):`,
		},
	},
	{
		Name: "one with a newline in a field",
		Record: "I0307 09:15:02.000431       1 a.go:7] Trace[42]: \"Get\" err:a\n" +
			"b (07-Mar-2025 09:15:01.300) (total time: 700ms):",
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02.000431Z", Assumed: "zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "Trace[42]: \"Get\" err:a\nb (07-Mar-2025 09:15:01.300) (total time: 700ms):",
		},
	},
	{
		Name:   "one that started last year",
		Record: `I0101 00:00:00.200000       1 a.go:7] Trace[42]: "Get" (31-Dec-2024 23:59:59.500) (total time: 700ms):`,
		Want: logtest.Event{
			Time: "2025-01-01T00:00:00.2Z", Assumed: "zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: `Trace[42]: "Get" (31-Dec-2024 23:59:59.500) (total time: 700ms):`,
		},
	},
	{
		Name:   "a block without its first line",
		Record: "Trace[42]: [1s] [1s] END",
		Want:   logtest.Event{Message: "Trace[42]: [1s] [1s] END"},
	},
	{
		Name: "banner",
		Record: "Log file created at: 2025/03/07 09:15:01\n" +
			"Running on machine: node-a",
		Want: logtest.Event{
			Time: "2025-03-07T09:15:01Z", Assumed: "zone",
			Message: "Log file created at: 2025/03/07 09:15:01\nRunning on machine: node-a",
		},
	},
	{
		Name:   "header cut off",
		Record: "I0307 09:15:02.000431       1 a.g",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Thread: 1,
			Message: "a.g",
			Err:     "klog header is cut off at byte 30",
		},
	},
	{
		Name:   "impossible time",
		Record: "I0230 09:15:02.000431       1 a.go:7] m",
		Want:   logtest.Event{Level: kubelog.LevelInfo, Message: "I0230 09:15:02.000431       1 a.go:7] m", Err: "impossible time at byte 0"},
	},
}

func TestDecodeText(t *testing.T) { logtest.RunCases(t, new(klog.Decoder), klog.FormatText, textCases) }

func BenchmarkDecodeText(b *testing.B) { logtest.BenchmarkDecoder(b, new(klog.Decoder), textCases) }
