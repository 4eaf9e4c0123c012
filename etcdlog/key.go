package etcdlog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// A Key is an etcd key, and the Kubernetes object or list that is stored there:
//
//	/registry/pods/shop/web-0              Resource pods, Namespace shop, Name web-0
//	/registry/minions/node-a               Resource nodes, Name node-a
//	/registry/example.com/widgets/shop/    Group example.com, Resource widgets, Namespace shop
//
// It knows the prefixes /registry, and OpenShift's /kubernetes.io and
// /openshift.io. Any other key has only Raw.
//
// The zero value is ready for Parse. Its Text is valid while the bytes that it was
// parsed from are; Group and Resource last.
type Key struct {
	_ struct{}

	// Raw is the key itself, without escapes.
	Raw kubelog.Text `attr:"key"`
	// Group is empty for built-in resources, as their keys have none.
	Group string
	// Resource is named as in the API. The apiserver's own records, which the API
	// does not show, are "masterleases", "peerserverleases", "ranges" and "health".
	Resource string
	// Namespace is empty for a cluster-scoped object and for a list of all
	// namespaces. Name is empty for a list.
	Namespace, Name kubelog.Text
}

// String returns a copy of Raw.
func (k Key) String() string { return string(k.Raw) }

// Parse sets k from the key of a request, and the end of its range if it has
// one. It copies neither.
func (k *Key) Parse(key, rangeEnd []byte) {
	k.reset(key)
	scope, list := scopeOf(key, rangeEnd)
	if path, ok := cutStoragePrefix(scope); ok {
		k.split(path, list)
	}
	if list && (!endsPrefix(key, rangeEnd) || !word.HasSuffix(scope, "/")) {
		k.Namespace = nil // the range may start in a namespace, but does not keep to it
	}
}

// ParseSpan sets k from the Name and Fields of a span in a kube-apiserver trace,
// whose key field is the etcd key without its prefix. It returns
// [kubelog.ErrFormat], and leaves k as it was, if the span has none.
//
//	"List(recursive=true) etcd3" key:/pods/shop,resourceVersion:,limit:500
func (k *Key) ParseSpan(name kubelog.Text, fields kubelog.Fields) error {
	key := fields.Get("key").Text()
	if !word.HasPrefix(key, "/") {
		return kubelog.ErrFormat
	}
	k.reset(key)
	path, ok := cutStoragePrefix(key)
	if !ok {
		path = key[1:]
	}
	// A list's key has no final slash here, so only the span's name tells a
	// namespace from a cluster-scoped object.
	k.split(path, word.HasPrefix(name, "List") && !word.HasPrefix(name, "List(recursive=false)"))
	return nil
}

func (k *Key) reset(raw []byte) { *k = Key{Raw: decode.Clip(raw)} }

// scopeOf returns the part of key that says what a request is about. A later
// page of a list starts at some object, and only the range's end shows the list.
func scopeOf(key, rangeEnd []byte) (scope []byte, list bool) {
	switch {
	case len(rangeEnd) == 0, len(rangeEnd) == len(key)+1 && rangeEnd[len(key)] == 0 && bytes.HasPrefix(rangeEnd, key):
		return key, false
	case endsPrefix(key, rangeEnd):
		return key[:len(rangeEnd)], true
	}
	return key, true
}

// endsPrefix reports whether rangeEnd is a prefix of key with its last byte
// raised by one.
func endsPrefix(key, rangeEnd []byte) bool {
	last := len(rangeEnd) - 1
	return last < len(key) && rangeEnd[last] == key[last]+1 && bytes.Equal(key[:last], rangeEnd[:last])
}

func cutStoragePrefix(key []byte) (path []byte, ok bool) {
	switch {
	case simd.HasAt(key, 0, "/registry/"):
		return key[len("/registry/"):], true
	case word.HasPrefix(key, "/kubernetes.io/"):
		return key[len("/kubernetes.io/"):], true
	case word.HasPrefix(key, "/openshift.io/"):
		return key[len("/openshift.io/"):], true
	}
	return nil, false
}

// split reads "[group/]resource[/namespace][/name]".
func (k *Key) split(path []byte, list bool) {
	first, rest := segment(path)
	if bytes.IndexByte(first, '.') >= 0 {
		k.Group = intern.String(first)
		first, rest = segment(rest)
		k.Resource = intern.String(first)
	} else {
		k.Resource, rest = builtinResource(path, first, rest)
	}
	first, name := segment(rest)
	switch {
	case list:
		k.Namespace = first
	case len(first) < len(rest):
		k.Namespace = first
		k.Name = decode.Clip(name)
	default:
		k.Name = first
	}
}

// builtinResource returns the API's name for the resource that path starts with, and
// the path after it. first and rest are path's first segment and the others.
func builtinResource(path, first, rest []byte) (resource string, after []byte) {
	switch string(first) {
	case "minions":
		return "nodes", rest
	case "controllers":
		return "replicationcontrollers", rest
	case "ingress":
		return "ingresses", rest
	case "podsecuritypolicy":
		return "podsecuritypolicies", rest
	case "useridentities":
		return "identities", rest
	case "services", "oauth":
		second, after := segment(rest)
		if resource, ok := twoSegments[string(path[:min(len(first)+1+len(second), len(path))])]; ok {
			return resource, after
		}
	}
	return intern.String(first), rest
}

var twoSegments = map[string]string{
	"services/specs":             "services",
	"services/endpoints":         "endpoints",
	"oauth/accesstokens":         "oauthaccesstokens",
	"oauth/authorizetokens":      "oauthauthorizetokens",
	"oauth/clients":              "oauthclients",
	"oauth/clientauthorizations": "oauthclientauthorizations",
}

func segment(path []byte) (first kubelog.Text, rest []byte) {
	n := word.Index(path, 0, '/')
	return path[:n:n], path[min(n+1, len(path)):]
}
