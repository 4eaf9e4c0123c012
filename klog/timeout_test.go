package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/recordtest"
	"github.com/kubelog/kubelog/klog"
)

var (
	aborted      = klog.Timeout{Action: klog.TimeoutAborted, Verb: text("GET"), URI: text("/api/v1/pods"), Object: pods, AuditID: text("a-1")}
	handlerEnded = klog.Timeout{Action: klog.TimeoutHandlerEnded, Verb: text("GET"), URI: text("/api/v1/pods"), Object: pods, Took: 3 * ms}
)

var timeoutCases = []recordtest.Case[klog.Timeout]{
	{Log: klogLine(`"Timeout or abort while handling" logger="UnhandledError" method="GET" URI="/api/v1/pods" auditID="a-1"`), Want: aborted},
	{Log: klogLine(`timeout or abort while handling: method=GET URI="/api/v1/pods" audit-ID="a-1"`), Want: aborted},
	{Log: klogLine(`timeout or abort while handling: GET "/x\"y"`), Want: klog.Timeout{Action: klog.TimeoutAborted, Verb: text("GET"), URI: text(`/x"y`)}},
	{Log: klogLine(`post-timeout activity - time-elapsed: 3ms, GET "/api/v1/pods" result: <nil>`), Want: handlerEnded},
	{Log: unhandled(`post-timeout activity - time-elapsed: 3ms, GET "/api/v1/pods" result: <nil>`), Want: handlerEnded},
	{Log: klogLine(`"Post-timeout activity" timeElapsed="3ms" method="GET" path="/api/v1/pods" result=null`), Want: handlerEnded},
	{Log: jsonLine("Post-timeout activity", `"timeElapsed":"3ms","method":"GET","path":"/api/v1/pods","result":null`), Want: handlerEnded},
	{
		Log:  unhandled("FinishRequest: post-timeout activity - time-elapsed: 3ms, panicked: false, err: context canceled, panic-reason: <nil>"),
		Want: klog.Timeout{Action: klog.TimeoutStorageEnded, Took: 3 * ms, Error: text("context canceled")},
	},
	{Log: klogLine(`"Post-timeout activity" result="boom"`), Want: klog.Timeout{Action: klog.TimeoutHandlerEnded, Error: text("boom")}, Bad: "timeElapsed"},
}

func TestTimeout(t *testing.T) {
	recordtest.Run(t, timeoutCases, unhandled("apiserver was unable to write a JSON response: http: Handler timeout"))
}
