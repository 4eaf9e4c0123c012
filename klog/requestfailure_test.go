package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

var requestFailureCases = []recordtest.Case[klog.RequestFailure]{
	{
		Log:  unhandled(`see https://example.com/api/: Delete "https://[::1]:6443/api/v1/pods": dial: EOF`),
		Want: klog.RequestFailure{Action: klog.RequestNoAnswer, Verb: text("DELETE"), URL: text("https://[::1]:6443/api/v1/pods"), Object: pods, Error: text("dial: EOF")},
	},
	{
		Log:  klogLine("sync failed with Get https://[::1]:6443/api/v1/pods: dial: EOF"),
		Want: klog.RequestFailure{Action: klog.RequestNoAnswer, Verb: text("GET"), URL: text("https://[::1]:6443/api/v1/pods"), Object: pods, Error: text("dial: EOF")},
	},
	{
		Log:  klogLine(`Unable to write event: 'Post "https://[::1]:6443/api/v1/pods": dial: EOF' (may retry after sleeping)`),
		Want: klog.RequestFailure{Action: klog.RequestNoAnswer, Verb: text("POST"), URL: text("https://[::1]:6443/api/v1/pods"), Object: pods, Error: text("dial: EOF")},
	},
	{
		Log:  `I0307 09:15:02.120000 1 a.go:1] "Retrying" err="Patch \"https://[::1]:6443/api/v1/pods\": dial: EOF"`,
		Want: klog.RequestFailure{Action: klog.RequestNoAnswer, Verb: text("PATCH"), URL: text("https://[::1]:6443/api/v1/pods"), Object: pods, Error: text("dial: EOF")},
	},
	{
		Log: klogLine(`deployments.apps "web" is forbidden: User "ann" cannot update resource "deployments/scale" in API group "apps" in the namespace "shop"`),
		Want: klog.RequestFailure{
			Action: klog.RequestForbidden, Verb: text("update"), User: text("ann"),
			Object: klog.Object{Group: "apps", Resource: "deployments", Namespace: text("shop"), Name: text("web"), Subresource: text("scale")},
			Error:  text(`deployments.apps "web" is forbidden: User "ann" cannot update resource "deployments/scale" in API group "apps" in the namespace "shop"`),
		},
	},
	{
		Log: klogLine(`list "x": pods is forbidden: User "ann" cannot list resource "pods" in API group "" at the cluster scope`),
		Want: klog.RequestFailure{
			Action: klog.RequestForbidden, Verb: text("list"), User: text("ann"), Object: pods,
			Error: text(`list "x": pods is forbidden: User "ann" cannot list resource "pods" in API group "" at the cluster scope`),
		},
	},
	{
		Log:  klogLine(`"Unable to register node" err="Unauthorized"`),
		Want: klog.RequestFailure{Action: klog.RequestUnauthorized, Error: text("Unauthorized")},
	},
	{Log: klogLine("no node: Unauthorized"), Want: klog.RequestFailure{Action: klog.RequestUnauthorized, Error: text("no node: Unauthorized")}},
}

func TestRequestFailure(t *testing.T) {
	recordtest.Run(t, requestFailureCases,
		klogLine(`Get "https://registry.example.com/v2/": EOF`),
		`I0307 09:15:02.120000 1 a.go:1] Get "https://[::1]:6443/api/v1/pods": an info line is not searched`,
		klogLine("Unauthorized access is logged"),
		klogLine(`pods "a" is forbidden: exceeded quota`),
		klogLine(`failed calling webhook "w": Post "https://w.svc/apis/admit": EOF`),
	)
}
