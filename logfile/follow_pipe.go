package logfile

import (
	"context"
	"os"

	"github.com/kubelog/kubelog"
)

func isPipe(path string) bool {
	if path == "-" {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// readPipe yields the events of a pipe. For following, the end of ctx is no error.
func readPipe(ctx context.Context, path string, opts Options, yield func(*kubelog.Event, error) bool) {
	s, err := Find(ctx, []string{path}, &opts)
	if err != nil {
		if ctx.Err() == nil {
			yield(nil, err)
		}
		return
	}
	defer s.Close()
	failed := false
	for e, err := range s.Events(ctx) {
		if err != nil && err == ctx.Err() {
			break
		}
		failed = err != nil
		if !yield(e, err) {
			return
		}
	}
	if err := opts.Flush(); err != nil && !failed {
		yield(nil, err)
	}
}

// A pipedEvent is an event or an error of a pipe that is followed beside other logs. The
// zero value is that pipe's end.
type pipedEvent struct {
	event *kubelog.Event
	err   error
}

func (f *follower) startPipes(paths []string) {
	f.pipes = len(paths)
	f.piped = make(chan pipedEvent, 16)
	send := func(e *kubelog.Event, err error) bool {
		if e != nil {
			e = e.Clone()
		}
		select {
		case f.piped <- pipedEvent{e, err}:
			return true
		case <-f.ctx.Done():
			return false
		}
	}
	opts := f.set.opts
	opts.Flush = func() error { return nil } // that is for the follower's goroutine
	for _, path := range paths {
		go func() {
			readPipe(f.ctx, path, opts, send)
			send(nil, nil)
		}()
	}
}

// yieldPiped yields p, and some of what waits behind it.
func (f *follower) yieldPiped(p pipedEvent) {
	for waiting := len(f.piped); ; waiting-- {
		if p == (pipedEvent{}) {
			f.pipes--
		} else {
			f.emit(p.event, p.err)
		}
		if waiting == 0 {
			return
		}
		p = <-f.piped
	}
}
