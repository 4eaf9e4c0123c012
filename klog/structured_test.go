package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/klog"
)

var structuredCases = []logtest.Case{
	{
		Name:   "usual",
		Record: `I0307 09:15:02.000431       1 a.go:7] "Probe failed" err="no route to \"a\"" pod="shop/web-0" code=503 ready=false`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "Probe failed",
			Fields:  []string{`err="no route to \"a\""`, `pod="shop/web-0"`, "code=503", "ready=false"},
		},
	},
	{
		Name:   "no pairs",
		Record: `I0307 09:15:02.000431       1 a.go:7] "Starting\tcontroller\n"`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "Starting\tcontroller",
		},
	},
	{
		Name:   "logger",
		Record: `I0307 09:15:02.000431       1 a.go:7] "m" err="EOF" logger="gc.graph" logger="a field"`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Logger: "gc.graph", Caller: "a.go:7", Thread: 1,
			Message: "m",
			Fields:  []string{`err="EOF"`, `logger="a field"`},
		},
	},
	{
		Name:   "Go escapes",
		Record: `I0307 09:15:02.000431       1 a.go:7] "m" out="\x1b\a\v\u00e9\U0001f600\xff"`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m",
			Fields:  []string{`out="\x1b\a\vé😀\xff"`},
		},
	},
	{
		Name:   "JSON values",
		Record: `I0307 09:15:02.000431       1 a.go:7] "m" pod={"name":"a} b=1"} refs=["a","b"] none=null`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m",
			Fields:  []string{`pod={"name":"a} b=1"}`, `refs=["a","b"]`, "none=null"},
		},
	},
	{
		Name:   "values as %+v prints them",
		Record: `I0307 09:15:02.000431       1 a.go:7] "m" a={A:1 B:x y=z} b=&{C:map[k:v]} c=[a b] d=<nil> e=1 node f= g=007`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m",
			Fields:  []string{`a="{A:1 B:x y=z}"`, `b="&{C:map[k:v]}"`, `c="[a b]"`, `d="<nil>"`, `e="1 node"`, `f=""`, `g="007"`},
		},
	},
	{
		Name: "newline in such a value",
		Record: "I0307 09:15:02.000431       1 a.go:7] \"m\" a={A:x\n" +
			"y} b=1",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m",
			Fields:  []string{`a="{A:x\ny}"`, "b=1"},
		},
	},
	{
		Name:   "brackets that never balance",
		Record: `I0307 09:15:02.000431       1 a.go:7] "m" a={A:[1} b=1`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m",
			Fields:  []string{`a="{A:[1} b=1"`},
		},
	},
	{
		Name:   "keys with spaces",
		Record: `I0307 09:15:02.000431       1 a.go:7] "m" pod name="a" n=1 cache size="2"`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m",
			Fields:  []string{`pod name="a"`, "n=1", `cache size="2"`},
		},
	},
	{
		Name: "multi-line values",
		Record: "I0307 09:15:02.000431       1 a.go:7] \"m\" err=<\n" +
			"\tfirst\n" +
			"\t\n" +
			"\t\t > third\n" +
			" > pod=\"a\" out=<\n" +
			"\tmore\n" +
			" >",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m",
			Fields:  []string{`err="first\n\n\t > third"`, `pod="a"`, `out="more"`},
		},
	},
	{
		Name: "one through journalctl",
		Record: "I0307 09:15:02.000431       1 a.go:7] \"m\" err=<\n" +
			"        first\n" +
			"          second\n" +
			" > n=1",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m",
			Fields:  []string{`err="first\n  second"`, "n=1"},
		},
	},
	{
		Name: "lines after the pairs",
		Record: "I0307 09:15:02.000431       1 a.go:7] \"m\" n=1\n" +
			"goroutine 1 [running]:",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m\ngoroutine 1 [running]:",
			Fields:  []string{"n=1"},
		},
	},
	{
		Name:   "printf that starts with a quote",
		Record: `I0307 09:15:02.000431       1 a.go:7] "shop/web-0" has no volume named "data", size=%!d(MISSING)`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: `"shop/web-0" has no volume named "data", size=%!d(MISSING)`,
		},
	},
	{
		Name:   "printf with a pair in it",
		Record: `I0307 09:15:02.000431       1 a.go:7] "a" n="1" and then some`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: `"a" n="1" and then some`,
		},
	},
	{
		Name:   "printf with an open quote",
		Record: `I0307 09:15:02.000431       1 a.go:7] "never closed`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: `"never closed`,
		},
	},
	{
		Name:   "cut in a value",
		Record: `I0307 09:15:02.000431       1 a.go:7] "m" n=1 err="no rou`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m",
			Fields:  []string{"n=1", `err="no rou"`},
			Err:     "string is cut off at byte 50",
		},
	},
	{
		Name:   "cut in a key",
		Record: `I0307 09:15:02.000431       1 a.go:7] "m" a="1" er`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m",
			Fields:  []string{`a="1"`},
			Err:     "pair is cut off at byte 48",
		},
	},
	{
		Name: "cut in a multi-line value",
		Record: "I0307 09:15:02.000431       1 a.go:7] \"m\" err=<\n" +
			"\tfirst",
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m",
			Fields:  []string{`err="first"`},
			Err:     "multi-line value is cut off at byte 54",
		},
	},
	{
		Name:   "bad escape",
		Record: `I0307 09:15:02.000431       1 a.go:7] "m" a="\q" n=1`,
		Want: logtest.Event{
			Time: "0000-03-07T09:15:02.000431Z", Assumed: "year,zone", Level: kubelog.LevelInfo, Caller: "a.go:7", Thread: 1,
			Message: "m",
			Fields:  []string{`a="\\q"`, "n=1"},
			Err:     "bad escape in a string at byte 44",
		},
	},
}

func TestDecodeStructured(t *testing.T) {
	logtest.RunCases(t, new(klog.Decoder), klog.FormatText, structuredCases)
}

func BenchmarkDecodeStructured(b *testing.B) {
	logtest.BenchmarkDecoder(b, new(klog.Decoder), structuredCases)
}
