package logfile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/kubelog/kubelog"
)

// A Printer writes the text for one event, in any number of writes.
type Printer func(w io.Writer, e *kubelog.Event) error

// Print writes the text of all events to w, in the order of [Set.Events]. The text is made
// on all cores: each goroutine gets a Printer of its own from newPrinter, which they may
// call at the same time. One Printer can serve several logs in turn. Only one
// goroutine at a time writes to w. Print buffers its writes, but not while a pipe is quiet.
//
// An error from w or a Printer ends the work. Print returns that, or the error of ctx,
// joined with those of the files that could not be read to their ends.
func (s *Set) Print(ctx context.Context, w io.Writer, newPrinter func() Printer) error {
	s.resetProgress()
	p := &printing{
		ctx: ctx, newPrinter: newPrinter, workers: 1, partSize: max(s.opts.PartSize/4, 1), alone: len(s.Logs) == 1,
		out: bufio.NewWriterSize(w, batchSize/2), // so a whole batch is not copied
	}
	if p.alone {
		p.workers = min(s.opts.Workers, mostOnOneLog)
	}
	m := merger[*feed]{maxMemory: s.opts.mergeMemory, early: min(s.opts.Workers, 4) - 1}
	m.open = func(i int) *feed { return p.startFeed(s.Logs[i]) }
	for _, l := range s.Logs {
		m.add(l.Start)
	}
	errs := slices.Clone(s.errs)
	m.run(func(f *feed) bool {
		f.write(m.hasOneLeft())
		return p.stopped == nil
	}, func(err error) bool {
		errs = append(errs, err)
		return true
	})
	return errors.Join(append(errs, cmp.Or(p.stopped, p.out.Flush(), ctx.Err()))...)
}

// mostOnOneLog bounds the workers that share a log, and so the memory for the text of their parts.
const mostOnOneLog = 12

// A printing is one call of Print. Its out and stopped belong to the caller's goroutine.
type printing struct {
	ctx        context.Context
	newPrinter func() Printer
	alone      bool // there is one log, which may then be live, and gets all cores
	workers    int  // for each log
	partSize   int64

	sparePrinters sync.Pool // of the parts that have ended, since a Printer can be large

	out     *bufio.Writer
	stopped error // of the output or a Printer
}
