package timeline

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/klog"
)

// kubernetesEvent takes a line of the apiserver or of another component.
func (s *scanner) kubernetesEvent(e *kubelog.Event) {
	if !s.sawAPIServer && isAPIServers(e.Caller.File) {
		s.sawAPIServer, s.process(e.Origin).IsAPIServer = true, true
	}
	switch {
	case startsWith(e.Message, "Trace") && is(s.trace.Parse(e)):
		s.apiRequest(e, &s.trace)
		return
	case is(s.webhook.Parse(e)):
		s.note(e, Fact{Kind: WebhookFailed, Webhook: s.word(s.webhook.Webhook), Error: s.word(lastCause(s.webhook.Error))})
	case is(s.timeout.Parse(e)):
		if s.timeout.Action == klog.TimeoutAborted {
			s.note(e, Fact{Kind: APITimeout, Op: s.word(s.timeout.Verb), Object: clip(s.timeout.URI, maxText)})
		}
	case is(s.election.Parse(e)):
		if s.election.Action == klog.ElectionRenewFailed {
			s.note(e, Fact{Kind: LockLost, Object: s.word(s.election.Lock), Error: s.word(s.election.Error)})
		}
	case !s.clientSawNoSpace && e.Level >= kubelog.LevelWarn && containsAny(e.Raw, "mvcc: database space exceeded"):
		s.note(e, Fact{Kind: NoSpace, Error: "etcdserver: mvcc: database space exceeded"})
	}
	if e.Format != kubelog.FormatPlain {
		s.loops.see(e)
	}
}

func (s *scanner) k3sEvent(e *kubelog.Event) {
	if r := &s.slowSQL; is(r.Parse(e)) {
		s.note(e, Fact{Kind: SQL, Took: r.Took, Op: "SQL", Resource: r.Key.Resource, Object: s.word(r.Key.Raw)})
	} else {
		s.loops.see(e)
	}
}

// isAPIServers reports whether a source file is one that only an apiserver has.
func isAPIServers(file []byte) bool {
	switch string(file[bytes.LastIndexByte(file, '/')+1:]) {
	case "cacher.go", "genericapiserver.go", "apf_controller.go", "storage_rbac.go", "storage_scheduling.go",
		"compact.go", "dispatcher.go", "available_controller.go", "remote_available_controller.go", "alloc.go":
		return true
	}
	return false
}

// lastCause returns the innermost of errors that were wrapped with colons.
func lastCause(err []byte) []byte {
	if i := bytes.LastIndex(err, []byte(": ")); i >= 0 {
		return err[i+2:]
	}
	return err
}
