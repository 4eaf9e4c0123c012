package klog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/klog"
)

func TestFrame(t *testing.T) {
	var d klog.Decoder
	for line, want := range map[string]kubelog.Frame{
		"I0307 09:15:02.000431       1 a.go:7] m":                                                                         {Part: kubelog.PartOpen, Format: klog.FormatText},
		"I0307 09:15:02.000431       1 a.go:7] the next line is a list:":                                                  {Part: kubelog.PartOpen, Format: klog.FormatText},
		`I0307 09:15:02.000431       1 a.go:7] Trace[42]: "Get" url:/api (07-Mar-2025 09:15:01.300) (total time: 700ms):`: {Part: kubelog.PartFirst, ID: 42, Format: klog.FormatText},
		`Trace[42]: "Get" (07-Mar-2025 09:15:01.300) (total time: 700ms):`:                                                {Part: kubelog.PartFirst, ID: 42, Format: klog.FormatText},
		`Trace[42]: ---"step" 1ms (09:15:02.000)`:                                                                         {Part: kubelog.PartMiddle, ID: 42, Format: klog.FormatText},
		"Trace[42]: [1s] [1s] END ":                                                                                       {Part: kubelog.PartLast, ID: 42, Format: klog.FormatText},
		"Log file created at: 2025/03/07 09:15:01":                                                                        {Part: kubelog.PartOpen, Format: klog.FormatText},
		`{"ts":1741338902000.431,"msg":"m"}`:                                                                              {Part: kubelog.PartWhole, Format: klog.FormatJSON},
		`{"level":"info","ts":"2025-03-07T09:15:02.12Z","msg":"m"}`:                                                       {},
		"Trace[x]: text": {},
		"":               {},
	} {
		assert.Equal(t, want, d.Frame([]byte(line)), line)
		logtest.CheckDecoder(t, &d, []byte(line))
	}
}

func FuzzDecoder(f *testing.F) {
	logtest.FuzzDecoder(f, new(klog.Decoder), textCases, structuredCases, jsonCases, auditLogCases)
}

func TestAHeaderWithoutAThreadTeachesNone(t *testing.T) {
	var d klog.Decoder
	var e kubelog.Event
	require.NoError(t, d.Decode([]byte("I0307 09:15:02.000431        a.go:7] m"), &e))
	require.NoError(t, d.Decode([]byte("I0307 09:15:02.000431          1 a.go:7] m"), &e))
	require.Equal(t, 1, e.Thread)
	require.Equal(t, "a.go:7", e.Caller.String())
}
