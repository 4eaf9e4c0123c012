package cursor

import (
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/scan/etcdtrace"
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

// EtcdTraceFields are the values of the fields of an etcd trace, any of which may be missing.
type EtcdTraceFields struct{ Detail, Duration, Start, Steps kubelog.Value }

// Find sets f from an event's fields, in one pass.
func (f *EtcdTraceFields) Find(fields kubelog.Fields) {
	*f = EtcdTraceFields{}
	for i := range fields {
		switch field := &fields[i]; string(field.Key) {
		case "detail":
			f.Detail = field.Value
		case "duration":
			f.Duration = field.Value
		case "start":
			f.Start = field.Value
		case "steps":
			f.Steps = field.Value
		}
	}
}

// StartTime is f.Start.Time, and quicker on the day of the last call with the same arena.
func (f *EtcdTraceFields) StartTime(a *arena.Arena) (time.Time, bool) {
	if t, lacks, ok := a.ReadTime(f.Start.Text()); ok && lacks == 0 {
		return t, true
	}
	return f.Start.Time()
}

// StepList returns the JSON array of steps, or nil.
func (f *EtcdTraceFields) StepList() []byte {
	if f.Steps.Kind() != kubelog.KindArray {
		return nil
	}
	return f.Steps.Text()
}
