package klog_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/klog"
)

func TestBlockOnOneLineIsClosed(t *testing.T) {
	const log = `Mar  7 09:15:02 h k[1]: I0307 09:15:02.000431       1 trace.go:1] Trace[1]: "Get" (07-Mar-2024 09:15:01.400) (total time: 600ms):#012Trace[1]: [600ms] [600ms] END
Mar  7 09:15:02 h k[1]: Flag --x has been deprecated
`
	var formats []kubelog.Format
	for r := klog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		formats = append(formats, r.Event().Format)
	}
	require.Equal(t, []kubelog.Format{klog.FormatText, kubelog.FormatPlain}, formats)
}
