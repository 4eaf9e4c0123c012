package kubelogconnector

import (
	"cmp"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/collector/internal/attr"
	"github.com/kubelog/kubelog/examples/collector/internal/ids"
	"github.com/kubelog/kubelog/trace"
)

// conventions names the fields of a request that the semantic conventions know.
// "verb" is not among them, as LIST and APPLY are no HTTP methods.
var conventions = [...]struct{ field, attribute string }{
	{"url", "url.path"},
	{"user-agent", "user_agent.original"},
	{"client", "client.address"},
}

// appendSpans adds a span for each of t, which was parsed from e.
func appendSpans(out ptrace.SpanSlice, e *kubelog.Event, t *trace.Trace) {
	tree := ids.OfTrace(e, t)
	out.EnsureCapacity(len(t.Spans))
	for i := range t.Spans {
		s, span := &t.Spans[i], out.AppendEmpty()
		span.SetTraceID(tree.Trace)
		span.SetSpanID(tree.Span(i))
		if s.Parent >= 0 {
			span.SetParentSpanID(tree.Span(s.Parent))
		}
		span.SetName(cmp.Or(attr.String(s.Name), "unknown"))
		if s.Start.IsZero() { // it is lost, so let the span end when it was logged
			setTimes(span, e.Time.Add(-s.Duration), e.Time)
		} else {
			setTimes(span, s.Start, s.End)
		}
		describe(span, s)
	}
	root := out.At(0).Attributes()
	root.PutInt("kubelog.trace.id", t.ID)
	root.PutBool("kubelog.trace.complete", t.Complete)
}

func setTimes(span ptrace.Span, from, to time.Time) {
	start, _ := attr.Timestamp(from)
	end, _ := attr.Timestamp(to)
	span.SetStartTimestamp(start)
	span.SetEndTimestamp(max(start, end))
}

func describe(span ptrace.Span, s *trace.Span) {
	m := span.Attributes()
	m.PutStr("kubelog.span.kind", s.Kind.String())
	m.PutInt("kubelog.span.own_ns", int64(s.Own))
	span.SetDroppedAttributesCount(uint32(attr.AddFields(m, s.Fields)))
	for _, c := range conventions {
		attr.AddString(m, c.attribute, s.Fields.Get(c.field).String())
	}
	span.SetKind(kindOf(s, m))
	for _, key := range [...]string{"err", "error"} {
		if text := attr.String(s.Fields.Get(key).Text()); text != "" && text != "<nil>" {
			span.Status().SetCode(ptrace.StatusCodeError)
			span.Status().SetMessage(text)
		}
	}
}

// kindOf tells the handler of a request by its client.
func kindOf(s *trace.Span, m pcommon.Map) ptrace.SpanKind {
	if s.Kind == trace.KindRoot && attr.Get(m, "client.address") != "" {
		return ptrace.SpanKindServer
	}
	return ptrace.SpanKindInternal
}
