package kubelogconnector

import (
	"cmp"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/collector/internal/attr"
	"github.com/kubelog/kubelog/klog"
)

const scopeName = "github.com/kubelog/kubelog/examples/collector/kubelogconnector"

// appendScope adds the resource that wrote record to out, and returns the place
// for its spans.
func appendScope(out ptrace.Traces, rl plog.ResourceLogs, record plog.LogRecord, format kubelog.Format) ptrace.SpanSlice {
	rs := out.ResourceSpans().AppendEmpty()
	rl.Resource().CopyTo(rs.Resource())
	rs.SetSchemaUrl(rl.SchemaUrl())

	// One syslog file has the records of many resources.
	m := rs.Resource().Attributes()
	for _, key := range [...]string{attr.Host, attr.PID, attr.Namespace, attr.Pod, attr.Container} {
		if v, ok := record.Attributes().Get(key); ok {
			v.CopyTo(m.PutEmpty(key))
		}
	}
	// Jaeger and Tempo file spans under their service.
	family := "etcd"
	if format == klog.FormatText || format == klog.FormatJSON || format == klog.FormatAudit {
		family = "kubernetes"
	}
	attr.AddString(m, attr.Service, cmp.Or(attr.Get(m, attr.Container), attr.Get(record.Attributes(), attr.Program), family))

	ss := rs.ScopeSpans().AppendEmpty()
	ss.Scope().SetName(scopeName)
	return ss.Spans()
}
