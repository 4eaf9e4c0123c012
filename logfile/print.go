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
	work, stop := context.WithCancel(ctx)
	defer stop()
	p := &printing{ctx: work, stop: stop, out: bufio.NewWriterSize(w, batchSize), newPrinter: newPrinter}
	switch {
	case len(s.Logs) != 1:
		p.merged(s.Logs, s.opts.Workers)
	case s.opts.Workers > 1:
		p.inRelay(w, s.Logs[0], s.opts.Workers)
	default:
		p.alone(s.Logs[0])
	}
	stopped := cmp.Or(p.stopped, p.out.Flush(), ctx.Err())
	return errors.Join(slices.Concat(s.errs, p.failures, []error{stopped})...)
}

// A printing is one call of Print.
type printing struct {
	ctx        context.Context
	stop       context.CancelFunc
	out        *bufio.Writer
	newPrinter func() Printer
	spare      spareBatches

	sparePrinters sync.Pool // of the logs that have ended, since a Printer can be large

	failures []error // of logs
	stopped  error   // of the output or a Printer
}

// alone prints a log on the caller's goroutine.
func (p *printing) alone(l *Log) {
	c := l.open(p.ctx, l.window(p.ctx), pace{onPause: p.out.Flush})
	printer := p.newPrinter()
	for p.stopped == nil && c.next() {
		p.stopped = printer(p.out, c.event)
	}
	failure := c.close()
	if p.out.Flush() == nil { // or else the pipe ended with the output's error
		p.failures = append(p.failures, failure)
	}
}

// merged prints logs that each have a goroutine.
func (p *printing) merged(logs []*Log, workers int) {
	m := merger[*feed]{early: min(workers, 4) - 1, open: func(i int) *feed {
		f := p.newFeed()
		go f.fill(logs[i])
		return f
	}}
	for _, l := range logs {
		m.add(l.Start)
	}
	m.run(func(f *feed) bool {
		p.stopped = cmp.Or(p.stopped, f.writeEvent(p.out))
		return p.stopped == nil
	}, func(err error) bool {
		p.failures = append(p.failures, err)
		return true
	})
}
