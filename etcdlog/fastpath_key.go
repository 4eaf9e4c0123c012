package etcdlog

import (
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// parseFast is Parse for the key of one object of a busy resource. It saves
// 260 instructions.
func (k *Key) parseFast(key []byte) bool {
	const start = len("/registry/")
	if len(key) < start || string(key[:start]) != "/registry/" || fastpath.Disabled {
		return false
	}
	slash := word.Index(key, start, '/')
	k.Resource = busyResource(key[start:slash])
	if k.Resource == "" {
		return false
	}
	k.Raw = key[:len(key):len(key)]
	k.Group = ""
	k.Namespace = nil
	k.Name = k.Raw[min(slash+1, len(key)):]
	if end := word.Index(k.Name, 0, '/'); end < len(k.Name) {
		k.Namespace = k.Name[:end:end]
		k.Name = k.Name[end+1:]
	}
	return true
}

// busyResource returns the resource that is stored under segment, if it is one of
// those that clusters read and write all the time.
func busyResource(segment []byte) string {
	switch string(segment) {
	case "leases":
		return "leases"
	case "masterleases":
		return "masterleases"
	case "health":
		return "health"
	case "pods":
		return "pods"
	case "events":
		return "events"
	case "minions":
		return "nodes"
	case "namespaces":
		return "namespaces"
	case "configmaps":
		return "configmaps"
	case "secrets":
		return "secrets"
	case "serviceaccounts":
		return "serviceaccounts"
	case "endpointslices":
		return "endpointslices"
	case "deployments":
		return "deployments"
	case "replicasets":
		return "replicasets"
	}
	return ""
}
