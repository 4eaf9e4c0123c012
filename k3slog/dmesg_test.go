package k3slog_test

import (
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

var dmesgCases = []logtest.Case{
	{
		Name:   "padded",
		Record: "kern:     err: [2025-03-07T09:15:04.5Z]: demo0: link lost",
		Want:   logtest.Event{Time: "2025-03-07T09:15:04.5Z", Level: kubelog.LevelError, Logger: "kern", Message: "demo0: link lost"},
	},
	{
		Name:   "another facility",
		Record: "daemon: notice: [2025-03-07T09:15:04Z]: [talos] done",
		Want:   logtest.Event{Time: "2025-03-07T09:15:04Z", Level: kubelog.LevelInfo, Logger: "daemon", Message: "[talos] done"},
	},
	{
		Name:   "cut off",
		Record: "kern:    crit: [2025-03-07T09",
		Want: logtest.Event{
			Level: kubelog.LevelFatal, Logger: "kern", Message: "2025-03-07T09",
			Err: "dmesg time is cut off or impossible at byte 16",
		},
	},
}

func TestDmesg(t *testing.T) {
	logtest.RunCases(t, new(k3slog.Decoder), k3slog.FormatDmesg, dmesgCases)
}
