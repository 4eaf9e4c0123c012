package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

const webhookCause = `failed calling webhook "check.example.com": failed to call webhook: EOF`

var webhookFailureCases = []recordtest.Case[klog.WebhookFailure]{
	{
		Log:  klogLine("Failed calling webhook, failing open check.example.com: " + webhookCause),
		Want: klog.WebhookFailure{Webhook: text("check.example.com"), FailOpen: true, Error: text(webhookCause)},
	}, {
		Log:  jsonLine(`Failed calling webhook, failing closed check.example.com: EOF\n`, `"v":0`),
		Want: klog.WebhookFailure{Webhook: text("check.example.com"), Error: text("EOF")},
	},
	{Log: klogLine("Failed calling webhook, failing open"), Want: klog.WebhookFailure{FailOpen: true}, Bad: "webhook"},
	{Log: klogLine("Context canceled when calling webhook w"), Want: klog.WebhookFailure{Webhook: text("w"), FailOpen: true, Error: text("context canceled")}},
	{Log: klogLine("Panic calling webhook, failing open w: boom"), Want: klog.WebhookFailure{Webhook: text("w"), FailOpen: true, Error: text("boom")}},
}

func TestWebhookFailure(t *testing.T) {
	recordtest.Run(t, webhookFailureCases, klogLine(webhookCause), unhandled(webhookCause), klogLine("Failed calling webhook"),
		klogLine(`admission webhook "check.example.com" denied the request: no`))
}
