package follow

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/pathname"
)

// A session is what the parts of one run share: its settings, its output and its clock.
type session struct {
	*Config
	ctx   context.Context // also ends when the loop is left
	stop  context.CancelFunc
	yield func(*kubelog.Event, error) bool
	alarm alarm

	left    bool // the caller's loop wants no more
	broken  bool // Flush has failed, so what was yielded may not have been delivered
	unsaved bool // the state has changed
	saveDue atomic.Bool
}

func newSession(ctx context.Context, cfg *Config, yield func(*kubelog.Event, error) bool) *session {
	s := &session{Config: cfg, yield: yield}
	s.ctx, s.stop = context.WithCancel(ctx)
	s.saveDue.Store(true)
	return s
}

// emit yields an event or an error, unless the loop has been left.
func (s *session) emit(e *kubelog.Event, err error) {
	if s.left {
		return
	}
	if more := s.yield(e, err); !more {
		s.leave()
	}
}

// fail yields the error of one file.
func (s *session) fail(name string, err error) { s.emit(nil, pathname.Error(name, err)) }

func (s *session) leave() {
	s.left = true
	s.stop()
}

// An alarm is when there will be work even if no file changes. Each round of the loop sets it anew.
type alarm struct{ at time.Time }

func (a *alarm) clear() { a.at = time.Time{} }

// set sees to it that the loop runs again no later than t.
func (a *alarm) set(t time.Time) {
	if a.at.IsZero() || t.Before(a.at) {
		a.at = t
	}
}

// dueOrSet reports whether t has come, and otherwise sets the alarm for it.
func (a *alarm) dueOrSet(t time.Time) (due bool) {
	if time.Now().Before(t) {
		a.set(t)
		return false
	}
	return true
}

// ring returns a channel that gets a value when the alarm is due.
func (a *alarm) ring() <-chan time.Time {
	if a.at.IsZero() {
		return nil
	}
	return time.After(time.Until(a.at))
}
