package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A WebhookFailure is a call to an admission webhook that got no usable answer.
//
//	Failed calling webhook, failing open check.example.com: failed calling webhook "check.example.com": failed to call webhook: ...
//	Context canceled when calling webhook check.example.com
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

// webhookWordings gives FailOpen for each wording.
var webhookWordings = phrase.NewTable(map[string]bool{
	"Failed calling webhook, failing open":   true,
	"Failed calling webhook, failing closed": false,
	"Panic calling webhook, failing open":    true,
	"Context canceled when calling webhook":  true, // the others log it as any failure
})

// Parse fills in w from e, or returns [kubelog.ErrFormat] for another kind of event.
func (w *WebhookFailure) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	open, n := webhookWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	*w = WebhookFailure{FailOpen: open, Webhook: c.Text("webhook"), Error: c.ErrorField()}
	if c.Skip(" ") {
		w.Webhook = c.Until(": ")
		w.Error = c.Tail()
	}
	if word.HasPrefix(message, "Context canceled") {
		w.Error = contextCanceled
	}
	c.Need("webhook", w.Webhook)
	return c.Err
}
