package trace

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/decode"
	"github.com/kubelog/kubelog/internal/number"
	"github.com/kubelog/kubelog/internal/word"
)

// parseEtcd reads an event with the message "trace[77] range", or from etcd 3.7
// "trace" and the fields trace_id and operation, and these:
//
//	"detail":"{range_begin:/a; }","duration":"412ms","start":"...","end":"...","steps":["..."]
func (t *Trace) parseEtcd(e *kubelog.Event) error {
	id, operation, ok := etcdPrefix(e.Message)
	if string(e.Message) == "trace" {
		id, ok = e.Fields.Get("trace_id").Int64()
		operation = e.Fields.Get("operation").Text()
	}
	if !ok {
		return kubelog.ErrFormat
	}
	root, c := t.begin(id, e), t.scratch
	root.Name = decode.Clip(operation)
	c.bracedFields(root, e.Fields.Get("detail").Text())
	duration, start := e.Fields.Get("duration"), e.Fields.Get("start")
	if root.Duration, ok = duration.Duration(); !ok {
		c.bad(e, "duration", duration.Text())
	}
	if root.Start, ok = start.Time(); !ok {
		c.bad(e, "start", start.Text())
	}

	at, steps := root.Start, e.Fields.Get("steps")
	for step := range steps.Elems() {
		s := t.add(KindStep, 0)
		if s == nil {
			break
		}
		from := len(c.buf)
		if c.buf = step.AppendTo(c.buf); !c.etcdStep(s, c.buf[from:]) {
			c.bad(e, "steps", c.buf[from:])
		}
		if !at.IsZero() {
			s.Start, at = at, at.Add(s.Duration)
		}
	}
	t.Complete = c.err == nil && (steps.Kind() == kubelog.KindArray || e.Err == nil)
	t.account()
	return c.err
}

// etcdPrefix reads "trace[77] ".
func etcdPrefix(b []byte) (id int64, rest []byte, ok bool) {
	if !word.Has(b, "trace[") {
		return 0, b, false
	}
	id, n := number.Int(b[6:])
	if n == 0 || !word.Has(b[6+n:], "] ") {
		return 0, b, false
	}
	return id, b[8+n:], true
}

// etcdStep reads a step, whose prefix and fields are optional:
//
//	trace[77] 'range keys from bolt db' {req_type:range; } (duration: 156ms)
func (c *scratch) etcdStep(s *Span, b []byte) bool {
	const label = "(duration: "
	_, b, _ = etcdPrefix(b)
	s.Name = decode.Clip(b)
	at := bytes.LastIndexByte(b, '(')
	if at < 0 || !word.Has(b[at:], label) || !word.Has(b, "'") {
		return false
	}
	var n int
	s.Duration, n = number.Duration(b[at+len(label):])
	// A name can hold an apostrophe, so it ends at the one before the fields.
	name := bytes.TrimRight(b[1:at], " ")
	if end := bytes.Index(name, []byte("' {")); end >= 0 {
		c.bracedFields(s, name[end+2:])
		name = name[:end+1]
	}
	s.Name = decode.Clip(bytes.TrimSuffix(name, []byte{'\''}))
	return n > 0
}
