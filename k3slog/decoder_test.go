package k3slog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

func TestFrame(t *testing.T) {
	var d k3slog.Decoder
	for line, want := range map[string]kubelog.Frame{
		`time="2025-03-07T09:15:02Z" level=info`: {Part: kubelog.PartWhole, Format: k3slog.FormatLogrus},
		"INFO[0000] m":                           {Part: kubelog.PartWhole, Format: k3slog.FormatLogrus},
		"2020/03/07 09:15:02 m":                  {Part: kubelog.PartOpen, Format: k3slog.FormatGoLog},
		"panic: boom":                            {Part: kubelog.PartOpen, Format: k3slog.FormatGoPanic},
		"goroutine 1 [running]:":                 {Part: kubelog.PartMore, Format: k3slog.FormatGoPanic},
		"runtime stack:":                         {Part: kubelog.PartMore, Format: k3slog.FormatGoPanic},
		"goroutine leak found":                   {},
		"SIGTERM: stopping":                      {},
		"INFO[main] text":                        {},
		"Flag --x has been deprecated":           {},
		"":                                       {},
	} {
		assert.Equal(t, want, d.Frame([]byte(line)), line)
		logtest.CheckDecoder(t, &d, []byte(line))
	}
}

func FuzzDecoder(f *testing.F) {
	logtest.FuzzDecoder(f, new(k3slog.Decoder), logrusCases, logfmtCases, dmesgCases, panicCases)
}
