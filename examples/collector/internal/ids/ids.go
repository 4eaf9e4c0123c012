// Package ids derives the ids of traces and spans from what was logged, so that
// a log record and its spans agree, and so does a replay of the log.
package ids

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/collector/internal/attr"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/trace"
)

// OfAudit returns the trace id of the request with that audit id. A UUID keeps
// its digits, so that one can be looked up by the other. A client may send any
// other text, which is hashed.
func OfAudit(audit string) (id pcommon.TraceID) {
	if digits := strings.ReplaceAll(audit, "-", ""); len(digits) == hex.EncodedLen(len(id)) {
		if _, err := hex.Decode(id[:], []byte(digits)); err == nil && !id.IsEmpty() {
			return id
		}
	}
	sum := sha256.Sum256([]byte(audit))
	return pcommon.TraceID(sum[:len(id)])
}

// A Tree names the spans of one logged trace, or the one of an audit event.
type Tree struct {
	Trace pcommon.TraceID
	root  uint64
}

// OfTrace returns the ids for t, which was parsed from e.
//
// The id in the log is not enough: it has 31 bits, and old versions of Go draw
// the same ones in every process. The event's time is left out, as its year and
// zone can depend on when and how the log is read.
func OfTrace(e *kubelog.Event, t *trace.Trace) Tree {
	// A block's message has its times. Those of etcd are in the fields.
	content := binary.BigEndian.AppendUint64([]byte(attr.String(e.Message)), uint64(t.ID))
	content = e.Fields.Get("start").AppendTo(content)
	content = e.Fields.Get("duration").AppendTo(content)
	sum := sha256.Sum256(content)

	tree := Tree{Trace: pcommon.TraceID(sum[:16]), root: binary.BigEndian.Uint64(sum[16:])}
	if len(t.AuditID) > 0 {
		tree.Trace = OfAudit(attr.String(t.AuditID))
	}
	return tree
}

// HasSpan reports whether a gives a span: it ends a request, and says how long that took.
// The lifetime of a watch or of an exec would only hide the slow requests.
func HasSpan(a *klog.Audit) bool { return a.Done() && a.HasTook && !a.LongRunning }

// OfRequest returns the ids for the span of a. A client may use one audit id for many
// requests, which then share a trace.
func OfRequest(a *klog.Audit) Tree {
	audit := attr.String(a.ID)
	sum := sha256.Sum256(binary.BigEndian.AppendUint64([]byte(audit+attr.String(a.URI)), uint64(a.Start.UnixMicro())))
	return Tree{Trace: OfAudit(audit), root: binary.BigEndian.Uint64(sum[:])}
}

// Span returns the id of the span with index i in Trace.Spans.
func (t Tree) Span(i int) (id pcommon.SpanID) {
	binary.BigEndian.PutUint64(id[:], t.root+uint64(i))
	return id
}
