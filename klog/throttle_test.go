package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

const (
	podsURL    = "https://192.0.2.1:6443/api/v1/pods?limit=500"
	clientSide = "client-side throttling, not priority and fairness"
	serverSide = `retries: 1, retry-after: 1s - retry-reason: due to server-side throttling, FlowSchema UID: "u"`
)

func throttled(reason string) klog.Throttle {
	return klog.Throttle{Took: 1400 * ms, Verb: text("GET"), URL: text(podsURL), Object: pods, Reason: text(reason)}
}

var throttleCases = []recordtest.Case[klog.Throttle]{
	{Log: klogLine("Waited for 1.4s due to " + clientSide + ", request: GET:" + podsURL), Want: throttled(clientSide)},
	{Log: klogLine("Waited for 1.4s, " + serverSide + " - request: GET:" + podsURL), Want: throttled(serverSide)},
	{Log: klogLine("Throttling request took 1.4s, request: GET:" + podsURL), Want: throttled("")},
	{Log: klogLine(`"Waited before sending request" delay="1.4s" reason="` + clientSide + `" verb="GET" URL="` + podsURL + `"`), Want: throttled(clientSide)},
	{Log: klogLine(`"Waited before sending request" delay=soon`), Bad: "delay"},
}

func TestThrottle(t *testing.T) {
	recordtest.Run(t, throttleCases, klogLine("Waited for 3s for the cache"))
}
