package logfile

import (
	"context"
	"iter"
	"time"

	"github.com/kubelog/kubelog"
)

// Events yields the events of all logs, merged by time. Each log keeps its own order,
// unless it is newest first, and an event without a time stays behind the one before it.
// An event is valid until the next is yielded; see [kubelog.Event.Clone].
//
// An error comes with a nil event, and ends only the log that it names. When ctx ends,
// its error is the last.
func (s *Set) Events(ctx context.Context) iter.Seq2[*kubelog.Event, error] {
	return s.events(ctx, true)
}

// EventsByLog is as [Set.Events], but it yields all of one log before the next, and takes those by their starts. So
// it needs the memory of one log, however many overlap.
func (s *Set) EventsByLog(ctx context.Context) iter.Seq2[*kubelog.Event, error] {
	return s.events(ctx, false)
}

func (s *Set) events(ctx context.Context, merged bool) iter.Seq2[*kubelog.Event, error] {
	return func(yield func(*kubelog.Event, error) bool) {
		s.resetProgress()
		for _, err := range s.errs {
			if !yield(nil, err) {
				return
			}
		}
		var p pace
		if len(s.Logs) == 1 {
			p = pace{ahead: s.opts.Workers > 1, onPause: s.opts.pause}
		}
		wanted := true
		m := merger[*cursor]{maxMemory: s.opts.mergeMemory, oneAtATime: !merged, open: func(i int) *cursor { return s.Logs[i].open(ctx, p) }}
		for _, l := range s.Logs {
			m.add(l.Start)
		}
		m.run(func(c *cursor) bool {
			wanted = yield(c.event, nil)
			return wanted
		}, func(err error) bool {
			wanted = yield(nil, err)
			return wanted
		})
		if wanted && ctx.Err() != nil {
			yield(nil, ctx.Err())
		}
	}
}

func (c *cursor) advance() (time.Time, bool) {
	ok := c.next()
	return c.time, ok
}
