package k3slog_test

import (
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

var logfmtCases = []logtest.Case{
	{
		Name:   "slog",
		Record: `time=2025-03-07T10:15:03.500+01:00 level=WARN+2 source=/src/a.go:12 msg=retrying attempt=2 err="no \"peer\"" `,
		Want: logtest.Event{
			Time: "2025-03-07T10:15:03.5+01:00", Level: kubelog.LevelWarn, Caller: "/src/a.go:12",
			Message: "retrying",
			Fields:  []string{"attempt=2", `err="no \"peer\""`},
		},
	},
	{
		Name:   "slog without a time",
		Record: `level=INFO msg=ready source=cache`,
		Want:   logtest.Event{Level: kubelog.LevelInfo, Message: "ready", Fields: []string{`source="cache"`}},
	},
	{
		Name:   "go-kit",
		Record: `component=pool caller=scrape.go:88 ts=2025-03-07T09:15:03.6Z level=error err=EOF ts=7`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:03.6Z", Level: kubelog.LevelError, Caller: "scrape.go:88",
			Fields: []string{`component="pool"`, `err="EOF"`, "ts=7"},
		},
	},
	{
		Name:   "Grafana",
		Record: `logger=sqlstore t=2025-03-07T09:15:03+0000 lvl=eror msg="Database locked"`,
		Want:   logtest.Event{Time: "2025-03-07T09:15:03Z", Level: kubelog.LevelError, Logger: "sqlstore", Message: "Database locked"},
	},
	{
		Name:   "a level of syslog",
		Record: `msg=halting level=emerg`,
		Want:   logtest.Event{Level: kubelog.LevelFatal, Message: "halting"},
	},
	{
		Name:   "cut off",
		Record: `ts=2025-03-07T09:15:03Z level=info msg="Start`,
		Want:   logtest.Event{Time: "2025-03-07T09:15:03Z", Level: kubelog.LevelInfo, Message: "Start", Err: "string is cut off at byte 39"},
	},
}

func TestLogfmt(t *testing.T) {
	logtest.RunCases(t, new(k3slog.Decoder), k3slog.FormatLogfmt, logfmtCases)
}
