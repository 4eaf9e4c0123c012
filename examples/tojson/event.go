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
	ownClock clock // for Event.Time, which may be in another zone than the other times
	trace    trace.Trace
	records  k3slog.Records
	last     lastOrigin
	order    []int          // scratch for distinct
	kept     kubelog.Fields // its result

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
	p.raw(`{"line":`)
	p.int(e.Line)
	if !e.Time.IsZero() {
		p.raw(`"time":`)
		p.buf = p.ownClock.append(p.buf, e.Time)
	}
	if !e.Received.IsZero() {
		p.raw(`"received":`)
		p.time(e.Received)
	}
	if e.Assumed != 0 {
		p.raw(assumedLists[e.Assumed])
	}
	if e.Level != kubelog.LevelUnknown {
		p.raw(`"level":`)
		p.word(e.Level.String())
	}
	if e.Format == kubelog.FormatPlain {
		p.raw(`"format":"plain",`)
	} else {
		p.raw(`"format":`)
		p.word(string(e.Format))
	}
	p.text(`"msg":`, e.Message)
	if p.withPattern {
		p.pattern = e.AppendPattern(p.pattern[:0])
		p.text(`"pattern":`, p.pattern)
	}
	p.caller(e.Caller)
	p.text(`"logger":`, e.Logger)
	if e.Thread != 0 {
		p.raw(`"thread":`)
		p.int(int64(e.Thread))
	}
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
		p.string(`"error":`, damage.Error())
	}
	p.close('}')
	p.endLine()
}

func (p *printer) caller(c kubelog.Caller) {
	if len(c.File) == 0 && c.Line == 0 {
		return
	}
	p.raw(`"caller":"`)
	p.escaped(c.File)
	if c.Line != 0 {
		p.buf = appendInt(append(p.buf, ':'), int64(c.Line))
	}
	p.raw(`",`)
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
	w.raw(`"origin":{`)
	w.string(`"source":`, o.Source)
	w.string(`"host":`, o.Host)
	w.string(`"program":`, o.Program)
	if o.PID != 0 {
		w.raw(`"pid":`)
		w.int(int64(o.PID))
	}
	w.string(`"stream":`, o.Stream)
	w.string(`"namespace":`, o.Namespace)
	w.string(`"pod":`, o.Pod)
	w.string(`"container":`, o.Container)
	w.close('}')
	_ = w.flush() // a Buffer takes everything
}

func (p *printer) spans(t *trace.Trace, problem error) {
	p.raw(`"trace":{`)
	p.raw(`"id":`)
	p.int(t.ID)
	p.raw(`"complete":`)
	p.bool(t.Complete)
	p.raw(`"spans":[`)
	for i := range t.Spans {
		s := &t.Spans[i]
		p.raw("{")
		p.text(`"name":`, s.Name)
		p.raw(`"kind":`)
		p.word(s.Kind.String())
		p.raw(`"depth":`)
		p.int(int64(s.Depth))
		if !s.Start.IsZero() {
			p.raw(`"start":`)
			p.time(s.Start)
		}
		p.raw(`"duration_ns":`)
		p.int(int64(s.Duration))
		p.raw(`"own_ns":`)
		p.int(int64(s.Own))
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
		p.string(`"problem":`, err.Error())
	}
}
