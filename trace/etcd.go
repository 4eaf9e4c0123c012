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
	var b builder
	root := b.begin(t, id, e)
	root.Name = decode.Clip(operation)
	var f cursor.EtcdTraceFields
	f.Find(e.Fields)
	b.bracedFields(root, f.Detail.Text())
	total, n := number.FieldDuration(f.Duration.Text())
	root.Duration = total
	if n == 0 {
		b.badField("duration", f.Duration.Text())
	}
	root.Start, ok = f.StartTime(b.arena)
	if !ok {
		b.badField("start", f.Start.Text())
	}

	at := root.Start
	for step := range etcdtrace.Steps(f.StepList(), b.arena.Text()) {
		s := b.add(KindStep, 0)
		if s == nil {
			break
		}
		name, fields, took, ok := etcdtrace.Step(step)
		s.Name = decode.Clip(name)
		s.Duration = took
		b.bracedFields(s, fields)
		if !ok {
			b.badField("steps", step)
		}
		if !at.IsZero() {
			s.Start = at
			at = at.Add(s.Duration)
		}
	}
	t.Complete = b.err == nil && (f.StepList() != nil || e.Err == nil)
	t.account(b.arena)
	return b.err
}
