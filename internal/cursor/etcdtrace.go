package cursor

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/etcdtrace"
)

// EtcdTrace reports whether e is an etcd trace. Its message is "trace[77] range",
// or from 3.7 "trace" with the fields trace_id and operation.
func EtcdTrace(e *kubelog.Event) (id int64, operation []byte, ok bool) {
	if string(e.Message) == "trace" {
		id, ok = e.Fields.Get("trace_id").Int64()
		return id, e.Fields.Get("operation").Text(), ok
	}
	return etcdtrace.Prefix(e.Message)
}
