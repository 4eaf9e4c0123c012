package trace

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/etcdtrace"
	"github.com/kubelog/kubelog/internal/scan/number"
)

// parseEtcd reads an event such as "trace[77] range", with these fields:
//
//	"detail":"{range_begin:/a; }","duration":"412ms","start":"...","end":"...","steps":["..."]
func (t *Trace) parseEtcd(e *kubelog.Event) error {
	id, operation, ok := cursor.EtcdTrace(e)
	if !ok {
		return kubelog.ErrFormat
	}
	root, c := t.begin(id, e), t.scratch
	root.Name = decode.Clip(operation)
	var f cursor.EtcdTraceFields
	f.Find(e.Fields)
	c.bracedFields(root, f.Detail.Text())
	total, n := number.FieldDuration(f.Duration.Text())
	root.Duration = total
	if n == 0 {
		c.badField(e, "duration", f.Duration.Text())
	}
	root.Start, ok = f.StartTime(&c.dates)
	if !ok {
		c.badField(e, "start", f.Start.Text())
	}

	at := root.Start
	for step := range etcdtrace.Steps(f.StepList(), &c.buf) {
		s := t.add(KindStep, 0)
		if s == nil {
			break
		}
		name, fields, took, ok := etcdtrace.Step(step)
		s.Name = decode.Clip(name)
		s.Duration = took
		c.bracedFields(s, fields)
		if !ok {
			c.badField(e, "steps", step)
		}
		if !at.IsZero() {
			s.Start = at
			at = at.Add(s.Duration)
		}
	}
	t.Complete = c.err == nil && (f.StepList() != nil || e.Err == nil)
	t.account()
	return c.err
}
