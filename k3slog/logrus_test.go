package k3slog_test

import (
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

var logrusCases = []logtest.Case{
	{
		Name:   "usual",
		Record: `time="2025-03-07T09:15:02Z" level=info msg="Starting k3s v1.31.6+k3s1 (0a1b2c3d)"`,
		Want:   logtest.Event{Time: "2025-03-07T09:15:02Z", Level: kubelog.LevelInfo, Message: "Starting k3s v1.31.6+k3s1 (0a1b2c3d)"},
	},
	{
		Name:   "fields",
		Record: `time="2025-03-07T09:15:02Z" level=warning msg=retrying attempt=2 error="dial \"a\":\nEOF" peer= wait=1.5s`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02Z", Level: kubelog.LevelWarn,
			Message: "retrying",
			Fields:  []string{"attempt=2", `error="dial \"a\":\nEOF"`, `peer=""`, `wait="1.5s"`},
		},
	},
	{
		Name:   "caller",
		Record: `time="2025-03-07T09:15:02Z" level=trace msg=42 func=main.f file="/src/a.go:12"`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02Z", Level: kubelog.LevelTrace, Caller: "/src/a.go:12",
			Message: "42",
			Fields:  []string{`func="main.f"`},
		},
	},
	{
		Name:   "a file that is no caller",
		Record: `time="2025-03-07T09:15:02Z" level=info file=config.yaml`,
		Want:   logtest.Event{Time: "2025-03-07T09:15:02Z", Level: kubelog.LevelInfo, Fields: []string{`file="config.yaml"`}},
	},
	{
		Name:   "no zone",
		Record: `time="2025-03-07 09:15:02" level=error msg=m`,
		Want:   logtest.Event{Time: "2025-03-07T09:15:02Z", Assumed: "zone", Level: kubelog.LevelError, Message: "m"},
	},
	{
		Name:   "no time",
		Record: "level=fatal msg=m",
		Want:   logtest.Event{Level: kubelog.LevelFatal, Message: "m"},
	},
	{
		Name:   "cut in a value",
		Record: `time="2025-03-07T09:15:02Z" level=info msg="Configuring sql>`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02Z", Level: kubelog.LevelInfo,
			Message: "Configuring sql>",
			Err:     "string is cut off at byte 43",
		},
	},
	{
		Name:   "shortened by systemctl",
		Record: `time="2025-03-07T09:15:...ailable"`,
		Want:   logtest.Event{Fields: []string{`time="2025-03-07T09:15:...ailable"`}, Err: "logrus header is cut off at byte 34"},
	},
	{
		Name:   "cut in a key",
		Record: `time="2025-03-07T09:15:02Z" level=info msg=m att`,
		Want:   logtest.Event{Time: "2025-03-07T09:15:02Z", Level: kubelog.LevelInfo, Message: "m", Err: "pair is cut off at byte 45"},
	},
	{
		Name:   "terminal",
		Record: `WARN[0012] Retrying                                      attempt=2 error="no  route=x"`,
		Want:   logtest.Event{Level: kubelog.LevelWarn, Message: "Retrying", Fields: []string{"attempt=2", `error="no  route=x"`}},
	},
	{
		Name:   "terminal, with a time",
		Record: "INFO[2021-03-07T09:15:02.120000000+01:00] Starting k3s          ",
		Want:   logtest.Event{Time: "2021-03-07T09:15:02.12+01:00", Level: kubelog.LevelInfo, Message: "Starting k3s"},
	},
	{
		Name:   "terminal, flags are no fields",
		Record: "DEBU[10800] Running kubelet  --port=10250 v=2",
		Want:   logtest.Event{Level: kubelog.LevelDebug, Message: "Running kubelet  --port=10250 v=2"},
	},
	{
		Name:   "terminal, nor is prose",
		Record: "ERRO[0001] Got  status=503 from the server  n=1",
		Want:   logtest.Event{Level: kubelog.LevelError, Message: "Got  status=503 from the server", Fields: []string{"n=1"}},
	},
	{
		Name:   "terminal, cut in a key",
		Record: "PANI[0012] Retrying                                      attempt=2 err",
		Want: logtest.Event{
			Level:   kubelog.LevelPanic,
			Message: "Retrying",
			Fields:  []string{"attempt=2"},
			Err:     "pair is cut off at byte 67",
		},
	},
	{
		Name:   "terminal, cut in the header",
		Record: "FATA[0012",
		Want:   logtest.Event{Level: kubelog.LevelFatal, Message: "0012", Err: "logrus header is cut off at byte 9"},
	},
	{
		Name:   "JSON",
		Record: `{"attempt":2,"level":"warning","msg":"a \u003c b","time":"2025-03-07T09:15:02Z","ts":"x"}`,
		Want: logtest.Event{
			Time: "2025-03-07T09:15:02Z", Level: kubelog.LevelWarn,
			Message: "a < b",
			Fields:  []string{"attempt=2", `ts="x"`},
		},
	},
	{
		Name:   "JSON, cut before the time",
		Record: `{"error":"EOF","level":"info","msg":"ret`,
		Want:   logtest.Event{Level: kubelog.LevelInfo, Message: "ret", Fields: []string{`error="EOF"`}, Err: "JSON is cut off at byte 40"},
	},
}

func TestDecodeLogrus(t *testing.T) {
	logtest.RunCases(t, new(k3slog.Decoder), k3slog.FormatLogrus, logrusCases)
}

func BenchmarkDecodeLogrus(b *testing.B) {
	logtest.BenchmarkDecoder(b, new(k3slog.Decoder), logrusCases)
}
