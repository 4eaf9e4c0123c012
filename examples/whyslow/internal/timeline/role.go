package timeline

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
)

// names are what containers, units and files are called that hold a program of the
// cluster. The first that fits counts.
var names = []struct {
	name string
	role fact.Role
}{
	{"kube-apiserver", fact.APIServer},
	{"kube-controller-manager", fact.ControllerManager},
	{"kube-scheduler", fact.Scheduler},
	{"kubelet", fact.Kubelet},
	{"k3s-agent", fact.Kubelet},
	{"rke2-agent", fact.Kubelet},
	{"k3s", fact.K3s},
	{"rke2", fact.RKE2},
	{"kine", fact.Kine},
	{"etcd", fact.Etcd},
	{"apiserver", fact.APIServer},
}

// bystanders are parts of the names of programs that are built from the same libraries,
// and log the same lines about troubles of their own.
var bystanders = []string{
	"operator", "monitor", "adapter", "syncer", "check-endpoints", "etcdctl", "backup", "metrics-server", "kube-proxy", "cloud-controller",
	"openshift-apiserver", "oauth-apiserver", "calico", "cilium", "coredns", "csi-",
}

// roleByName returns what a sender is called, and whether that is something else than a
// program of the cluster. A container's name is exact, while people name files as they like.
func roleByName(o kubelog.Origin) (role fact.Role, bystander bool) {
	if o.Container != "" {
		for _, n := range names {
			if o.Container == n.name {
				return n.role, false
			}
		}
		return 0, true
	}
	name := cmp.Or(o.Program, o.Pod, filepath.Base(o.Source))
	if slices.ContainsFunc(bystanders, func(part string) bool { return strings.Contains(name, part) }) {
		return 0, true
	}
	return programNamed(name), false
}

// roleOfUnit returns the role of what systemd or the kernel call name. It has to be the
// program's own, or else etcd-defrag.service would be etcd.
func roleOfUnit(name string) fact.Role {
	name = strings.TrimPrefix(name, "snap.")
	for _, ending := range []string{".daemon", ".etcd", "-server", "-member"} {
		name = strings.TrimSuffix(name, ending)
	}
	for _, n := range names {
		if name == n.name || name == n.name[:min(len(n.name), commandLength)] {
			return n.role
		}
	}
	return 0
}

// commandLength is how much of a program's name the kernel keeps.
const commandLength = 15

// programNamed returns the role of the program that is part of a name.
func programNamed(name string) fact.Role {
	for _, n := range names {
		if strings.Contains(name, n.name[:min(len(n.name), commandLength)]) {
			return n.role
		}
	}
	return 0
}

// learnRole goes by the place in the source that wrote e, which outranks any name.
func (r *run) learnRole(e *kubelog.Event) {
	switch e.Format {
	case kubelog.FormatPlain, k3slog.FormatDmesg:
	case klog.FormatText, klog.FormatJSON:
		r.learnFromFile(e.Caller.File[bytes.LastIndexByte(e.Caller.File, '/')+1:])
		r.Roles |= r.named &^ (fact.Etcd | fact.Kine)
	case etcdlog.FormatZap, etcdlog.FormatZapConsole, etcdlog.FormatCapnslog:
		if r.Roles&fact.Etcd == 0 && isEtcdServers(e) {
			r.Roles |= fact.Etcd
		}
	case k3slog.FormatLogrus:
		r.Roles |= r.named & (fact.K3s | fact.RKE2 | fact.Kine | fact.Kubelet)
	}
}

func (r *run) learnFromFile(file []byte) {
	switch string(file) {
	case "storage_rbac.go", "storage_scheduling.go", "alloc.go", "available_controller.go", "remote_available_controller.go",
		"handler_proxy.go", "autoregister_controller.go":
		r.Roles |= fact.APIServer
	case "cacher.go", "genericapiserver.go", "apf_controller.go", "compact.go", "dispatcher.go", "writers.go", "status.go", "finisher.go":
		r.suggestRole(fact.APIServer)
	case "controllermanager.go", "garbagecollector.go", "resource_quota_controller.go", "node_lifecycle_controller.go", "replica_set.go":
		r.suggestRole(fact.ControllerManager)
	case "schedule_one.go":
		r.suggestRole(fact.Scheduler)
	case "kubelet.go", "kubelet_node_status.go", "pod_workers.go", "kuberuntime_manager.go":
		r.Roles |= fact.Kubelet
	}
}

// suggestRole notes a line that other programs from the same libraries write too.
func (r *run) suggestRole(role fact.Role) {
	if !r.bystander && r.named&(fact.Controllers|fact.Kubelet) == 0 {
		r.Roles |= role
	}
}

// isEtcdServers reports whether e is from a package that only etcd's server has.
func isEtcdServers(e *kubelog.Event) bool {
	if e.Format == etcdlog.FormatCapnslog {
		return startsWith(e.Logger, "etcdserver", "etcdmain", "mvcc", "rafthttp", "embed", "wal")
	}
	return startsWith(e.Caller.File, "etcdserver/", "etcdmain/", "mvcc/", "rafthttp/", "embed/", "wal/", "v3rpc/")
}
