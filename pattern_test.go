package kubelog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/k3slog"
)

func ExampleEvent_AppendPattern() {
	const log = `E0307 09:15:02.000000 1 leaderelection.go:330] error retrieving resource lock kube-system/scheduler: etcdserver: leader changed
E0307 09:15:03.000000 1 leaderelection.go:330] error retrieving resource lock shop/operator: context deadline exceeded
E0307 09:15:04.000000 1 controller.go:146] "Unhandled Error" err="Error updating APIService \"v1.shop.example\" with err: EOF"
`
	counts := map[string]int{}
	var pattern []byte
	for r := k3slog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		pattern = r.Event().AppendPattern(pattern[:0])
		counts[string(pattern)]++
	}
	fmt.Println(counts["error retrieving resource lock <*>: <*>"])
	fmt.Println(counts["Error updating APIService <*> with err: <*>"])
	// Output:
	// 2
	// 1
}

func TestPatternIsTheSameInEveryFormat(t *testing.T) {
	const klog = "E0307 09:15:02.000000 1 a.go:7] "
	for want, lines := range map[string][]string{
		"unable to sync service: <*>": {
			klog + "unable to sync service: EOF",
			klog + `"Unhandled Error" err="unable to sync service: timeout" logger="UnhandledError"`,
			klog + "\"Unhandled Error\" err=<\n\tunable to sync service: a\n\tb\n >",
			klog + `"" err="unable to sync service: EOF"`,
			`{"ts":1741338902000.1,"caller":"a/a.go:7","msg":"unable to sync service: EOF\n","v":0}`,
			`{"ts":1741338902000.1,"caller":"a/a.go:7","msg":"Unhandled Error","err":"unable to sync service: EOF"}`,
			`{"level":"error","ts":"2025-03-07T09:15:02.000Z","msg":"unable to sync service: EOF","stacktrace":"main.main"}`,
			`time="2025-03-07T09:15:02Z" level=error msg="unable to sync service: EOF"`,
			"unable to sync service: EOF",
		},
		"No zone is known for node": {klog + `"No zone is known for node" node="a"`},
		"No zone is known for <*>":  {klog + "No zone is known for worker"},
		"list /api/v1/namespaces/<*>/pods by <*>: 403": {`{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":"a1",` +
			`"stage":"ResponseComplete","requestURI":"/api/v1/namespaces/shop/pods?limit=5","verb":"list","user":{"username":"ann"},` +
			`"responseStatus":{"code":403},"requestReceivedTimestamp":"2025-03-07T09:15:02.000000Z","stageTimestamp":"2025-03-07T09:15:02.100000Z"}`},
		"Unhandled Error": {klog + `"Unhandled Error"`},
	} {
		for _, line := range lines {
			r := k3slog.NewReader(strings.NewReader(line), nil)
			require.True(t, r.Scan())
			buf := make([]byte, 0, 64)
			assert.Zero(t, testing.AllocsPerRun(1, func() { buf = r.Event().AppendPattern(buf[:0]) }), line)
			assert.Equal(t, want, string(buf), line)
		}
	}
}
