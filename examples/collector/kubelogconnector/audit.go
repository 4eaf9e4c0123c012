package kubelogconnector

import (
	"cmp"
	"strings"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/kubelog/kubelog/examples/collector/internal/attr"
	"github.com/kubelog/kubelog/examples/collector/internal/ids"
	"github.com/kubelog/kubelog/examples/collector/internal/typed"
	"github.com/kubelog/kubelog/klog"
)

// appendRequest adds the span of the request that a ends, which was parsed from record.
// The parts of its latency are attributes and not children, as the log does not say when
// they began.
func appendRequest(out ptrace.SpanSlice, record plog.LogRecord, a *klog.Audit) {
	tree, span := ids.OfRequest(a), out.AppendEmpty()
	span.SetTraceID(tree.Trace)
	span.SetSpanID(tree.Span(0))
	span.SetKind(ptrace.SpanKindServer)
	setTimes(span, a.Start, a.Start.Add(a.Took))
	path, _, _ := strings.Cut(a.URI.String(), "?")
	target := cmp.Or(a.Object.Resource, path)
	if len(a.Object.Subresource) > 0 {
		target += "/" + a.Object.Subresource.String()
	}
	span.SetName(a.Verb + " " + target)
	if a.Status >= 500 { // by the conventions, a server has not failed if its client has
		span.Status().SetCode(ptrace.StatusCodeError)
		span.Status().SetMessage(cmp.Or(a.Error.String(), a.Reason))
	}

	m := span.Attributes()
	m.PutStr("kubelog.span.kind", "request")
	attr.AddString(m, "url.path", path)
	attr.AddString(m, "user_agent.original", a.UserAgent.String())
	attr.AddString(m, "client.address", cmp.Or(firstAddress(record), a.Remote.String()))
	attr.AddString(m, "network.peer.address", a.Remote.String())
	attr.AddString(m, "user.name", a.User.String())
	attr.AddInt(m, "http.response.status_code", int64(a.Status))
	for name, v := range record.Attributes().All() {
		if strings.HasPrefix(name, typed.Prefix) {
			v.CopyTo(m.PutEmpty(name))
		}
	}
}

// firstAddress returns the first of an audit event's sourceIPs, or "". Behind a proxy it is the client's,
// as the headers tell it, and the last is the proxy's.
func firstAddress(record plog.LogRecord) string {
	addresses, ok := record.Attributes().Get(attr.FieldPrefix + "sourceIPs")
	if !ok {
		return ""
	}
	for first := range fieldValue(addresses).Elems() {
		return first.String()
	}
	return ""
}
