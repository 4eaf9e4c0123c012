package trace

import (
	"bytes"
	"log/slog"
	"strconv"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/attrs"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A Trace is the account of one slow operation, as a tree of spans. The zero
// value is ready for Parse.
//
// It is a [kubelog.Record], so it and any copy of it are valid as long as its event is.
// [Trace.Clone] makes one that lasts.
type Trace struct {
	_ struct{}

	// ID joins the lines of one block and nothing more: it is random, and can recur.
	// Before Kubernetes 1.8 there is none.
	ID int64
	// AuditID names the request of an apiserver's trace, from Kubernetes 1.22. It is the ID
	// of that request's klog.Audit, and the AuditID of its klog.HTTPRequest and klog.Timeout.
	AuditID kubelog.Text
	// Format is the event's, which tells etcd's traces from those of Kubernetes.
	Format kubelog.Format
	// Spans is in the order printed, so that a span follows its parent. Spans[0]
	// is the root. If the first line of a block is lost, the root has no name.
	Spans []Span
	// Complete reports whether the trace was read from its start to its end.
	// Before Kubernetes 1.19, most blocks have no END line and never are.
	Complete bool
}

// A Span is the whole trace, a trace nested in it, or a step.
type Span struct {
	_ struct{}

	// Name is for a step the point that was reached: "About to write a response"
	// is the time that it took to get there.
	Name kubelog.Text
	Kind Kind

	// Start and End are the best estimate of when the span ran. They are zero if
	// the trace does not say. etcd gives no times for its steps, so those are
	// laid end to end.
	Start, End time.Time
	// Duration is as printed. That of a nested trace overstates its time, as it runs on
	// until the block was printed.
	Duration time.Duration
	// Own is the time that no span within this one, and no trace that started
	// after it, accounts for. Unlike Duration, it adds up to the root's Duration,
	// if that is known.
	Own time.Duration

	// Parent is an index in Spans, or -1 for the root, whose Depth is 0.
	Parent, Depth int

	// Fields are all strings. The log does not quote them, so a user agent can
	// fake one; RawFields is the text that they were split from.
	Fields    kubelog.Fields
	RawFields kubelog.Text
}

// A Kind is the sort of a span.
type Kind uint8

// The kinds of span.
const (
	KindRoot Kind = iota
	KindNested
	KindStep
)

// String returns "root", "nested" or "step".
func (k Kind) String() string {
	if k > KindStep {
		return strconv.Itoa(int(k))
	}
	return [...]string{"root", "nested", "step"}[k]
}

// Parse reads the trace in e. It returns [kubelog.ErrFormat], and leaves t as it
// was, if e holds none. With any other error t holds what could be read: that is
// a [*kubelog.FieldError], or wraps [kubelog.ErrTooLong] for a trace with more
// than 4096 spans, 64 levels or 65536 fields.
func (t *Trace) Parse(e *kubelog.Event) error {
	switch {
	case word.HasPrefix(e.Message, "Trace["):
		return t.parseBlock(e)
	case word.HasPrefix(e.Message, `Trace "`):
		return t.parseUnnumbered(e)
	case word.HasPrefix(e.Message, "trace"):
		return t.parseEtcd(e)
	}
	return kubelog.ErrFormat
}

// SlowestStep returns the span below the root that has the most Own time, or nil
// if there is none. That can be a nested trace: the call to a webhook has no steps.
func (t *Trace) SlowestStep() *Span {
	var slowest *Span
	for i := 1; i < len(t.Spans); i++ {
		if s := &t.Spans[i]; slowest == nil || s.Own > slowest.Own {
			slowest = s
		}
	}
	return slowest
}

// Clone returns a copy of t that shares no memory with it or its event.
func (t *Trace) Clone() *Trace {
	c := &Trace{ID: t.ID, AuditID: bytes.Clone(t.AuditID), Format: t.Format, Complete: t.Complete}
	for _, s := range t.Spans {
		s.Name = bytes.Clone(s.Name)
		s.Fields = s.Fields.Clone()
		s.RawFields = bytes.Clone(s.RawFields)
		c.Spans = append(c.Spans, s)
	}
	return c
}

// RecordType implements [kubelog.Record].
func (*Trace) RecordType() string { return "Trace" }

// AppendAttrs implements [kubelog.Record]. It sums t up: id, audit_id, the root's name as
// operation, its start and took_ns, the name of the slowest_step, and complete.
func (t *Trace) AppendAttrs(dst []kubelog.Attr) []kubelog.Attr {
	list := attrs.List(dst)
	list.Int("id", t.ID)
	list.Text("audit_id", t.AuditID)
	if len(t.Spans) > 0 {
		list.Text("operation", t.Spans[0].Name)
		list.Time("start", t.Spans[0].Start)
		list.Duration("took_ns", t.Spans[0].Duration)
	}
	if step := t.SlowestStep(); step != nil {
		list.Text("slowest_step", step.Name)
	}
	list.Bool("complete", t.Complete)
	return list
}

// LogValue implements [slog.LogValuer].
func (t Trace) LogValue() slog.Value { return attrs.LogValue(&t) }
