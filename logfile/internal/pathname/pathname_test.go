package pathname

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSender(t *testing.T) {
	expand := strings.NewReplacer("UID", "0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0", "SHA", strings.Repeat("0f", 32), "RANCHER", "cp-1-2025-03-07_09_15_02")
	for name, want := range map[string]string{ // host, program, namespace, pod, container
		"/var/log/pods/kube-system_etcd-cp-1_UID/etcd/0.log":                    ",,kube-system,etcd-cp-1,etcd",
		"/var/log/pods/kube-system_etcd-cp-1_UID/etcd/3.log.20250307-091502.gz": ",,kube-system,etcd-cp-1,etcd",
		"/var/log/containers/etcd-cp-1_kube-system_etcd-metrics-SHA.log":        ",,kube-system,etcd-cp-1,etcd-metrics",

		"/m/namespaces/openshift-etcd/pods/etcd-ip-1.internal/etcd/etcd/logs/previous.log":      "ip-1.internal,,openshift-etcd,etcd-ip-1.internal,etcd",
		"/m/namespaces/openshift-etcd/pods/etcd-quorum-guard-7b-x/guard/guard/logs/current.log": ",,openshift-etcd,etcd-quorum-guard-7b-x,guard",
		"/m/namespaces/shop/pods/etcd-0/etcd/etcd/logs/current.log":                             ",,shop,etcd-0,etcd",
		"/m/audit_logs/kube-apiserver/ip-1.internal-audit-2025-03-07T09-15-02.000.log.gz":       "ip-1.internal,kube-apiserver,,,",
		"/m/host_service_logs/masters/kubelet_service.log":                                      ",kubelet,,,",
		"/m/nodes/cp-1/cp-1_logs_kubelet.gz":                                                    "cp-1,kubelet,,,",

		"/support.zip/10.0.0.1/kubernetes-logs/kube-system/kube-scheduler-exited.log": "10.0.0.1,,kube-system,,kube-scheduler",
		"/support.zip/cp-1/service-logs/etcd.log":                                     "cp-1,etcd,,,",
		"/support.zip/10.0.0.1/kubelet.log":                                           "10.0.0.1,kubelet,,,",

		"/k/kind-control-plane2/pods/kube-system_etcd-a_UID/etcd/0.log": "kind-control-plane2,,kube-system,etcd-a,etcd",
		"/k/kind-worker/kubelet.log":                                    "kind-worker,kubelet,,,",

		"/RANCHER/rke2/podlogs/kube-system-etcd-cp-2-previous":            ",,kube-system,etcd-cp-2,",
		"/RANCHER/k3s/podlogs/cattle-fleet-system-fleet-agent-0":          ",,cattle-fleet-system,fleet-agent-0,",
		"/RANCHER/k8s/podlogs/k8s_coredns_coredns-7_kube-system_UID_0":    "cp-1,,kube-system,coredns-7,coredns",
		"/RANCHER/k8s/containerlogs/etcd":                                 "cp-1,,,,etcd",
		"/RANCHER/journald/rke2-server":                                   "cp-1,rke2-server,,,",
		"/RANCHER/rke2/agent-logs/kubelet-2025-03-07T09-15-02.000.log.gz": "cp-1,kubelet,,,",

		"/home/ann/my_notes_2/etcd/0.log": ",,,,",
		"/tmp/pods/etcd.log":              ",,,,",
		"":                                ",,,,",
	} {
		o := Sender(expand.Replace(name))
		assert.Equal(t, want, strings.Join([]string{o.Host, o.Program, o.Namespace, o.Pod, o.Container}, ","), name)
	}
}

func TestRotated(t *testing.T) {
	const pod = "ns_pod_0f1e2d3c4b5a69788796a5b4c3d2e1f0/c/"
	for _, oldestFirst := range [][]string{
		{"d/k.log.10.gz", "d/k.log.2.gz", "d/k.log.1", "d/k.log.0", "d/k.log"},
		{"syslog.2.zst", "syslog.1", "syslog"},
		{"0.log.2", "0.log.1", "0.log"},
		{"messages-20241231.gz", "messages-20250107", "messages"},
		{"audit-2024-12-31T09-15-02.000.log.gz", "audit-2025-03-07T09-15-02.000.log", "audit.log"},
		{pod + "2.log.20250307-091502.gz", pod + "2.log.20250307-101502.tmp", pod + "2.log", pod + "10.log.20250308-091502", pod + "10.log"},
		{"c/logs/previous.log", "c/logs/current.log"},
		{"a/kubernetes-logs/ns/c-exited.log", "a/kubernetes-logs/ns/c.log"},
		{"k3s/podlogs/ns-pod-previous", "k3s/podlogs/ns-pod"},
	} {
		names := slices.Clone(oldestFirst)
		slices.Reverse(names)
		slices.SortStableFunc(names, func(a, b string) int { return Rotated(a).Compare(Rotated(b)) })
		assert.Equal(t, oldestFirst, names)
		newest := Rotated(names[len(names)-1])
		assert.False(t, newest.Retired(), names)
		assert.True(t, Rotated(names[0]).Retired(), names)
		for _, name := range names {
			assert.Equal(t, newest.Series, Rotated(name).Series, name)
		}
	}
	for _, name := range []string{"logs/1.log", "etcd-cp-1.log", "etcd-10.0.0.1", "10.0.0.2", "etcd-3.5", "k3s-v1.31.2"} {
		assert.Equal(t, name, Rotated(name).Series, "a log of its own")
	}
}
