package trace

import (
	"cmp"
	"fmt"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/arena"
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

// A builder fills in one Trace from one event. All memory that it takes is the event's.
type builder struct {
	*Trace
	event *kubelog.Event
	err   error // the first

	arena      *arena.Arena
	spanPool   *arena.Pool[Span]
	fieldPool  *arena.Pool[kubelog.Field]
	fieldCount int
}

// begin starts t as a trace that has only its root, which it returns.
func (b *builder) begin(t *Trace, id int64, e *kubelog.Event) *Span {
	b.Trace = t
	b.event = e
	b.arena = arena.Of(e.Arena)
	b.spanPool = arena.PoolOf[Span](b.arena)
	b.fieldPool = arena.PoolOf[kubelog.Field](b.arena)
	*t = Trace{ID: id, Format: e.Format, Spans: b.spanPool.Extend(nil)}
	t.Spans[0].Parent = -1
	return &t.Spans[0]
}

// add returns a new span, or nil if the trace is full. Pointers to earlier spans go stale.
func (b *builder) add(kind Kind, parent int) *Span {
	depth := b.Spans[parent].Depth + 1
	switch {
	case len(b.Spans) == maxSpans:
		b.fail(errSpans)
	case depth > maxDepth:
		b.fail(errDepth)
	default:
		b.Spans = b.spanPool.Extend(b.Spans)
		s := &b.Spans[len(b.Spans)-1]
		s.Kind = kind
		s.Parent = parent
		s.Depth = depth
		return s
	}
	return nil
}

// addField gives s one more field. Spans get theirs one after the other.
func (b *builder) addField(s *Span, key, value []byte) bool {
	if b.fieldCount == maxFields {
		b.fail(errFields)
		return false
	}
	b.fieldCount++
	s.Fields = b.fieldPool.Extend(s.Fields)
	f := &s.Fields[len(s.Fields)-1] // filled in place, which is much faster than a copy
	f.Key = decode.Clip(key)
	f.Value = kubelog.StringValue(value)
	return true
}

func (b *builder) fail(err error) { b.err = cmp.Or(b.err, err) }

func (b *builder) badField(field string, text []byte) {
	if b.err == nil {
		b.err = decode.BadField(b.event, field, text)
	}
}
