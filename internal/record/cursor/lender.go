package cursor

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/arena"
)

// A Lender spares the allocations of parsing a cloned event, for a caller that keeps
// nothing of it. The zero value is ready.
type Lender struct {
	event kubelog.Event
	arena arena.Arena
}

// WithArena returns e if that has an arena. Otherwise it returns a copy that has one until the next call.
func (l *Lender) WithArena(e *kubelog.Event) *kubelog.Event {
	if arena.Of(e.Arena) != nil {
		return e
	}
	l.event = *e
	arena.Lend(&l.arena, &l.event.Arena)
	return &l.event
}
