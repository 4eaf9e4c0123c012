package logfile

import (
	"context"
	"os"
	"sync"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/follow"
)

func isPipe(path string) bool {
	if path == "-" {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// readPipe yields the events of the pipe at path.
func readPipe(ctx context.Context, path string, opts Options, yield func(*kubelog.Event, error) bool) {
	s, err := Find(ctx, []string{path}, &opts)
	followPipe(ctx, s, err, yield)
}

// followPipe yields the events of the Set of one pipe, or the error with which finding that has failed. For
// following, the end of ctx is no error.
func followPipe(ctx context.Context, s *Set, err error, yield func(*kubelog.Event, error) bool) {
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
	if err := s.opts.Flush(); err != nil && !failed {
		yield(nil, err)
	}
}

// readPipes returns the events of pipes that are followed beside other logs, or nil for no pipes.
func readPipes(ctx context.Context, paths []string, opts Options) <-chan follow.Piped {
	if len(paths) == 0 {
		return nil
	}
	piped := make(chan follow.Piped, 16)
	send := func(e *kubelog.Event, err error) bool {
		if e != nil {
			e = e.Clone()
		}
		select {
		case piped <- follow.Piped{Event: e, Err: err}:
			return true
		case <-ctx.Done():
			return false
		}
	}
	var readers sync.WaitGroup
	for _, path := range paths {
		readers.Go(func() { readPipe(ctx, path, opts.withoutCallbacks(), send) })
	}
	go func() {
		readers.Wait()
		close(piped)
	}()
	return piped
}
