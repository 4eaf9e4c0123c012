package klog_test

import (
	"fmt"
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

func TestObject(t *testing.T) {
	var o klog.Object
	for uri, want := range map[string]klog.Object{
		"/api/v1/nodes/node-a":                      {Resource: "nodes", Name: text("node-a")},
		"/api/v1/namespaces":                        {Resource: "namespaces"},
		"/api/v1/namespaces/shop":                   {Resource: "namespaces", Name: text("shop")},
		"/api/v1/namespaces/shop/finalize":          {Resource: "namespaces", Name: text("shop"), Subresource: text("finalize")},
		"/api/v1/watch/namespaces/shop/pods?x=/a/b": {Resource: "pods", Namespace: text("shop")},
		"/apis/apps/v1/namespaces/shop/deployments/web/scale": {
			Group: "apps", Resource: "deployments", Namespace: text("shop"), Name: text("web"), Subresource: text("scale"),
		},
		"/apis/apps/v1?timeout=32s":          {},
		"https://192.0.2.1:6443/api/v1/pods": pods,
		"/healthz":                           {},
	} {
		o.Parse([]byte(uri))
		recordtest.Equal(t, want, o, uri)
	}
}

func ExampleObject_Parse() {
	var o klog.Object
	o.Parse([]byte("/apis/apps/v1/namespaces/shop/deployments/web/scale?timeout=5s"))
	fmt.Println(o.Resource, o.Name)
	fmt.Println(o)
	// Output:
	// deployments web
	// deployments.apps shop/web/scale
}
