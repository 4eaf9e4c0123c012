package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

var (
	aborted      = klog.Timeout{Action: klog.TimeoutAborted, Verb: text("GET"), URI: text("/api/v1/pods"), Object: pods, AuditID: text("a-1")}
	handlerEnded = klog.Timeout{Action: klog.TimeoutHandlerEnded, Verb: text("GET"), URI: text("/api/v1/pods"), Object: pods, Took: 3 * ms}
)

const notStatus = "apiserver received an error that is not an metav1.Status: "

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
	{Log: unhandled("apiserver was unable to write a fallback JSON response: EOF"), Want: klog.Timeout{Action: klog.TimeoutWriteFailed, Error: text("EOF")}},
	{Log: klogLine("apiserver was unable to write a application/cbor response: EOF"), Want: klog.Timeout{Action: klog.TimeoutWriteFailed, Error: text("EOF")}},
	{Log: klogLine(notStatus + `&errors.errorString{s:"http: Handler timeout"}`), Want: klog.Timeout{Action: klog.TimeoutWriteFailed, Error: text("http: Handler timeout")}},
	{Log: unhandled(notStatus + `&errors.errorString{s:"context canceled"}: context canceled`), Want: klog.Timeout{Action: klog.TimeoutCanceled, Error: text("context canceled")}},
	{Log: klogLine(notStatus + "context.deadlineExceededError{}"), Want: klog.Timeout{Action: klog.TimeoutCanceled, Error: text("context deadline exceeded")}},
	{
		Log:  klogLine("FinishRequest: post-timeout activity, waited for 3ms, child goroutine has not returned yet"),
		Want: klog.Timeout{Action: klog.TimeoutStorageStuck, Took: 3 * ms},
	},
}

func TestTimeout(t *testing.T) {
	recordtest.Run(t, timeoutCases, klogLine(notStatus+"&status.Error{}: rpc error: code = Canceled desc = context canceled"))
}
