package main

import (
	"bytes"
	"errors"
	"io"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/trace"
)

// A printer writes events, each with its trace and its typed record.
type printer struct {
	jsonWriter
	trace   trace.Trace
	records k3slog.Records
	last    lastOrigin
	order   []int          // scratch for distinct
	kept    kubelog.Fields // its result

	attrStack []kubelog.Attr // those of a record, and then of the list or group at hand
	attrText  []byte

	withPattern bool
	pattern     []byte
}

func newPrinter(out io.Writer) *printer { return &printer{jsonWriter: jsonWriter{out: out}} }

var assumedLists = [...]string{
	kubelog.AssumedYear:                       `"assumed":["year"],`,
	kubelog.AssumedZone:                       `"assumed":["zone"],`,
	kubelog.AssumedYear | kubelog.AssumedZone: `"assumed":["year","zone"],`,
}

func (p *printer) event(e *kubelog.Event) {
	p.open("", '{')
	p.always("line", e.Line)
	p.time("time", e.Time)
	p.time("received", e.Received)
	p.buf = append(p.buf, assumedLists[e.Assumed]...)
	if e.Level != kubelog.LevelUnknown {
		p.word("level", e.Level.String())
	}
	if e.Format == kubelog.FormatPlain {
		p.word("format", "plain")
	} else {
		p.word("format", string(e.Format))
	}
	p.text("msg", e.Message)
	if p.withPattern {
		p.pattern = e.AppendPattern(p.pattern[:0])
		p.text("pattern", p.pattern)
	}
	p.caller(e.Caller)
	p.text("logger", e.Logger)
	p.int("thread", int64(e.Thread))
	p.origin(&e.Origin)
	p.eventFields(e)

	damage := e.Err
	if err := p.trace.Parse(e); err != kubelog.ErrFormat {
		p.spans(&p.trace, err)
		if damage == nil && errors.Is(err, kubelog.ErrTooLong) {
			damage = err
		}
	} else {
		p.record(e)
	}
	if damage != nil {
		p.string("error", damage.Error())
	}
	p.close('}')
	p.endLine()
}

func (p *printer) caller(c kubelog.Caller) {
	if len(c.File) == 0 && c.Line == 0 {
		return
	}
	p.buf = append(p.buf, `"caller":"`...)
	p.escaped(c.File)
	if c.Line != 0 {
		p.buf = appendInt(append(p.buf, ':'), int64(c.Line))
	}
	p.buf = append(p.buf, '"', ',')
}

// lastOrigin holds the JSON of an origin, since the next event's is mostly the same.
type lastOrigin struct {
	jsonWriter
	origin kubelog.Origin
	json   bytes.Buffer
}

func (p *printer) origin(o *kubelog.Origin) {
	if *o != p.last.origin {
		p.last.set(o)
	}
	p.buf = append(p.buf, p.last.json.Bytes()...)
}

func (w *lastOrigin) set(o *kubelog.Origin) {
	w.origin = *o
	w.out = &w.json
	w.json.Reset()
	if *o == (kubelog.Origin{}) {
		return
	}
	w.open("origin", '{')
	w.string("source", o.Source)
	w.string("host", o.Host)
	w.string("program", o.Program)
	w.int("pid", int64(o.PID))
	w.string("stream", o.Stream)
	w.string("namespace", o.Namespace)
	w.string("pod", o.Pod)
	w.string("container", o.Container)
	w.close('}')
	_ = w.flush() // a Buffer takes everything
}

func (p *printer) spans(t *trace.Trace, problem error) {
	p.open("trace", '{')
	p.always("id", t.ID)
	p.bool("complete", t.Complete)
	p.open("spans", '[')
	for i := range t.Spans {
		s := &t.Spans[i]
		p.open("", '{')
		p.text("name", s.Name)
		p.word("kind", s.Kind.String())
		p.always("depth", int64(s.Depth))
		p.time("start", s.Start)
		p.always("duration_ns", int64(s.Duration))
		p.always("own_ns", int64(s.Own))
		p.fields(s.Fields)
		p.close('}')
	}
	p.close(']')
	p.problem(problem)
	p.close('}')
}

// problem writes the error of a Parse method. The event itself is not damaged.
func (p *printer) problem(err error) {
	if err != nil {
		p.string("problem", err.Error())
	}
}
