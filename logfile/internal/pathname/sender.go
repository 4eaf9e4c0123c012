// Package pathname reads what the path of a log says: who wrote it, and which files
// are earlier parts of the same log.
package pathname

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/kubelog/kubelog"
)

// A layout is one tool's way of naming logs. The groups of its pattern are named for
// the fields of an Origin. Its clue is in every path that matches, and spares most
// paths the pattern.
type layout struct {
	clue    string
	pattern func() *regexp.Regexp
}

var shorthand = strings.NewReplacer(
	"NAME", `[^/_]+`,
	"PART", `[^/]+`,
	"RANCHER", `/(?P<host>[^/]+)-\d{4}-\d\d-\d\d_\d\d_\d\d_\d\d`,
	// Rancher joins namespace and pod by a dash, which both may hold.
	"SYSTEM", `(?:[a-z0-9-]+?-system|kube-public|ingress-nginx|tigera-operator|fleet-(?:default|local)|cattle-(?:global-data|[a-z]+))`,
)

func newLayout(clue, pattern string) layout {
	return layout{clue, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(shorthand.Replace(pattern)) })}
}

// layouts are all tried, and the first to give a field wins.
var layouts = []layout{
	// The kubelet, and Docker's names for its containers.
	newLayout("_", `/(?P<namespace>NAME)_(?P<pod>NAME)_[0-9a-f-]{32,36}/(?P<container>PART)/\d+\.log$`),
	newLayout("_", `/(?P<pod>NAME)_(?P<namespace>NAME)_(?P<container>NAME)-[0-9a-f]{64}\.log$`),
	newLayout("/k8s_", `/k8s_(?P<container>NAME)_(?P<pod>NAME)_(?P<namespace>NAME)_[0-9a-f-]{32,36}_\d+$`),

	// OpenShift's must-gather.
	newLayout("/namespaces/", `/namespaces/(?P<namespace>PART)/pods/(?P<pod>PART)/(?P<container>PART)/PART/logs/`),
	newLayout("/namespaces/openshift-", `/namespaces/openshift-(?:etcd/pods/etcd|kube-apiserver/pods/kube-apiserver|`+
		`kube-controller-manager/pods/kube-controller-manager|kube-scheduler/pods/openshift-kube-scheduler)`+
		`-(?:guard-|quorum-guard-PART|(?P<host>PART))[^/]*/`),
	newLayout("/audit_logs/", `/audit_logs/(?P<program>PART)/(?P<host>PART)-(?:audit|termination)\.log$`),
	newLayout("/host_service_logs/", `/host_service_logs/PART/(?P<program>PART)_service\.log$`),
	newLayout("_logs_", `/nodes/(?P<host>PART)/PART_logs_(?P<program>PART)$`),

	// talosctl support.
	newLayout("/kubernetes-logs/", `/(?P<host>PART)/kubernetes-logs/(?P<namespace>PART)/(?P<container>PART?)(?:-exited)?\.log$`),
	newLayout("/service-logs/", `/(?P<host>PART)/service-logs/(?P<program>PART)\.log$`),
	newLayout(".log", `/(?P<host>\d+\.\d+\.\d+\.\d+)/(?:(?P<program>etcd|kubelet|containerd|cri|dmesg|controller-runtime)|PART)\.log$`),

	// kind export logs.
	newLayout("-", `/(?P<host>PART-(?:control-plane|worker)\d*)/(?:(?:pods|containers)/|(?P<program>kubelet|containerd)\.log$|(?:journal|serial)\.log$)`),

	// Rancher's logs collector. It asks the API for podlogs, so they may be of any host.
	newLayout("/podlogs/", `/podlogs/(?P<namespace>SYSTEM)-(?P<pod>PART?)(?:-previous)?$`),
	newLayout("/containerlogs/", `/(?:k8s|rke)/containerlogs/(?P<container>PART)$`),
	newLayout("/journald/", `RANCHER/journald/(?P<program>PART)$`),
	newLayout("-logs/", `RANCHER/rke2/(?:agent|server)-logs/(?P<program>PART)\.log$`),
	newLayout("logs/", `RANCHER/(?:systemlogs/|PART/containerlogs/|PART/podlogs/k8s_)`),
}

// Sender returns what a path says of its log's origin. The path has forward slashes,
// and should be absolute, since any of its folders may count.
func Sender(name string) kubelog.Origin {
	dir, file := path.Split("/" + name)
	name = dir + splitSuffix(file).stem
	var o kubelog.Origin
	fields := map[string]*string{"host": &o.Host, "program": &o.Program, "namespace": &o.Namespace, "pod": &o.Pod, "container": &o.Container}
	for _, l := range layouts {
		if !strings.Contains(name, l.clue) {
			continue
		}
		for i, value := range l.pattern().FindStringSubmatch(name) {
			if field := fields[l.pattern().SubexpNames()[i]]; field != nil {
				*field = cmp.Or(*field, value)
			}
		}
	}
	return o
}
