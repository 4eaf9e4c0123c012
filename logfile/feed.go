package logfile

import (
	"cmp"
	"context"
	"time"
)

// batchesPerPart is how many batches may wait for the parts before theirs to be written.
const batchesPerPart = 96

// A feed carries the printed text of one log from the team that reads it to the goroutine that
// called Print. All its methods but fill are for the latter.
type feed struct {
	printing *printing
	parts    chan chan *batch // in their order
	failure  error            // of the log; it is set before parts is closed
	closed   chan struct{}    // when no more text is wanted
	stop     context.CancelFunc

	part  chan *batch // the current one, or nil
	batch *batch      // the last one received, or nil
	next  int         // of its starts
}

func (p *printing) startFeed(l *Log) *feed {
	f := &feed{printing: p, parts: make(chan chan *batch, 2*p.workers), closed: make(chan struct{})}
	ctx, stop := context.WithCancel(p.ctx)
	f.stop = stop
	go f.fill(ctx, l)
	return f
}

func (f *feed) fill(ctx context.Context, l *Log) {
	defer close(f.parts)
	p := f.printing
	var latest *batcher // which only the leader uses
	logPace := pace{ahead: p.workers > 1}
	waiting := 1
	if p.alone {
		logPace.onPause = func() error { return latest.pause() }
	}
	if p.workers > 1 && l.plan.CanCut && l.file.Seekable() {
		logPace.partSize = p.partSize
		waiting = batchesPerPart
	}
	t := team{ctx: ctx, logs: []*Log{l}, pace: logPace}
	t.begin = func(part *Part) func() {
		batches := make(chan *batch, waiting)
		f.parts <- batches
		w := &batcher{feed: f, batches: batches}
		latest = w
		return func() {
			printer, _ := p.sparePrinters.Get().(Printer)
			if printer == nil {
				printer = p.newPrinter()
			}
			w.cursor = part.cursor
			w.print(printer)
			p.sparePrinters.Put(printer)
		}
	}
	f.failure = t.run(p.workers)[l]
}

// receive takes the next batch, and reports whether there is one.
func (f *feed) receive() bool {
	p := f.printing
	if done := f.batch; done != nil {
		if done.paused {
			p.stopped = cmp.Or(p.stopped, p.out.Flush())
		}
		p.stopped = cmp.Or(p.stopped, done.err)
		done.release()
	}
	f.batch = nil
	f.next = 0
	for f.batch == nil && p.stopped == nil {
		if f.part == nil {
			f.part = <-f.parts
		}
		if f.part == nil {
			return false
		}
		f.batch = <-f.part
		if f.batch == nil && p.ctx.Err() != nil { // the part may be cut short, so those after it must not follow
			return false
		}
		if f.batch == nil {
			f.part = nil
		}
	}
	return f.batch != nil
}

func (f *feed) advance() (time.Time, bool) {
	for f.batch == nil || f.next == len(f.batch.starts) {
		if more := f.receive(); !more {
			return time.Time{}, false
		}
	}
	f.next++
	return f.batch.starts[f.next-1].time, true
}

// write writes the event that advance went to, and with toEnd all after it too.
func (f *feed) write(toEnd bool) {
	start := f.batch.starts[f.next-1].offset
	for toEnd || f.next == len(f.batch.starts) {
		f.writeText(f.batch.text[start:])
		if more := f.receive(); !more {
			return
		}
		start = 0
	}
	f.writeText(f.batch.text[start:f.batch.starts[f.next].offset])
}

func (f *feed) writeText(text []byte) {
	if p := f.printing; p.stopped == nil {
		_, p.stopped = p.out.Write(text)
	}
}

func (f *feed) memory() int { return f.batch.memory }

// close waits for the team, and returns the log's error.
func (f *feed) close() error {
	f.stop()
	close(f.closed)
	for range f.parts { // until fill has ended
	}
	return f.failure
}
