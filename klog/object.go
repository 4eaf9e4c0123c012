package klog

import (
	"bytes"
	"strings"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/intern"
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
}

// Parse sets o from a path or a whole URL, which it does not copy.
func (o *Object) Parse(url []byte) {
	*o = Object{}
	url = url[:word.Index(url, 0, '?')]
	if word.HasPrefix(url, "http") {
		_, url, _ = bytes.Cut(url, []byte("://"))
		url = url[word.Index(url, 0, '/'):]
	}
	var group []byte
	p := path(url)
	switch {
	case word.HasPrefix(url, "/api/"):
		p = p[len("/api/"):]
	case word.HasPrefix(url, "/apis/"):
		p = p[len("/apis/"):]
		group = p.next()
	default:
		return
	}
	p.next() // the version
	resource := p.next()
	if string(resource) == "watch" {
		resource = p.next()
	}
	if len(resource) == 0 {
		return
	}
	o.Name = p.next()
	o.Subresource = p.next()
	if sub := o.Subresource; string(resource) == "namespaces" && len(sub) > 0 && string(sub) != "status" && string(sub) != "finalize" {
		o.Namespace = o.Name
		resource = sub
		o.Name = p.next()
		o.Subresource = p.next()
	}
	o.setResource(group, resource)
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

// A path is segments with slashes between them.
type path []byte

func (p *path) next() kubelog.Text {
	b := *p
	n := word.Index(b, 0, '/')
	*p = b[min(n+1, len(b)):]
	return kubelog.Text(b[:n:n])
}
