package logfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"
	"time"

	"github.com/kubelog/kubelog/logfile/internal/bundle"
	"github.com/kubelog/kubelog/logfile/internal/pathname"
)

// A Set is the logs that [Find] found. Its fields are for reading only. Use it from one
// goroutine at a time, but for Progress. A pipe gives its events only once.
type Set struct {
	_ struct{}

	// Logs is in the order of their paths, but the files of one Series are oldest first.
	Logs []*Log
	// Skipped lists the other files in the folders and bundles.
	Skipped []Skip

	opts         Options
	workingDir   string
	walker       bundle.Walker
	spareReaders readerPools
	errs         []error // of the files that Find could not read

	done, total atomic.Int64
}

// A Skip is a file that is not read.
type Skip struct {
	_      struct{}
	Name   string
	Reason string // for people, such as "empty"
}

// ErrNoLogs is wrapped by the error of [Find] and [FindFS] if they could read all files and none is a log.
var ErrNoLogs = errors.New("no log found")

// Find returns the logs at paths: files, folders, pipes, bundles, or "-" for standard
// input. A file that is named is always a log. Close the Set after use.
//
// Find fails only if ctx ends, or if it finds no log. Otherwise the errors of single files come
// with each reading of the Set. An error that wraps [ErrNoLogs] comes with an empty Set, which
// lists the files that were Skipped and need not be closed.
func Find(ctx context.Context, paths []string, opts *Options) (*Set, error) {
	return newSet(opts).find(ctx, len(paths) == 1, func(w *bundle.Walker) { w.Walk(ctx, paths) })
}

// FindFS is [Find] for all files of fsys, such as an embed.FS or a bucket of some cloud. For one folder of
// it, use [fs.Sub]. The logs are named by their paths in fsys, which may be opened several times, and
// from several goroutines at once. Links are followed only if fsys is on disk.
func FindFS(ctx context.Context, fsys fs.FS, opts *Options) (*Set, error) {
	s := newSet(opts)
	s.workingDir = "/" // no folder above fsys says anything of its senders
	return s.find(ctx, false, func(w *bundle.Walker) { w.WalkFS(ctx, fsys) })
}

func newSet(opts *Options) *Set {
	s := &Set{opts: opts.withDefaults()}
	s.workingDir, _ = os.Getwd() // without it, only the given part of a path names the sender
	s.walker.Stdin = s.opts.Stdin
	s.walker.Exclude = s.opts.Exclude
	s.walker.Skip = s.skip
	s.walker.Fail = s.fail
	return s
}

// find fills s with what walk visits, and returns what Find does. alone is set if walk has just one path.
func (s *Set) find(ctx context.Context, alone bool, walk func(*bundle.Walker)) (*Set, error) {
	found := make(chan struct{})
	go func() { // a pipe may block for longer than ctx lasts
		defer close(found)
		s.gather(ctx, alone, walk)
	}()
	select {
	case <-found:
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		go func() {
			<-found
			s.Close()
		}()
		return nil, err
	}
	if len(s.Logs) > 0 {
		return s, nil
	}
	s.Close()
	switch {
	case len(s.errs) > 0:
		return nil, errors.Join(s.errs...)
	case len(s.Skipped) > 0:
		return s, fmt.Errorf("%w: every file was skipped, such as %s: %s", ErrNoLogs, s.Skipped[0].Name, s.Skipped[0].Reason)
	}
	return s, fmt.Errorf("%w: the paths hold no files", ErrNoLogs)
}

func (s *Set) gather(ctx context.Context, alone bool, walk func(*bundle.Walker)) {
	s.walker.Visit = func(f *bundle.File, text io.Reader) bool {
		if f.Pipe && alone { // it may be live, and has nobody to borrow from
			s.Logs = append(s.Logs, s.newLog(f))
			return true
		}
		return s.visit(f, text)
	}
	walk(&s.walker)
	settleCalendar(ctx, s.Logs, s.Logs)
	for _, l := range s.Logs {
		l.Size = l.file.Size
		l.Start = l.oldest()
	}
}

// visit adds f if it was named or is a log.
func (s *Set) visit(f *bundle.File, text io.Reader) bool {
	l := s.newLog(f)
	err := l.survey(text)
	switch {
	case l.plan.WhyNoLog == "" || f.Named:
		s.Logs = append(s.Logs, l) // an error comes again when it is read
		return true
	case err != nil:
		s.fail(f.Name, err)
	default:
		s.skip(f.Name, l.plan.WhyNoLog)
	}
	return false
}

func (s *Set) skip(name, reason string) {
	s.Skipped = append(s.Skipped, Skip{Name: name, Reason: reason})
}
func (s *Set) fail(name string, err error) { s.errs = append(s.errs, pathname.Error(name, err)) }

// Close releases the bundles and the temporary file, if there is one.
func (s *Set) Close() error { return s.walker.Close() }

// TimeRange returns the times of the first and the last event of all logs, whatever the
// window. They are zero if no event has a time. For that it reads the logs to their
// ends, and keeps what pipes hold until Close.
func (s *Set) TimeRange(ctx context.Context) (start, end time.Time, err error) {
	for _, l := range s.Logs {
		if !l.Pipe {
			continue
		}
		if err := s.walker.Drain(ctx, l.file); err != nil {
			return start, end, pathname.Error(l.Name, err)
		}
		l.Pipe = false
		l.Size = l.file.Size
	}
	forEach(s.Logs, func(l *Log) { l.measure(ctx) })
	for _, l := range s.Logs {
		if l.first.IsZero() {
			continue
		}
		if start.IsZero() || l.oldest().Before(start) {
			start = l.oldest()
		}
		if end.IsZero() || l.newest().After(end) {
			end = l.newest()
		}
	}
	return start, end, ctx.Err()
}

// SetWindow replaces the Since and the Until of the Options.
func (s *Set) SetWindow(since, until time.Time) {
	s.opts.Since = since
	s.opts.Until = until
}

// Progress returns how many bytes the current reading has covered, and how many there
// are, or 0 if that is not known. It may be called from any goroutine.
func (s *Set) Progress() (done, total int64) { return s.done.Load(), s.total.Load() }

func (s *Set) resetProgress() {
	var total int64
	for _, l := range s.Logs {
		if l.Pipe {
			total = 0
			break
		}
		total += l.Size
	}
	s.done.Store(0)
	s.total.Store(total)
}
