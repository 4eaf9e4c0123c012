package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

var apiUnavailableCases = []recordtest.Case[klog.APIUnavailable]{
	{
		Log:  unhandled("v1beta1.a.io failed with: down, for now"),
		Want: klog.APIUnavailable{Action: klog.APICheckFailed, Group: text("a.io"), Version: text("v1beta1"), Error: text("down, for now")},
	},
	{
		Log:  klogLine(`loading OpenAPI spec for "v1beta1.a.io" failed with: down, for now`),
		Want: klog.APIUnavailable{Action: klog.APIOpenAPIFailed, Group: text("a.io"), Version: text("v1beta1"), Error: text("down, for now")},
	},
	{
		Log:  klogLine(`Error updating APIService "v1beta1.a.io" with err: down, for now`),
		Want: klog.APIUnavailable{Action: klog.APIOpenAPIFailed, Group: text("a.io"), Version: text("v1beta1"), Error: text("down, for now")},
	},
	{
		Log:  klogLine("error resolving tools/gauges: not found"),
		Want: klog.APIUnavailable{Action: klog.APIProxyFailed, Namespace: text("tools"), Name: text("gauges"), Error: text("not found")},
	},
	{
		Log:  klogLine("no quota: unable to retrieve the complete list of server APIs: a.io/v1beta1: down, for now, b.io/v1: gone"),
		Want: klog.APIUnavailable{Action: klog.APIDiscoveryFailed, Group: text("a.io"), Version: text("v1beta1"), Error: text("down, for now")},
	},
	{
		Log:  klogLine("couldn't get resource list for a.io/v1beta1: down, for now"),
		Want: klog.APIUnavailable{Action: klog.APIDiscoveryFailed, Group: text("a.io"), Version: text("v1beta1"), Error: text("down, for now")},
	},
	{
		Log:  klogLine(`"Couldn't get resource list" err="down, for now" gv="a.io/v1beta1"`),
		Want: klog.APIUnavailable{Action: klog.APIDiscoveryFailed, Group: text("a.io"), Version: text("v1beta1"), Error: text("down, for now")},
	},
	{
		Log:  klogLine(`"Couldn't get resource list" err="EOF" groupVersion="v1"`),
		Want: klog.APIUnavailable{Action: klog.APIDiscoveryFailed, Version: text("v1"), Error: text("EOF")},
	},
	{
		Log:  klogLine("failed to discover some groups: map[a.io/v1beta1:down, for now b.io/v1:gone]"),
		Want: klog.APIUnavailable{Action: klog.APIDiscoveryFailed, Group: text("a.io"), Version: text("v1beta1"), Error: text("down, for now")},
	},
}

func TestAPIUnavailable(t *testing.T) {
	recordtest.Run(t, apiUnavailableCases,
		klogLine("shop failed with: some content remains"),
		klogLine("vault.example.com failed with: EOF"),
		klogLine("error resolving example.com/a: EOF"),
		klogLine("error resolving the name: EOF"),
	)
}
