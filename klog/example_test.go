package klog_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/kubelog/kubelog/klog"
)

// Which clients make slow requests? The lines are from 1.17, 1.28 and JSON logs.
func ExampleHTTPRequest() {
	const log = `I0307 09:15:02.120000       1 httplog.go:90] GET /api/v1/secrets: (4.2s) 200 [backup/v2 192.0.2.9:40112]
I0307 09:15:03.120000       1 httplog.go:132] "HTTP" verb="WATCH" URI="/api/v1/nodes?watch=true" latency="7m3s" userAgent="kubelet" resp=200
{"ts":1741338904120.5,"msg":"HTTP","v":3,"verb":"LIST","URI":"/apis/apps/v1/namespaces/shop/deployments","latency":"1.3s","userAgent":"dashboard","resp":200}
`
	var req klog.HTTPRequest
	for r := klog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if req.Parse(r.Event()) == nil && req.Took > time.Second && string(req.Verb) != "WATCH" {
			fmt.Println(req.UserAgent, req.Verb, req.Object.Resource, req.Took)
		}
	}
	// Output:
	// backup/v2 GET secrets 4.2s
	// dashboard LIST deployments 1.3s
}

// Which webhook is down? The second line repeats the first, and does not count.
func ExampleWebhookFailure() {
	const log = `W0307 09:15:44.068084       1 dispatcher.go:205] Failed calling webhook, failing open check.example.com: failed calling webhook "check.example.com": failed to call webhook: EOF
E0307 09:15:44.068150       1 dispatcher.go:213] "Unhandled Error" err="failed calling webhook \"check.example.com\": failed to call webhook: EOF" logger="UnhandledError"
`
	var failure klog.WebhookFailure
	failures := map[string]int{}
	for r := klog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if failure.Parse(r.Event()) == nil {
			failures[failure.Webhook.String()]++
		}
	}
	fmt.Println(failures)
	// Output: map[check.example.com:1]
}

// Why did the scheduler restart?
func ExampleLeaderElection() {
	const log = `E0307 09:15:50.895550       1 leaderelection.go:332] error retrieving resource lock kube-system/kube-scheduler: etcdserver: request timed out
I0307 09:15:51.033461       1 leaderelection.go:304] "Failed to renew lease" lock="kube-system/kube-scheduler" err="context deadline exceeded"
`
	var step klog.LeaderElection
	for r := klog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if step.Parse(r.Event()) == nil {
			fmt.Printf("%s %s: %s\n", step.Lock, step.Action, step.Error)
		}
	}
	// Output:
	// kube-system/kube-scheduler read_failed: etcdserver: request timed out
	// kube-system/kube-scheduler renew_failed: context deadline exceeded
}
