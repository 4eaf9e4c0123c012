package logfile

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"github.com/kubelog/kubelog"
)

// partSize is about how large the parts of a file are. Tests lower it.
var partSize int64 = 8 << 20

// A Part is a run of the events of one log: all of them, unless it is large.
type Part struct {
	_   struct{}
	Log *Log
	// Index counts the parts of Log from 0, in their order.
	Index int

	rank    int // of Log in the Set
	stretch stretch
	cursor  *cursor
}

// Events yields the part's events, each valid until the next. Their Line and Offset are
// those of the whole log, but in a window Line may be 0: see [Options]. A second loop
// goes on where the first stopped.
func (p *Part) Events() iter.Seq[*kubelog.Event] {
	return func(yield func(*kubelog.Event) bool) {
		for p.cursor.next() && yield(p.cursor.event) {
		}
	}
}

// Each calls do with every part of every log, from several goroutines at once and in no
// set order. Every log has at least one part. Where a file is cut depends on the logs
// alone, not on the machine, and its parts together have the events of an unbroken
// reading. A Part is valid until do returns.
//
// An error from do ends the work. Each returns that, or the error of ctx, joined with
// those of the files that could not be read to their ends.
func (s *Set) Each(ctx context.Context, do func(*Part) error) error {
	s.resetProgress()
	work, stop := context.WithCancel(ctx)
	defer stop()

	var mu sync.Mutex
	var stopped error
	failures := make([]error, len(s.Logs))
	parts := make(chan *Part)
	var workers sync.WaitGroup
	for range s.opts.Workers {
		workers.Go(func() {
			for p := range parts {
				p.cursor = p.Log.open(work, p.stretch, pace{ahead: len(s.Logs) < s.opts.Workers})
				err := do(p)
				failure := p.cursor.close()
				mu.Lock()
				stopped = cmp.Or(stopped, err)
				failures[p.rank] = cmp.Or(failures[p.rank], failure)
				mu.Unlock()
				if err != nil {
					stop()
				}
			}
		})
	}
	for p := range s.parts(work) {
		parts <- p
	}
	close(parts)
	workers.Wait()
	return errors.Join(slices.Concat(s.errs, failures, []error{cmp.Or(stopped, ctx.Err())})...)
}

// parts yields the largest logs first, so that no core is left alone with one at the end.
func (s *Set) parts(ctx context.Context) iter.Seq[*Part] {
	return func(yield func(*Part) bool) {
		var total int64
		ranks := make([]int, len(s.Logs))
		for i, l := range s.Logs {
			ranks[i] = i
			total += l.Size
		}
		slices.SortStableFunc(ranks, func(a, b int) int { return cmp.Compare(s.Logs[b].Size, s.Logs[a].Size) })
		for _, rank := range ranks {
			l := s.Logs[rank]
			size := partSize
			// Cutting has a price, and many logs keep the cores busy without it.
			const manyLogs = 16
			if l.Size < total/manyLogs {
				size = uncut
			}
			index := 0
			for stretch := range l.stretches(ctx, size) {
				if ctx.Err() != nil || !yield(&Part{Log: l, Index: index, rank: rank, stretch: stretch}) {
					return
				}
				index++
			}
		}
	}
}
