package klog_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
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
		if req.Parse(r.Event()) != kubelog.ErrFormat && req.Took > time.Second && string(req.Verb) != "WATCH" {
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
		if failure.Parse(r.Event()) != kubelog.ErrFormat {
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
		if step.Parse(r.Event()) != kubelog.ErrFormat {
			fmt.Printf("%s %s: %s\n", step.Lock, step.Action, step.Error)
		}
	}
	// Output:
	// kube-system/kube-scheduler read_failed: etcdserver: request timed out
	// kube-system/kube-scheduler renew_failed: context deadline exceeded
}

// What timed out? The lines are from 1.28 and 1.31.
func ExampleTimeout() {
	const log = `E0307 09:15:45.205995       1 wrap.go:54] timeout or abort while handling: method=GET URI="/api/v1/pods?limit=500" audit-ID="a1"
E0307 09:15:46.205995       1 wrap.go:53] "Timeout or abort while handling" logger="UnhandledError" method="PUT" URI="/api/v1/nodes/node-a/status" auditID="a2"
`
	var timeout klog.Timeout
	for r := klog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if timeout.Parse(r.Event()) != kubelog.ErrFormat && timeout.Action == klog.TimeoutAborted {
			fmt.Println(timeout.AuditID, timeout.Verb, timeout.Object.Resource)
		}
	}
	// Output:
	// a1 GET pods
	// a2 PUT nodes
}

// Does a controller hold itself back?
func ExampleThrottle() {
	const log = `I0307 09:15:48.619728       1 request.go:697] Waited for 1.4s due to client-side throttling, not priority and fairness, request: GET:https://192.0.2.1:6443/apis/batch/v1/namespaces/shop/jobs
`
	var wait klog.Throttle
	for r := klog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if wait.Parse(r.Event()) != kubelog.ErrFormat {
			fmt.Println(wait.Took, wait.Object.Group, wait.Object.Resource, wait.Object.Namespace)
		}
	}
	// Output: 1.4s batch jobs shop
}

// Which caches are stale?
func ExampleWatchFailure() {
	const log = `E0307 09:15:52.171372       1 reflector.go:147] informers/factory.go:150: Failed to watch *v1.Pod: connection refused
E0307 09:15:53.171372       1 reflector.go:200] "Failed to watch" err="connection refused" reflector="informers/factory.go:160" type="*v1.Node"
`
	var failure klog.WatchFailure
	for r := klog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if failure.Parse(r.Event()) != kubelog.ErrFormat {
			fmt.Printf("%s: %s\n", failure.Type, failure.Error)
		}
	}
	// Output:
	// *v1.Pod: connection refused
	// *v1.Node: connection refused
}

// Whose requests were slow, and where did the time go?
func ExampleAudit() {
	const log = `{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":"a7","stage":"ResponseComplete",` +
		`"requestURI":"/api/v1/namespaces/shop/pods","verb":"list","user":{"username":"ann"},` +
		`"objectRef":{"resource":"pods","namespace":"shop"},"responseStatus":{"metadata":{},"code":200},` +
		`"requestReceivedTimestamp":"2025-03-07T09:15:02.120000Z","stageTimestamp":"2025-03-07T09:15:03.320000Z",` +
		`"annotations":{"apiserver.latency.k8s.io/etcd":"1.1s","authorization.k8s.io/decision":"allow"}}`
	var a klog.Audit
	for r := klog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		e := r.Event()
		if a.Parse(e) != kubelog.ErrFormat && a.Done() && !a.LongRunning {
			fmt.Println(e.Message)
			fmt.Println(a.User, a.Object.Resource, a.Took, a.LatencyOf("etcd"), e.Fields.Get("authorization.k8s.io/decision"))
		}
	}
	// Output:
	// list /api/v1/namespaces/shop/pods by ann: 200
	// ann pods 1.2s 1.1s allow
}
