package klog

import (
	"bytes"
	"strings"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/scan/apipath"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// An Object is the Kubernetes object or list that the path of a request names:
//
//	/apis/apps/v1/namespaces/shop/deployments/web/scale
//
// It is empty for other paths, such as /healthz. The zero value is ready for Parse. Its
// Text is valid while the bytes that it was parsed from are; Group and Resource last.
type Object struct {
	_ struct{}

	// Group is empty for the core group.
	Group, Resource string
	// Namespace, Name and Subresource are as in the path, where they may be escaped.
	Namespace, Name, Subresource kubelog.Text
	// UID is set only by k3slog.Objects, where a line has it.
	UID kubelog.Text `attr:"-"`
}

// Parse sets o from a path or a whole URL, which it does not copy.
func (o *Object) Parse(url []byte) {
	url = url[:word.Index(url, 0, '?')]
	if word.HasPrefix(url, "http") {
		_, url, _ = bytes.Cut(url, []byte("://"))
		url = url[word.Index(url, 0, '/'):]
	}
	p := apipath.Split(url)
	*o = Object{Namespace: p.Namespace, Name: p.Name, Subresource: p.Subresource}
	o.setResource(p.Group, p.Resource)
}

// String returns "deployments.apps shop/web/scale", or as much of that as is known.
func (o Object) String() string {
	resource := o.Resource
	if o.Group != "" {
		resource += "." + o.Group
	}
	var name string
	if len(o.Namespace) > 0 {
		name = string(o.Namespace) + "/"
	}
	name += string(o.Name)
	if len(o.Subresource) > 0 {
		name += "/" + string(o.Subresource)
	}
	return strings.TrimSpace(resource + " " + name)
}

func (o *Object) setResource(group, resource []byte) {
	o.Group = intern.String(group)
	o.Resource = intern.String(resource)
}
