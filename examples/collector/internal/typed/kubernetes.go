package typed

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
)

func kubernetesKinds() []kind {
	return []kind{
		kindOf("HTTPRequest", func(w writer, r *klog.HTTPRequest) {
			w.took(r.Took)
			w.call(r.Verb, r.URI, &r.Object)
			w.int("status", int64(r.Status))
			w.text("user_agent", r.UserAgent)
			w.text("remote", r.Remote)
			w.text("audit_id", r.AuditID)
		}),
		kindOf("WebhookFailure", func(w writer, r *klog.WebhookFailure) {
			w.text("webhook", r.Webhook)
			w.bool("fail_open", r.FailOpen)
			w.text("error", r.Error)
		}),
		kindOf("Timeout", func(w writer, r *klog.Timeout) {
			w.string("action", string(r.Action))
			w.took(r.Took)
			w.call(r.Verb, r.URI, &r.Object)
			w.text("audit_id", r.AuditID)
			w.text("error", r.Error)
		}),
		kindOf("Throttle", func(w writer, r *klog.Throttle) {
			w.took(r.Took)
			w.call(r.Verb, r.URL, &r.Object)
		}),
		kindOf("LeaderElection", func(w writer, r *klog.LeaderElection) {
			w.string("action", string(r.Action))
			w.text("lock", r.Lock)
			w.text("error", r.Error)
		}),
		kindOf("WatchFailure", func(w writer, r *klog.WatchFailure) {
			w.string("action", string(r.Action))
			w.text("watched", r.Type)
			w.text("error", r.Error)
		}),
		kindOf("SlowSQL", func(w writer, r *k3slog.SlowSQL) { // not its arguments, which can hold a Secret
			w.took(r.Took)
			w.text("statement", r.Statement)
			w.key(&r.Key)
		}),
		kindOf("SyncError", func(w writer, r *k3slog.SyncError) {
			w.object("", "", r.Namespace, r.Name)
			w.text("handler", r.Handler)
			w.text("error", r.Error)
		}),
	}
}

// call writes a call to the Kubernetes API.
func (w writer) call(verb, uri kubelog.Text, o *klog.Object) {
	w.text("verb", verb)
	w.text("uri", uri)
	w.object(o.Group, o.Resource, o.Namespace, o.Name)
}
