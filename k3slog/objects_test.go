package k3slog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
)

func TestObjects(t *testing.T) {
	var objects k3slog.Objects
	for _, c := range []struct{ log, want string }{
		{
			recordtest.Zap("apply request took too long", `"took":"1s","prefix":"read-only range ","request":"key:\"/registry/minions/a\" "`),
			"nodes a",
		},
		{
			recordtest.Zap("trace[1] range", `"detail":"{range_begin:/registry/pods/shop/; range_end:/registry/pods/shop0; }","duration":"1s","start":"2025-03-07T09:15:01Z","steps":[]`),
			"pods shop/",
		},
		{recordtest.Zap("trace[1] put", `"detail":"{key:/registry/a.io/ws/w; }","duration":"1s","start":"2025-03-07T09:15:01Z","steps":[]`), "ws.a.io w"},
		{
			"I0307 09:15:02.120000 1 trace.go:1] Trace[1]: \"Update\" url:/apis/apps/v1/namespaces/shop/deployments/web/status,verb:PUT (07-Mar-2025 09:15:01.120) (total time: 1000ms):\nTrace[1]: [\"GuaranteedUpdate etcd3\" key:/deployments/shop/web,type:*apps.Deployment 900ms (09:15:01.130)]\nTrace[1]: [1s] [1s] END",
			"deployments.apps shop/web/status",
		},
		{
			"I0307 09:15:02.120000 1 trace.go:1] Trace[1]: \"List(recursive=true) etcd3\" key:/pods/shop,limit:5 (07-Mar-2025 09:15:01.120) (total time: 1000ms):\nTrace[1]: [1s] [1s] END",
			"pods shop/",
		},
		{
			recordtest.Klog(`"Error updating pod" err="Patch \"https://a/api/v1/namespaces/shop/pods/a/status\": EOF" pod="shop/a" node="n"`),
			"pods shop/a/status, nodes n",
		},
		{
			`I0307 09:15:02.120000 1 a.go:1] "Scaling" replicaSet="shop/web-1" PVC="shop/data" pods=["shop/a","shop/b"] nodes=[n m]`,
			"replicasets.apps shop/web-1, persistentvolumeclaims shop/data, pods shop/a, pods shop/b, nodes n, nodes m",
		},
		{`{"ts":1741338902000.4,"msg":"SyncLoop","v":0,"pods":[{"name":"a","namespace":"shop"}],"node":{"name":"n"}}`, "pods shop/a, nodes n"},
		{`I0307 09:15:02.120000 1 a.go:1] "Event occurred" object="shop/web" kind="Deployment"`, "deployments.apps shop/web"},
		{`I0307 09:15:02.120000 1 a.go:1] Liveness probe for "a_shop(1b2c):web" failed (failure): EOF`, "pods shop/a (1b2c)"},
		{recordtest.Klog("error resolving tools/gauges: EOF"), "services tools/gauges"},
		{recordtest.Klog("failed to renew lease kube-system/l: EOF"), "kube-system/l"},
		{logrusLine("error syncing 'shop/web': EOF, requeuing", ""), "shop/web"},
		{recordtest.Klog("v1.a.io failed with: EOF"), ""},
		{`I0307 09:15:02.120000 1 a.go:1] "Counted" pods=3 node="" service="shop/web:http" pod=null object="a" kind="Gadget"`, ""},
		{
			`{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":"a","stage":"ResponseComplete","requestURI":"/apis/apps/v1/namespaces/shop/deployments",` +
				`"verb":"create","user":{"username":"ann"},"objectRef":{"resource":"deployments","namespace":"shop","name":"web","apiGroup":"apps"},"responseStatus":{"code":201},` +
				`"requestReceivedTimestamp":"2025-03-07T09:15:01.000000Z","stageTimestamp":"2025-03-07T09:15:02.000000Z"}`,
			"deployments.apps shop/web",
		},
		{recordtest.Zap("elected", `"node":"a"`), ""},
		{recordtest.Klog(`"Finished syncing" kind="ReplicaSet" key="shop/web"`), "replicasets.apps shop/web"},
		{recordtest.Klog(`"Probed" pod="shop/a" podUID="1b2c"`), "pods shop/a (1b2c)"},
		{recordtest.Klog(`"Cleaned up" podUID="1b2c"`), "pods (1b2c)"},
		{recordtest.Klog(`Error syncing pod 1b2c ("a_shop(1b2c)"), skipping: EOF`), "pods shop/a (1b2c)"},
		{logrusLine("RunPodSandbox for &PodSandboxMetadata{Name:a,Uid:1b2c,Namespace:shop,Attempt:0,}", ""), "pods shop/a (1b2c)"},
		{recordtest.Klog(`pod shop/a is bound successfully on node "n", 3 nodes evaluated`), "pods shop/a, nodes n"},
		{recordtest.Klog(`"Processing item" item="[apps/v1/ReplicaSet, namespace: shop, name: web, uid: 3d4e]"`), "replicasets.apps shop/web (3d4e)"},
		{recordtest.Klog(`"Processing item" item={"name":"web","namespace":"shop","apiVersion":"apps/v1","kind":"ReplicaSet","uid":"3d4e"}`), "replicasets.apps shop/web (3d4e)"},
		{recordtest.Klog(`"Processing object" object="shop/web" objectUID=3d4e kind="ReplicaSet"`), "replicasets.apps shop/web (3d4e)"},
		{recordtest.Klog(`Event(v1.ObjectReference{Kind:"Pod", Namespace:"shop", Name:"a", UID:"1b2c"}): type: 'Normal' reason: 'Pulled' Done`), "pods shop/a (1b2c)"},
		{recordtest.Klog(`"Unable to write event" event="&Event{InvolvedObject:ObjectReference{Kind:Node,Namespace:,Name:n,UID:n,APIVersion:,},Reason:Starting}"`), "nodes n (n)"},
	} {
		e := recordtest.Event(t, c.log)
		var got []string
		for _, object := range objects.Of(e) {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%s (%s)", object, object.UID), " ()"))
		}
		require.Equal(t, c.want, strings.Join(got, ", "), c.log)
		require.Zero(t, recordtest.Allocations(e, func(e *kubelog.Event) { objects.Of(e) }), c.log)
	}
}

func TestObjectsAreBounded(t *testing.T) {
	var names []string
	for i := range 300 {
		names = append(names, fmt.Sprint("node-", i))
	}
	require.Len(t, new(k3slog.Objects).Of(recordtest.Event(t, recordtest.Klog(fmt.Sprintf(`"Found" nodes=%v`, names)))), 256)
}

func ExampleObjects() {
	const log = `{"level":"warn","ts":"2025-03-07T09:15:02Z","msg":"apply request took too long","took":"2s","request":"put:<key:\"/registry/pods/shop/web-0\" >"}
I0307 09:15:03.000000       1 schedule_one.go:314] "Successfully bound pod to node" pod="shop/web-0" node="node-a"
`
	var objects k3slog.Objects
	for r := k3slog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		for _, o := range objects.Of(r.Event()) {
			fmt.Println("line", r.Event().Line, "is about", o)
		}
	}
	// Output:
	// line 1 is about pods shop/web-0
	// line 2 is about pods shop/web-0
	// line 2 is about nodes node-a
}
