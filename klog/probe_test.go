package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

var probeFailureCases = []recordtest.Case[klog.ProbeFailure]{
	{
		Log:  `I0307 09:15:02.120000 1 a.go:1] "Probe failed" probeType="Liveness" pod="shop/web-0" containerName="web" output="code: 500"`,
		Want: klog.ProbeFailure{Action: klog.ProbeFailed, Probe: klog.ProbeLiveness, Namespace: text("shop"), Name: text("web-0"), Container: text("web"), Error: text("code: 500")},
	},
	{
		Log:  jsonLine("Probe errored", `"err":"code: 500","probeType":"Startup","pod":{"name":"web-0","namespace":"shop"},"containerName":"web"`),
		Want: klog.ProbeFailure{Action: klog.ProbeErrored, Probe: klog.ProbeStartup, Namespace: text("shop"), Name: text("web-0"), Container: text("web"), Error: text("code: 500")},
	},
	{
		Log:  `I0307 09:15:02.120000 1 a.go:1] Readiness probe for "web-0_shop(1b2c):web" failed (failure): code: 500`,
		Want: klog.ProbeFailure{Action: klog.ProbeFailed, Probe: klog.ProbeReadiness, Namespace: text("shop"), Name: text("web-0"), UID: text("1b2c"), Container: text("web"), Error: text("code: 500")},
	},
	{
		Log:  `I0307 09:15:02.120000 1 a.go:1] Liveness probe for "web-0_shop(1b2c):web" errored: code: 500`,
		Want: klog.ProbeFailure{Action: klog.ProbeErrored, Probe: klog.ProbeLiveness, Namespace: text("shop"), Name: text("web-0"), UID: text("1b2c"), Container: text("web"), Error: text("code: 500")},
	},
	{
		Log:  `I0307 09:15:02.120000 1 a.go:1] "Probe failed" probeType="Other" pod="web-0"`,
		Want: klog.ProbeFailure{Action: klog.ProbeFailed, Name: text("web-0")}, Bad: "probeType",
	},
}

func TestProbeFailure(t *testing.T) {
	recordtest.Run(t, probeFailureCases,
		`I0307 09:15:02.120000 1 a.go:1] Liveness probe for "web-0_shop(1b2c):web" succeeded`,
		klogLine("Probe failed for the plugin"),
		klogLine("Startup is slow"),
	)
}
