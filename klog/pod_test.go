package klog_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

var (
	web        = klog.Pod{Namespace: text("shop"), Name: text("web-0")}
	webWithUID = klog.Pod{Namespace: text("shop"), Name: text("web-0"), UID: text("1b2c")}
	db         = klog.Pod{Namespace: text("shop"), Name: text("db-0")}
)

const webFields = ` pod="shop/web-0" podUID="1b2c"`

func klogJSON(members string) string {
	return `{"ts":1741338902000.4,"caller":"a.go:1",` + members + `}`
}

func TestPodString(t *testing.T) {
	assert.Equal(t, "shop/web-0", webWithUID.String())
	assert.Equal(t, "web-0", klog.Pod{Name: text("web-0"), UID: text("1b2c")}.String())
	assert.Equal(t, "1b2c", klog.Pod{UID: text("1b2c")}.String())
}

func TestPodSyncError(t *testing.T) {
	const (
		pull     = `failed to "StartContainer" for "web" with ErrImagePull: "failed to pull \"web:1\": web:1: not found"`
		backOff  = `failed to "StartContainer" for "proxy" with CrashLoopBackOff: "back-off 10s, or so"`
		noVolume = "unmounted volumes=[a], unattached volumes=[]: timed out"
	)
	sync := func(err string) string {
		return klogLine(`"Error syncing pod, skipping" err=` + strconv.Quote(err) + webFields)
	}
	pullFailed := klog.PodSyncError{
		Pod: webWithUID, Step: "StartContainer", Container: text("web"), Reason: "ErrImagePull",
		Cause: text("web:1: not found"), Error: text(`failed to pull "web:1": web:1: not found`),
	}
	both := pullFailed
	both.Others = []klog.StepFailure{{Step: "StartContainer", Container: text("proxy"), Reason: "CrashLoopBackOff", Cause: text("back-off 10s, or so"), Error: text("back-off 10s, or so")}}
	recordtest.Run(t, []recordtest.Case[klog.PodSyncError]{
		{Log: sync(pull), Want: pullFailed},
		{Log: klogLine(`Error syncing pod 1b2c ("web-0_shop(1b2c)"), skipping: ` + pull), Want: pullFailed},
		{Log: klogJSON(`"msg":"Error syncing pod, skipping","pod":{"name":"web-0","namespace":"shop"},"podUID":"1b2c","err":` + strconv.Quote(pull)), Want: pullFailed},
		{Log: sync("[" + pull + ", " + backOff + "]"), Want: both},
		{
			Log:  sync(`failed to "CreatePodSandbox" for "web-0_shop(1b2c)" with CreatePodSandboxError: "no IP left in 10.0.0.0/24"`),
			Want: klog.PodSyncError{Pod: webWithUID, Step: "CreatePodSandbox", Reason: "CreatePodSandboxError", Cause: text("no IP left in 10.0.0.0/24"), Error: text("no IP left in 10.0.0.0/24")},
		},
		{
			Log:  sync(`failed to "StartContainer" for "web" with exit status 1`),
			Want: klog.PodSyncError{Pod: webWithUID, Step: "StartContainer", Container: text("web"), Cause: text("exit status 1"), Error: text("exit status 1")},
		},
		{Log: sync(noVolume), Want: klog.PodSyncError{Pod: webWithUID, Reason: klog.ReasonFailedMount, Cause: text(noVolume), Error: text(noVolume)}},
		{
			Log:  sync("network is not ready: NetworkReady=false"),
			Want: klog.PodSyncError{Pod: webWithUID, Reason: klog.ReasonNetworkNotReady, Cause: text("NetworkReady=false"), Error: text("network is not ready: NetworkReady=false")},
		},
		{Log: klogLine(`"Error syncing pod, skipping" err="EOF"`), Want: klog.PodSyncError{Cause: text("EOF"), Error: text("EOF")}, Bad: "pod"},
	}, klogLine("Error syncing pods of a node"))
}

func TestPodStartup(t *testing.T) {
	const (
		start   = `"Observed pod startup duration" pod="shop/web-0" podStartSLOduration=1.5 `
		created = `="2025-03-07 09:15:00 +0000 UTC" observedRunningTime="2025-03-07 09:15:02.5 +0000 UTC m=+9.1" `
		never   = `"0001-01-01 00:00:00 +0000 UTC"`
	)
	plain := klog.PodStartup{Pod: web, Took: 2500 * ms, Created: recordtest.Time("2025-03-07T09:15:00Z"), Running: recordtest.Time("2025-03-07T09:15:02.5Z")}
	pulled, measured := plain, plain
	pulled.PullStart, pulled.PullEnd = recordtest.Time("2025-03-07T09:15:01Z"), recordtest.Time("2025-03-07T09:15:02Z")
	measured.Pulling = time.Second
	recordtest.Run(t, []recordtest.Case[klog.PodStartup]{
		{Log: klogLine(start + "podCreationTimestamp" + created + `firstStartedPulling="2025-03-07 09:15:01 +0000 UTC m=+7.6" lastFinishedPulling="2025-03-07 09:15:02 +0000 UTC"`), Want: pulled},
		{Log: klogLine(start + "podCreationTimestamp" + created + `firstStartedPulling=` + never + ` lastFinishedPulling=` + never), Want: plain},
		{Log: klogLine(start + "pod.CreationTimestamp" + created + `firstStartedPulling="2025-03-07 09:15:01 +0000 UTC" lastFinishedPulling=` + never), Want: plain},
		{Log: klogLine(start + "podCreationTimestamp" + created + `totalImagesPullingTime="1s"`), Want: measured},
		{Log: klogJSON(`"msg":"Observed pod startup duration","v":0,"pod":{"name":"web-0","namespace":"shop"},"podCreationTimestamp":1741338900000,"observedRunningTime":1741338902500,"firstStartedPulling":-6795364578871.345,"lastFinishedPulling":-6795364578871.345`), Want: plain},
		{Log: klogLine(start + `podCreationTimestamp="soon"`), Want: klog.PodStartup{Pod: web}, Bad: "podCreationTimestamp"},
	})
}

func TestPodActivity(t *testing.T) {
	type activity = klog.PodActivity
	died := activity{Action: klog.PodContainerDied, Pod: webWithUID, ContainerID: text("9f3e")}
	two := activity{Action: klog.PodAdded, Pod: web, Others: []klog.Pod{db}}
	recordtest.Run(t, []recordtest.Case[activity]{
		{Log: klogLine(`"SyncLoop ADD" source="api" pods=["shop/web-0","shop/db-0"]`), Want: two},
		{Log: klogLine(`"SyncLoop ADD" source="api" pods=[shop/web-0 shop/db-0]`), Want: two},
		{Log: klogJSON(`"msg":"SyncLoop ADD","v":2,"pods":[{"name":"web-0","namespace":"shop"},{"name":"db-0","namespace":"shop"}]`), Want: two},
		{
			Log:  klogLine(`SyncLoop (DELETE, "api"): "web-0_shop(1b2c), db-0_shop(3d4e)"`),
			Want: activity{Action: klog.PodDeleting, Pod: webWithUID, Others: []klog.Pod{{Namespace: text("shop"), Name: text("db-0"), UID: text("3d4e")}}},
		},
		{Log: klogLine(`"SyncLoop REMOVE" source="api" pods=["shop/web-0"]`), Want: activity{Action: klog.PodRemoved, Pod: web}},
		{Log: klogLine(`"Topology Admit Handler" podUID="1b2c" podNamespace="shop" podName="web-0"`), Want: activity{Action: klog.PodAdmitting, Pod: webWithUID}},
		{
			Log:  klogLine(`"operationExecutor.VerifyControllerAttachedVolume started for volume \"v\" (UniqueName: \"u\") pod \"web-0\" (UID: \"1b2c\") " pod="shop/web-0"`),
			Want: activity{Action: klog.PodMounting, Pod: webWithUID},
		},
		{Log: klogLine(`"SyncLoop (PLEG): event for pod" pod="shop/web-0" event={"ID":"1b2c","Type":"ContainerDied","Data":"9f3e"}`), Want: died},
		{Log: klogLine(`"SyncLoop (PLEG): event for pod" pod="shop/web-0" event=&{ID:1b2c Type:ContainerDied Data:9f3e}`), Want: died},
		{
			Log:  klogLine(`SyncLoop (PLEG): "web-0_shop(1b2c)", event: &pleg.PodLifecycleEvent{ID:"1b2c", Type:"ContainerStarted", Data:"9f3e"}`),
			Want: activity{Action: klog.PodContainerStarted, Pod: webWithUID, ContainerID: text("9f3e")},
		},
		{
			Log:  klogLine(`"Generic (PLEG): container finished" podID="1b2c" containerID="9f3e" exitCode=137`),
			Want: activity{Action: klog.PodContainerExited, Pod: klog.Pod{UID: text("1b2c")}, ContainerID: text("9f3e"), ExitCode: 137},
		},
		{
			Log:  klogLine(`"Killing container with a grace period"` + webFields + ` containerName="web" containerID="containerd://9f3e" gracePeriod=30`),
			Want: activity{Action: klog.PodContainerStopping, Pod: webWithUID, Container: text("web"), ContainerID: text("9f3e"), GracePeriod: 30 * time.Second},
		},
		{Log: klogLine(`Killing container "docker://9f3e" with a 2 second grace period`), Want: activity{Action: klog.PodContainerStopping, ContainerID: text("9f3e"), GracePeriod: 2 * time.Second}},
	},
		klogLine(`"SyncLoop ADD" source="file" pods=[]`), klogLine(`"Topology Admit Handler"`),
		klogLine(`"Killing container with a grace period override"`+webFields),
		klogLine(`"SyncLoop (PLEG): event for pod" pod="shop/web-0" event={"ID":"1b2c","Type":"PodSync","Data":null}`),
	)
}

func TestPodRejection(t *testing.T) {
	recordtest.Run(t, []recordtest.Case[klog.PodRejection]{
		{Log: klogLine(`"Pod admission denied"` + webFields + ` reason="Evicted" message="It had: [DiskPressure]. "`), Want: klog.PodRejection{Pod: webWithUID, Reason: "Evicted", Error: text("It had: [DiskPressure].")}},
		{Log: klogLine(`"Failed to admit pod to node" pod="shop/web-0" nodeCondition=[DiskPressure]`), Want: klog.PodRejection{Pod: web, Error: text("[DiskPressure]")}},
		{Log: klogLine(`"Predicate failed on Pod" pod="shop/web-0" err="no port"`), Want: klog.PodRejection{Pod: web, Error: text("no port")}},
		{Log: klogLine(`Failed to admit pod web-0_shop(1b2c) - node has conditions: [DiskPressure]`), Want: klog.PodRejection{Pod: webWithUID, Error: text("node has conditions: [DiskPressure]")}},
		{Log: klogLine(`Predicate failed on Pod: web-0_shop(1b2c), for reason: no port`), Want: klog.PodRejection{Pod: webWithUID, Error: text("no port")}},
	})
}

func TestVolumeFailure(t *testing.T) {
	const (
		operation = `Operation for "{volumeName:u podName:1b2c nodeName:}" failed. No retries permitted until 2025-03-07 09:15:03 +0000 UTC (durationBeforeRetry 1s). Error: `
		volume    = ` for volume "data" (UniqueName: "u") `
		setUp     = "MountVolume.SetUp failed" + volume + `pod "web-0" (UID: "1b2c") : secret "a" not found`
		waited    = "unmounted volumes=[a b], unattached volumes=[]: timed out"
	)
	named := klog.Pod{Name: text("web-0"), UID: text("1b2c")}
	mount := klog.VolumeFailure{Action: klog.VolumeMount, Operation: "MountVolume.SetUp", Volume: text("data"), Pod: named, Error: text(`secret "a" not found`)}
	recordtest.Run(t, []recordtest.Case[klog.VolumeFailure]{
		{Log: klogLine(operation + setUp), Want: mount},
		{Log: klogLine(operation + strconv.Quote(setUp)), Want: mount},
		{
			Log:  klogLine(operation + "AttachVolume.Attach failed" + volume + `from node "a" : busy`),
			Want: klog.VolumeFailure{Action: klog.VolumeAttach, Operation: "AttachVolume.Attach", Volume: text("data"), Node: text("a"), Error: text("busy")},
		},
		{
			Log:  klogLine(operation + "UnmountVolume.TearDown failed" + volume + `pod "1b2c" (UID: "1b2c") : busy`),
			Want: klog.VolumeFailure{Action: klog.VolumeUnmount, Operation: "UnmountVolume.TearDown", Volume: text("data"), Pod: klog.Pod{UID: text("1b2c")}, Error: text("busy")},
		},
		{
			Log:  klogLine(operation + "Volume not attached according to node status" + volume + `pod "web-0" (UID: "1b2c")`),
			Want: klog.VolumeFailure{Action: klog.VolumeMount, Volume: text("data"), Pod: named, Error: text("Volume not attached according to node status")},
		},
		{
			Log:  klogLine(`"Unable to attach or mount volumes for pod; skipping pod" err="` + waited + `" pod="shop/web-0"`),
			Want: klog.VolumeFailure{Action: klog.VolumeGaveUp, Volume: text("a b"), Pod: web, Error: text(waited)},
		},
		{
			Log:  klogLine(`Unable to attach or mount volumes for pod "web-0_shop(1b2c)": ` + waited + "; skipping pod"),
			Want: klog.VolumeFailure{Action: klog.VolumeGaveUp, Volume: text("a b"), Pod: webWithUID, Error: text(waited)},
		},
	}, klogLine(operation+"RegisterPlugin error -- no socket"))
}

func TestHookFailure(t *testing.T) {
	recordtest.Run(t, []recordtest.Case[klog.HookFailure]{
		{Log: klogLine(`"PreStop hook failed" err="exit 1\n"` + webFields + ` containerName="web"`), Want: klog.HookFailure{Hook: klog.HookPreStop, Pod: webWithUID, Container: text("web"), Error: text("exit 1")}},
		{Log: klogLine(`"Failed to execute PostStartHook" err="exit 1"` + webFields + ` containerName="web"`), Want: klog.HookFailure{Hook: klog.HookPostStart, Pod: webWithUID, Container: text("web"), Error: text("exit 1")}},
		{Log: klogLine(`preStop hook for container "web" failed: exit 1`), Want: klog.HookFailure{Hook: klog.HookPreStop, Container: text("web"), Error: text("exit 1")}},
	})
}

func TestRestartForAProbe(t *testing.T) {
	const message = "Container web failed liveness probe, will be restarted"
	want := klog.ProbeFailure{Action: klog.ProbeRestart, Probe: klog.ProbeLiveness, Namespace: web.Namespace, Name: web.Name, UID: text("1b2c"), Container: text("web")}
	recordtest.Run(t, []recordtest.Case[klog.ProbeFailure]{
		{Log: klogLine(`"Message for Container of pod" containerName="web"` + webFields + ` containerMessage="` + message + `"`), Want: want},
		{Log: klogLine(`Container "web" ({"docker" "9f3e"}) of pod web-0_shop(1b2c): ` + message), Want: want},
	}, klogLine(`"Message for Container of pod"`+webFields+` containerMessage="Container web definition changed, will be restarted"`))
}

func TestEvictionForATaint(t *testing.T) {
	want := klog.Eviction{Action: klog.EvictionTaint, Namespace: web.Namespace, Name: web.Name}
	recordtest.Run(t, []recordtest.Case[klog.Eviction]{
		{Log: klogLine(`"Deleting pod" controller="taint-eviction-controller" pod="shop/web-0"`), Want: want},
		{Log: klogLine(`"NoExecuteTaintManager is deleting pod" pod="shop/web-0"`), Want: want},
		{Log: klogLine(`NoExecuteTaintManager is deleting Pod: shop/web-0`), Want: want},
	}, klogLine(`"Deleting pod" controller="web" pod="shop/web-0"`))
}

func TestScheduling(t *testing.T) {
	bound := klog.Scheduling{Action: klog.SchedulingBound, Pod: web, Node: text("a")}
	noFit := klog.Scheduling{Action: klog.SchedulingNoFit, Pod: web, Error: text("0/3 nodes: no cpu")}
	failed := klog.Scheduling{Action: klog.SchedulingFailed, Pod: web, Error: text("EOF")}
	recordtest.Run(t, []recordtest.Case[klog.Scheduling]{
		{Log: klogLine(`"Successfully bound pod to node" pod="shop/web-0" node="a"`), Want: bound},
		{Log: klogLine(`pod shop/web-0 is bound successfully on node "a", 3 nodes evaluated`), Want: bound},
		{Log: klogLine(`"Unable to schedule pod; no fit; waiting" pod="shop/web-0" err="0/3 nodes: no cpu"`), Want: noFit},
		{Log: klogLine(`Unable to schedule shop/web-0: no fit: 0/3 nodes: no cpu; waiting`), Want: noFit},
		{Log: klogLine(`"Status after running PostFilter plugins for pod" pod="shop/web-0" status="0/3 nodes: no cpu"`), Want: noFit},
		{Log: klogLine(`"Unable to schedule pod; no nodes are registered; waiting" pod="shop/web-0"`), Want: klog.Scheduling{Action: klog.SchedulingNoFit, Pod: web, Error: text("no nodes are registered")}},
		{Log: klogLine(`"Error scheduling pod; retrying" err="EOF" pod="shop/web-0"`), Want: failed},
		{Log: klogLine(`Error scheduling shop/web-0: EOF; retrying`), Want: failed},
		{
			Log:  klogLine(`"Preemptor Pod preempted victim Pod" preemptor="shop/db-0" victim="shop/web-0" node="a"`),
			Want: klog.Scheduling{Action: klog.SchedulingPreempted, Pod: web, Node: text("a"), PreemptorNamespace: db.Namespace, PreemptorName: db.Name},
		},
	}, klogLine("pod shop/web-0 is gone"), klogLine("Error scheduling a backup: EOF"))
}

func TestPodCreationFailure(t *testing.T) {
	const quota = `pods "web-x2x7k" is forbidden: exceeded quota: compute`
	by := func(kind string) klog.PodCreationFailure {
		return klog.PodCreationFailure{Kind: kind, Namespace: text("shop"), Name: text("web"), Error: text(quota)}
	}
	recordtest.Run(t, []recordtest.Case[klog.PodCreationFailure]{
		{Log: klogLine(`sync "shop/web" failed with ` + quota), Want: by("ReplicaSet")},
		{Log: klogLine(`"Unhandled Error" err=` + strconv.Quote(`sync "shop/web" failed with `+quota)), Want: by("ReplicaSet")},
		{Log: klogLine(`shop/web failed with : ` + quota), Want: by("DaemonSet")},
		{Log: klogLine(`error syncing StatefulSet shop/web, requeuing: ` + quota), Want: by("StatefulSet")},
		{Log: klogLine(`"Error syncing StatefulSet, requeuing" err=` + strconv.Quote(quota) + ` key="shop/web"`), Want: by("StatefulSet")},
		{Log: klogLine(`syncing job: ` + quota), Want: klog.PodCreationFailure{Kind: "Job", Name: text("web"), Error: text(quota)}},
	},
		klogLine(`sync "shop/web" failed with Operation cannot be fulfilled on replicasets.apps "web"`),
		klogLine(`error syncing StatefulSet shop/web, requeuing: pods "web-0" already exists`),
		klogLine(`shop/web failed with : admission webhook "a" denied the request`),
	)
}

func TestObjectEvent(t *testing.T) {
	want := klog.ObjectEvent{Kind: "Pod", Namespace: web.Namespace, Name: web.Name, FieldPath: text("spec.containers{web}"), Type: "Warning", Reason: "Unhealthy", Message: text("It's down")}
	withUID := want
	withUID.UID = text("1b2c")
	const fields = `"Event occurred" object="shop/web-0" fieldPath="spec.containers{web}" kind="Pod" apiVersion="v1" type="Warning" reason="Unhealthy" `
	recordtest.Run(t, []recordtest.Case[klog.ObjectEvent]{
		{Log: klogLine(fields + `message="It's down"`), Want: want},
		{Log: klogLine(fields + `action="Probing" note="It's down"`), Want: want},
		{
			Log:  klogLine(`Event(v1.ObjectReference{Kind:"Pod", Namespace:"shop", Name:"web-0", UID:"1b2c", APIVersion:"v1", ResourceVersion:"7", FieldPath:"spec.containers{web}"}): type: 'Warning' reason: 'Unhealthy' It's down`),
			Want: withUID,
		},
	})
}

func TestNodeStatus(t *testing.T) {
	var cases []recordtest.Case[klog.NodeStatus]
	add := func(action klog.NodeAction, node, err string, messages ...string) {
		for _, message := range messages {
			cases = append(cases, recordtest.Case[klog.NodeStatus]{Log: klogLine(message), Want: klog.NodeStatus{Action: action, Node: text(node), Error: text(err)}})
		}
	}
	add(klog.NodeRegistering, "a", "", `"Attempting to register node" node="a"`, "Attempting to register node a")
	add(klog.NodeRegistered, "a", "", `"Successfully registered node" node="a"`, "Successfully registered node a", `"Node was previously registered" node="a"`, "Node a was previously registered")
	add(klog.NodeRegisterFailed, "a", "EOF", `"Unable to register node with API server" err="EOF" node="a"`, `Unable to register node "a" with API server: EOF`)
	add(klog.NodeLeaseFailed, "", "EOF", `"Failed to update lease" err="EOF"`, "failed to ensure node lease exists, will retry in 7s, error: EOF", "failed to update lease, error: EOF")
	add(klog.NodeUpdateFailed, "", "EOF", `"Error updating node status, will retry" err="EOF"`, "Unable to update node status: EOF")
	add(klog.NodeNotReady, "a", "it is down", `"Node became not ready" node="a" condition={"type":"Ready","message":"it is down"}`, `"Node became not ready" node="a" condition={Type:Ready Status:False Message:it is down}`)
	add(klog.NodeNotReady, "", "it is down", "Node became not ready: {Type:Ready Status:False Message:it is down}")
	add(klog.NodeNotReady, "a", "", `"Node is NotReady. Adding it to the Taint queue" node="a"`, "Node a is NotReady as of 09:15. Adding it to the Taint queue.")
	add(klog.NodeReady, "a", "", `"Node is healthy again, removed all taints" node="a"`, "Node a is healthy again, removing all taints")
	add(klog.NodeUnresponsive, "a", "", `"Node hasn't been updated" node="a"`, "node a hasn't been updated for 40s. Last Ready is: x")
	add(klog.NodeNetworkNotReady, "", "NetworkReady=false", `"Container runtime network not ready" networkReady="NetworkReady=false"`, "Container runtime network not ready: NetworkReady=false")
	add(klog.NodeRuntimeDown, "", "container runtime is down", `"Skipping pod synchronization" err="container runtime is down"`, "skipping pod synchronization - container runtime is down")
	recordtest.Run(t, cases,
		klogLine(`"Skipping pod synchronization" err="container runtime status check may not have completed yet"`),
		klogLine(`"Failed to update lease" lock="kube-system/a" err="EOF"`), klogLine("Node a has a label"),
	)
}

func TestAFailedRequestOfANodeIsARequestFailureToRecords(t *testing.T) {
	e := recordtest.Event(t, klogLine(`"Unable to register node with API server" err="Unauthorized" node="a"`))
	record, _ := new(klog.Records).Parse(e)
	assert.IsType(t, new(klog.RequestFailure), record)
	assert.NoError(t, new(klog.NodeStatus).Parse(e))
}
