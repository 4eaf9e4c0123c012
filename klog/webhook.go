package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/cursor"
	"github.com/kubelog/kubelog/internal/word"
)

// A WebhookFailure is a call to an admission webhook that got no usable answer.
//
//	Failed calling webhook, failing open check.example.com: failed calling webhook "check.example.com": failed to call webhook: ...
//
// The error line that repeats the cause is not one, so that each failure counts
// once. Nor is a denial: that is a webhook at work.
type WebhookFailure struct {
	_       struct{}
	Webhook kubelog.Text
	// FailOpen reports whether the request went on without the webhook.
	FailOpen bool
	Error    kubelog.Text
}

// Parse fills in w from e, or returns [kubelog.ErrFormat] for another kind of event.
func (w *WebhookFailure) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	if !word.HasPrefix(message, "Failed calling w") {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message)
	open := c.Skip("Failed calling webhook, failing open")
	if !open && !c.Skip("Failed calling webhook, failing closed") {
		return kubelog.ErrFormat
	}
	*w = WebhookFailure{FailOpen: open, Webhook: c.Text("webhook"), Error: c.Text("err")}
	if c.Skip(" ") {
		w.Webhook, w.Error = c.Until(": "), c.Tail()
	}
	c.Need("webhook", w.Webhook)
	return c.Err
}
