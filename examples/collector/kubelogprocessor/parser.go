package kubelogprocessor

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/collector/internal/attr"
	"github.com/kubelog/kubelog/examples/collector/internal/ids"
	"github.com/kubelog/kubelog/examples/collector/internal/typed"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/trace"
)

// A parser writes what an event says into the log record of its first line.
type parser struct {
	keepOriginal bool
	keepSecrets  bool
	redactor     kubelog.Redactor
	trace        trace.Trace
	audit        klog.Audit
	records      typed.Records
}

// redact takes the secrets out of an event, and out of the text that its record came with. All
// that fill writes is made from those two.
func (p *parser) redact(record plog.LogRecord, e *kubelog.Event) *kubelog.Event {
	redacted := p.redactor.Redact(e)
	if e.Format == kubelog.FormatPlain { // any other body gives way to the message
		p.redactLine(record.Body(), e.Raw, redacted.Raw)
	}
	if original, ok := record.Attributes().Get(attr.Original); ok {
		p.redactLine(original, e.Raw, redacted.Raw)
	}
	return redacted
}

// redactLine redacts the line that a record has come from. If that does not hold the record's raw
// text as it is, it may be only a part, and lack what shows a value to be secret.
func (p *parser) redactLine(line pcommon.Value, raw, redactedRaw kubelog.Text) {
	text := []byte(line.Str())
	switch {
	case raw.Equal(redactedRaw):
	case bytes.Contains(text, raw):
		text = bytes.Replace(text, raw, redactedRaw, 1)
	default:
		text = redactedRaw
	}
	if text = p.redactor.AppendRedacted(nil, text); string(text) != line.Str() {
		line.SetStr(attr.String(text))
	}
}

func (p *parser) fill(record plog.LogRecord, e *kubelog.Event) {
	if !p.keepSecrets {
		e = p.redact(record, e)
	}
	p.records.AddTo(record.Attributes(), e) // a message that has lost its header can be one too
	if e.Format == kubelog.FormatPlain {
		fillPlain(record, e)
		return
	}
	setTime(record, e)
	if e.Level != kubelog.LevelUnknown {
		record.SetSeverityNumber(plog.SeverityNumber(e.Level))
		record.SetSeverityText(e.Level.String())
	}
	setBody(record, e.Message)

	m := record.Attributes()
	m.EnsureCapacity(m.Len() + 5 + min(len(e.Fields), attr.MaxFields))
	m.PutStr(attr.Format, string(e.Format))
	attr.AddString(m, attr.CodeFile, string(e.Caller.File))
	attr.AddInt(m, attr.CodeLine, int64(e.Caller.Line))
	attr.AddInt(m, attr.ThreadID, int64(e.Thread))
	attr.AddString(m, attr.Logger, string(e.Logger))
	attr.AddString(m, attr.Assumed, e.Assumed.String())
	addOrigin(m, &e.Origin)

	dropped := attr.AddFields(m, e.Fields)
	record.SetDroppedAttributesCount(record.DroppedAttributesCount() + uint32(dropped))
	if e.Err != nil {
		attr.AddString(m, attr.Error, e.Err.Error())
	}
	audited := p.audit.Parse(e) != kubelog.ErrFormat
	if p.keepOriginal || e.Err != nil || dropped > 0 {
		original := e.Raw
		if audited {
			original = p.audit.AppendWithoutBodies(nil)
		}
		attr.AddString(m, attr.Original, string(original))
	}
	p.link(record, e, audited)
}

// fillPlain leaves an unknown line as it is, except that the envelope of a
// container runtime comes off: that may have split the line into several records.
func fillPlain(record plog.LogRecord, e *kubelog.Event) {
	if e.Origin.Stream == "" {
		return
	}
	text := attr.String(e.Raw)
	// What looked like a second envelope is the program's own prefix.
	if cri := strings.SplitN(record.Body().Str(), " ", 4); len(cri) == 4 && cri[2] == "F" && strings.Contains(cri[3], text) {
		text = cri[3]
	}
	if e.Err != nil {
		attr.AddString(record.Attributes(), attr.Error, e.Err.Error())
		attr.AddString(record.Attributes(), attr.Original, record.Body().Str())
	}
	record.Body().SetStr(text)
	setTime(record, e)
	addOrigin(record.Attributes(), &e.Origin)
}

// setBody saves a copy when the body ends in text, as that of most klog lines does.
func setBody(record plog.LogRecord, text []byte) {
	body := record.Body().Str()
	if at := len(body) - len(text); at >= 0 && body[at:] == string(text) && utf8.Valid(text) {
		record.Body().SetStr(body[at:])
	} else {
		record.Body().SetStr(attr.String(text))
	}
}

func setTime(record plog.LogRecord, e *kubelog.Event) {
	if t, ok := attr.Timestamp(e.Time); ok {
		record.SetTimestamp(t)
	}
}

// addOrigin adds what the envelopes in the body said.
func addOrigin(m pcommon.Map, o *kubelog.Origin) {
	attr.AddString(m, attr.IOStream, o.Stream)
	attr.AddString(m, attr.Host, o.Host)
	attr.AddString(m, attr.Program, o.Program)
	attr.AddInt(m, attr.PID, int64(o.PID))
	attr.AddString(m, attr.Namespace, o.Namespace)
	attr.AddString(m, attr.Pod, o.Pod)
	attr.AddString(m, attr.Container, o.Container)
}

// link points record at the spans that the connector makes of it, or of the same
// request. If audited is set, p.audit is that of e.
func (p *parser) link(record plog.LogRecord, e *kubelog.Event, audited bool) {
	if !record.TraceID().IsEmpty() {
		return
	}
	if audited && ids.HasSpan(&p.audit) {
		tree := ids.OfRequest(&p.audit)
		record.SetTraceID(tree.Trace)
		record.SetSpanID(tree.Span(0))
	} else if p.trace.Parse(e) != kubelog.ErrFormat {
		tree := ids.OfTrace(e, &p.trace)
		record.SetTraceID(tree.Trace)
		record.SetSpanID(tree.Span(0))
	} else if audit := attr.Get(record.Attributes(), typed.AuditID); audit != "" {
		record.SetTraceID(ids.OfAudit(audit))
	}
}
