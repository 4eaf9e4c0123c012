package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

var evictionCases = []recordtest.Case[klog.Eviction]{
	{
		Log:  `I0307 09:15:02.120000 1 a.go:1] "Eviction manager: attempting to reclaim" resourceName="memory"`,
		Want: klog.Eviction{Action: klog.EvictionPressure, Shortage: text("memory")},
	},
	{Log: klogLine("eviction manager: attempting to reclaim memory"), Want: klog.Eviction{Action: klog.EvictionPressure, Shortage: text("memory")}},
	{
		Log:  jsonLine("Eviction manager: pod is evicted successfully", `"v":0,"pod":{"name":"web-0","namespace":"shop"}`),
		Want: klog.Eviction{Action: klog.EvictionEvicted, Namespace: text("shop"), Name: text("web-0")},
	},
	{
		Log:  "I0307 09:15:02.120000 1 a.go:1] eviction manager: pod web-0_shop(1b2c) is evicted successfully",
		Want: klog.Eviction{Action: klog.EvictionEvicted, Namespace: text("shop"), Name: text("web-0"), UID: text("1b2c")},
	},
	{
		Log:  klogLine(`"Eviction manager: pod failed to evict" err="EOF" pod="shop/web-0"`),
		Want: klog.Eviction{Action: klog.EvictionFailed, Namespace: text("shop"), Name: text("web-0"), Error: text("EOF")},
	},
	{
		Log:  klogLine("eviction manager: pod web-0_shop(1b2c) failed to evict EOF"),
		Want: klog.Eviction{Action: klog.EvictionFailed, Namespace: text("shop"), Name: text("web-0"), UID: text("1b2c"), Error: text("EOF")},
	},
}

func TestEviction(t *testing.T) {
	recordtest.Run(t, evictionCases,
		klogLine("eviction manager: pod web-0_shop(1b2c) is critical"),
		klogLine(`"Eviction manager: failed to get summary stats" err="EOF"`),
	)
}
