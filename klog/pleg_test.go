package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

var plegCases = []recordtest.Case[klog.PLEG]{
	{
		Log:  klogLine(`"Skipping pod synchronization" err="[runtime is down, PLEG is not healthy: pleg was last seen active 4s ago; threshold is 3s]"`),
		Want: klog.PLEG{Action: klog.PLEGStalled, Took: 4000 * ms, Expected: 3000 * ms, Error: text("[runtime is down, PLEG is not healthy: pleg was last seen active 4s ago; threshold is 3s]")},
	},
	{
		Log:  "I0307 09:15:02.120000 1 a.go:1] skipping pod synchronization - PLEG is not healthy: pleg was last seen active 4s ago; threshold is 3s",
		Want: klog.PLEG{Action: klog.PLEGStalled, Took: 4000 * ms, Expected: 3000 * ms, Error: text("PLEG is not healthy: pleg was last seen active 4s ago; threshold is 3s")},
	},
	{
		Log:  klogLine(`"Skipping pod synchronization" err="PLEG is not healthy: pleg has yet to be successful"`),
		Want: klog.PLEG{Action: klog.PLEGStarting, Error: text("PLEG is not healthy: pleg has yet to be successful")},
	},
	{Log: klogLine("GenericPLEG: Unable to retrieve pods: EOF"), Want: klog.PLEG{Action: klog.PLEGListFailed, Error: text("EOF")}},
	{Log: klogLine(`"GenericPLEG: Unable to retrieve pods" err="EOF"`), Want: klog.PLEG{Action: klog.PLEGListFailed, Error: text("EOF")}},
}

func TestPLEG(t *testing.T) {
	recordtest.Run(t, plegCases,
		klogLine(`"Skipping pod synchronization" err="container runtime is down"`),
	)
}
