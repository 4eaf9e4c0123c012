package timeline

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
)

// kubernetesEvent takes a line of the apiserver or of another component.
func (s *scanner) kubernetesEvent(e *kubelog.Event, record kubelog.Record) {
	if !s.sawAPIServer && isAPIServers(e.Caller.File) {
		s.sawAPIServer = true
		s.process(e.Origin).IsAPIServer = true
	}
	switch r := record.(type) {
	case *k3slog.SlowSQL:
		s.statement = r.Statement
		s.note(e, Fact{Kind: SQL, Took: r.Took, Op: "SQL", Resource: r.Key.Resource, Object: s.word(r.Key.Raw)})
		return
	case *klog.WebhookFailure:
		s.note(e, Fact{Kind: WebhookFailed, Webhook: s.word(r.Webhook), Error: s.word(lastCause(r.Error))})
	case *klog.Timeout:
		if r.Action == klog.TimeoutAborted {
			s.note(e, Fact{Kind: APITimeout, Op: s.word(r.Verb), Object: clip(r.URI, maxText)})
		}
	case *klog.LeaderElection:
		if r.Action == klog.ElectionRenewFailed {
			s.note(e, Fact{Kind: LockLost, Object: s.word(r.Lock), Error: s.word(r.Error)})
		}
	default:
		if startsWith(e.Message, "Trace") && is(s.trace.Parse(e)) {
			s.apiRequest(e, &s.trace)
			return
		}
		if !s.clientSawNoSpace && e.Level >= kubelog.LevelWarn && containsAny(e.Raw, "mvcc: database space exceeded") {
			s.note(e, Fact{Kind: NoSpace, Error: "etcdserver: mvcc: database space exceeded"})
		}
	}
	if e.Format != kubelog.FormatPlain && !startsWith(e.Message, "trace") {
		s.loops.see(e, record)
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
