package etcdlog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/logtest"
)

func TestFrame(t *testing.T) {
	var d etcdlog.Decoder
	for line, want := range map[string]kubelog.Frame{
		`{"level":"info","ts":"2025-03-07T09:15:02.12Z","msg":"m"}`: {Part: kubelog.PartWhole, Format: etcdlog.FormatZap},
		"2025-06-02T10:15:02.120000+0200\twarn\tm\t{\"a\": 1}":      {Part: kubelog.PartWhole, Format: etcdlog.FormatZapConsole},
		"2025-06-02T10:15:02.120000+0200\terror\tm\t{\"a\": 1}":     {Part: kubelog.PartOpen, Format: etcdlog.FormatZapConsole},
		"2025-06-02T10:15:02.120000+0200\tinfo\tm":                  {Part: kubelog.PartOpen, Format: etcdlog.FormatZapConsole},
		"2020-03-07 09:15:02.120000 I | a: m":                       {Part: kubelog.PartOpen, Format: etcdlog.FormatCapnslog},
		"raft2020/03/07 09:15:02 INFO: m":                           {Part: kubelog.PartOpen, Format: etcdlog.FormatGoLog},
		"I0307 09:15:02.000431       1 a.go:7] m":                   {},
		"2025-03-07T09:15:02.12Z info about nothing":                {},
		`{"kind":"Event","level":"Metadata"}`:                       {},
		"":                                                          {},
	} {
		assert.Equal(t, want, d.Frame([]byte(line)), line)
		logtest.CheckDecoder(t, &d, []byte(line))
	}
}

func FuzzDecoder(f *testing.F) {
	logtest.FuzzDecoder(f, new(etcdlog.Decoder), zapCases, consoleCases, capnslogCases, goLogCases)
}
