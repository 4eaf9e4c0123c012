package trace

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/cursor"
	"github.com/kubelog/kubelog/internal/decode"
	"github.com/kubelog/kubelog/internal/etcdtrace"
	"github.com/kubelog/kubelog/internal/number"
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
	c.bracedFields(root, e.Fields.Get("detail").Text())
	duration, start := e.Fields.Get("duration"), e.Fields.Get("start")
	total, n := number.FieldDuration(duration.Text())
	root.Duration = total
	if n == 0 {
		c.bad(e, "duration", duration.Text())
	}
	root.Start, ok = start.Time()
	if !ok {
		c.bad(e, "start", start.Text())
	}

	at, steps := root.Start, e.Fields.Get("steps")
	for step := range steps.Elems() {
		s := t.add(KindStep, 0)
		if s == nil {
			break
		}
		from := len(c.buf)
		c.buf = step.AppendTo(c.buf)
		name, fields, took, ok := etcdtrace.Step(c.buf[from:])
		s.Name = decode.Clip(name)
		s.Duration = took
		c.bracedFields(s, fields)
		if !ok {
			c.bad(e, "steps", c.buf[from:])
		}
		if !at.IsZero() {
			s.Start = at
			at = at.Add(s.Duration)
		}
	}
	t.Complete = c.err == nil && (steps.Kind() == kubelog.KindArray || e.Err == nil)
	t.account()
	return c.err
}
