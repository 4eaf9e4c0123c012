package k3slog_test

import (
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

var panicCases = []logtest.Case{
	{
		Name: "panic",
		Record: "panic: boom [recovered]\n" +
			"\tpanic: again\n" +
			"\n" +
			"goroutine 57 [running]:\n" +
			"main.f()\n" +
			"\t/src/a.go:41 +0x1d",
		Want: logtest.Event{
			Level:   kubelog.LevelPanic,
			Message: "panic: boom [recovered]\n\tpanic: again\n\ngoroutine 57 [running]:\nmain.f()\n\t/src/a.go:41 +0x1d",
		},
	},
	{
		Name:   "fatal error",
		Record: "fatal error: concurrent map writes",
		Want:   logtest.Event{Level: kubelog.LevelFatal, Message: "fatal error: concurrent map writes"},
	},
	{
		Name: "signal",
		Record: "SIGQUIT: quit\n" +
			"PC=0x46 m=0",
		Want: logtest.Event{Level: kubelog.LevelFatal, Message: "SIGQUIT: quit\nPC=0x46 m=0"},
	},
	{
		Name: "stack alone",
		Record: "goroutine 1 gp=0xc000002380 m=0 [select, 2 minutes]:\n" +
			"main.main()",
		Want: logtest.Event{Message: "goroutine 1 gp=0xc000002380 m=0 [select, 2 minutes]:\nmain.main()"},
	},
}

func TestDecodePanic(t *testing.T) {
	logtest.RunCases(t, new(k3slog.Decoder), k3slog.FormatGoPanic, panicCases)
}

func BenchmarkDecodePanic(b *testing.B) { logtest.BenchmarkDecoder(b, new(k3slog.Decoder), panicCases) }
