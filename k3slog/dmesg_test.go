package k3slog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/internal/test/recordtest"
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
		Name:   "dmesg",
		Record: "[ 8120.400100] usb 1-1: new device",
		Want:   logtest.Event{Fields: []string{"uptime=8120.400100"}, Message: "usb 1-1: new device"},
	},
	{
		Name:   "dmesg -r -d, with a caller id",
		Record: "<3>[123456.400100 <    0.000310>] [    T1] XFS (sdb1): log I/O error -5",
		Want:   logtest.Event{Level: kubelog.LevelError, Fields: []string{"uptime=123456.400100"}, Message: "XFS (sdb1): log I/O error -5"},
	},
	{
		Name:   "dmesg -T",
		Record: "[Fri Mar  7 09:15:02 2025] [drm] ready",
		Want:   logtest.Event{Time: "2025-03-07T09:15:02Z", Assumed: "zone", Message: "[drm] ready"},
	},
	{
		Name:   "dmesg -x -T",
		Record: "kern  :warn  : [Fri Mar  7 09:15:02 2025] late",
		Want:   logtest.Event{Time: "2025-03-07T09:15:02Z", Assumed: "zone", Level: kubelog.LevelWarn, Logger: "kern", Message: "late"},
	},
	{
		Name:   "dmesg --time-format iso",
		Record: "2025-03-07T09:15:02,123456+01:00 usb 1-1: new device",
		Want:   logtest.Event{Time: "2025-03-07T09:15:02.123456+01:00", Message: "usb 1-1: new device"},
	},
	{
		Name:   "dmesg -x --time-format iso",
		Record: "kern  :err   : 2025-03-07T09:15:02,123456+00:00 late",
		Want:   logtest.Event{Time: "2025-03-07T09:15:02.123456Z", Level: kubelog.LevelError, Logger: "kern", Message: "late"},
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

func TestOtherTimesInBracketsAreNotTheKernels(t *testing.T) {
	for line, format := range map[string]kubelog.Format{
		"[Fri Mar  7 09:15:02 2025] " + recordtest.Klog("m"):    "klog",
		"[Fri Mar  7 09:15:02 2025] " + recordtest.Zap("m", ""): "zap",
		"[Fri Mar 17 09:15:02 2025] [error] no such file":       kubelog.FormatPlain,
		"[1741338902.123456] text":                              kubelog.FormatPlain,
	} {
		assert.Equal(t, format, recordtest.Event(t, line).Format, line)
	}
}

func TestAnUptimeBeforeASenderIsTheJournals(t *testing.T) {
	for line, program := range map[string]string{
		"[   61.120000] node-a kernel: usb 1-1: new device":   "kernel",
		"[   61.120000] systemd[1]: Started":                  "systemd",
		"[   61.120000] node-a etcd: " + recordtest.Klog("m"): "etcd",
		"[0.123456] seconds":                                  "",
	} {
		e := recordtest.Event(t, line)
		assert.Equal(t, program, e.Origin.Program, line)
		assert.NotEqual(t, k3slog.FormatDmesg, e.Format, line)
	}
}
