// Package apipath splits the path of a request to the Kubernetes API:
//
//	/apis/apps/v1/namespaces/shop/deployments/web/scale
package apipath

import "github.com/kubelog/kubelog/internal/scan/word"

// Parts are those of a path. They point into it.
type Parts struct {
	Group, Version, Resource     []byte
	Namespace, Name, Subresource []byte
}

// Split returns the parts of a path without a query. It has none unless it names a resource.
func Split(path []byte) (p Parts) {
	next := func() []byte {
		n := word.Index(path, 0, '/')
		segment := path[:n:n]
		path = path[min(n+1, len(path)):]
		return segment
	}
	switch {
	case word.HasPrefix(path, "/api/"):
		path = path[len("/api/"):]
	case word.HasPrefix(path, "/apis/"):
		path = path[len("/apis/"):]
		p.Group = next()
	default:
		return Parts{}
	}
	p.Version = next()
	p.Resource = next()
	if string(p.Resource) == "watch" {
		p.Resource = next()
	}
	if len(p.Resource) == 0 {
		return Parts{}
	}
	p.Name = next()
	p.Subresource = next()
	if sub := p.Subresource; string(p.Resource) == "namespaces" && len(sub) > 0 && string(sub) != "status" && string(sub) != "finalize" {
		p.Namespace = p.Name
		p.Resource = sub
		p.Name = next()
		p.Subresource = next()
	}
	return p
}
