package kubelog

import (
	"slices"

	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/simd"
)

// An expiry ends the life of each event for all to see. It is used only under the race detector.
//
// An event's text mostly stays intact in the read buffer for a long time, and may be needed there. So
// the event gets a copy, which is then overwritten. Two copies take turns, so that the text of the
// event before the current one reads as expired too.
type expiry struct {
	current, previous eventCopy
	storage           Fields // that the event had before detach, since a Decoder may append to it
}

type eventCopy struct {
	text   []byte
	fields Fields
}

// detach points e at a copy of its text, which lasts until expire is called. Parts of Raw remain parts of it.
func (x *expiry) detach(e *Event) {
	c, raw := &x.current, e.Raw
	size := len(raw) + len(e.Message) + len(e.Logger) + len(e.Caller.File)
	for _, f := range e.Fields {
		size += len(f.Key) + len(f.Value.text)
	}
	c.text = append(slices.Grow(c.text[:0], size), raw...)
	move := func(t *Text) {
		if len(*t) == 0 {
			return
		}
		start := simd.Distance(raw, *t)
		if start < 0 || start > len(raw)-len(*t) {
			start = len(c.text)
			c.text = append(c.text, *t...)
		}
		*t = slices.Clip(c.text[start:][:len(*t)])
	}
	move(&e.Raw)
	move(&e.Message)
	move(&e.Logger)
	move(&e.Caller.File)
	x.storage = e.Fields[:0]
	c.fields = append(c.fields[:0], e.Fields...)
	for i := range c.fields {
		move(&c.fields[i].Key)
		move(&c.fields[i].Value.text)
	}
	if len(c.fields) > 0 {
		e.Fields = slices.Clip(c.fields)
	}
}

// expire overwrites the copy that detach has made of e, if it has made one since the last call.
func (x *expiry) expire(e *Event) {
	if len(x.current.text) == 0 {
		return
	}
	arena.Expire(x.current.text)
	e.Fields = x.storage
	x.current, x.previous = x.previous, x.current
	x.current.text = x.current.text[:0]
}
