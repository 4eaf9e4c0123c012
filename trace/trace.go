package trace

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// Limits of one trace.
const (
	maxSpans  = 4096
	maxDepth  = 64
	maxFields = 16 * decode.MaxFields
)

var (
	errSpans  = fmt.Errorf("%w: more than %d spans in a trace", kubelog.ErrTooLong, maxSpans)
	errDepth  = fmt.Errorf("%w: traces nested more than %d deep", kubelog.ErrTooLong, maxDepth)
	errFields = fmt.Errorf("%w: more than %d fields in a trace", kubelog.ErrTooLong, maxFields)
)

// A Trace is the account of one slow operation, as a tree of spans. The zero
// value is ready for Parse, and reusing it saves allocations.
//
// Its Spans are valid while the event is, and until the next Parse into it. A plain
// copy shares them; [Trace.Clone] makes one that lasts.
type Trace struct {
	_ struct{}

	// ID joins the lines of one block and nothing more: it is random, and can recur.
	// Before Kubernetes 1.8 there is none.
	ID int64
	// Format is the event's, which tells etcd's traces from those of Kubernetes.
	Format kubelog.Format
	// Spans is in the order printed, so that a span follows its parent. Spans[0]
	// is the root. If the first line of a block is lost, the root has no name.
	Spans []Span
	// Complete reports whether the trace was read from its start to its end.
	// Before Kubernetes 1.19, most blocks have no END line and never are.
	Complete bool

	scratch *scratch
}

// scratch is the memory that Parse reuses.
type scratch struct {
	fields  kubelog.Fields
	buf     []byte
	covered []interval
	dates   stamp.ISOMemo
	err     error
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
	// Duration is as printed. For a nested trace that is too long: it runs on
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
	c := &Trace{ID: t.ID, Format: t.Format, Complete: t.Complete}
	for _, s := range t.Spans {
		s.Name = bytes.Clone(s.Name)
		s.Fields = s.Fields.Clone()
		s.RawFields = bytes.Clone(s.RawFields)
		c.Spans = append(c.Spans, s)
	}
	return c
}

// begin starts a trace that has only its root.
func (t *Trace) begin(id int64, e *kubelog.Event) *Span {
	if t.scratch == nil {
		t.scratch = new(scratch)
	}
	s := t.scratch
	s.fields = s.fields[:0]
	s.buf = s.buf[:0]
	s.err = nil
	t.ID = id
	t.Format = e.Format
	t.Complete = false
	t.Spans = append(t.Spans[:0], Span{Parent: -1})
	return &t.Spans[0]
}

// add returns a new span, or nil if the trace is full.
func (t *Trace) add(kind Kind, parent int) *Span {
	depth := t.Spans[parent].Depth + 1
	switch {
	case len(t.Spans) == maxSpans:
		t.scratch.fail(errSpans)
	case depth > maxDepth:
		t.scratch.fail(errDepth)
	default:
		t.Spans = append(t.Spans, Span{})
		s := &t.Spans[len(t.Spans)-1]
		s.Kind = kind
		s.Parent = parent
		s.Depth = depth
		return s
	}
	return nil
}

func (s *scratch) fail(err error) { s.err = cmp.Or(s.err, err) }

func (s *scratch) badField(e *kubelog.Event, field string, text []byte) {
	if s.err == nil {
		s.err = decode.BadField(e, field, text)
	}
}
