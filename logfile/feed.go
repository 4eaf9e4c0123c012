package logfile

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"sync"
	"time"
)

const batchSize = 64 << 10

// A feed carries the printed text of one log from the goroutine that runs fill to the
// one that called Print. All its other methods are for the latter.
type feed struct {
	printing *printing
	batches  chan *batch
	ctx      context.Context
	stop     context.CancelFunc

	batch *batch // the last one received
	next  int    // of its marks

	// These are set before batches is closed.
	failure, stopped error
}

// A batch is text. That of its last event may go on in the next batches.
type batch struct {
	text   []byte
	marks  []mark
	memory int // what the feed holds while this batch is in use
}

// A mark is the beginning of an event's text.
type mark struct {
	offset int
	time   time.Time
}

// spareBatches lets feeds share their buffers. The last one back is the first to go out, as
// it may still be in the processor's cache.
type spareBatches struct {
	mu    sync.Mutex
	stack []*batch
}

func (s *spareBatches) get() *batch {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.stack) == 0 {
		return &batch{text: make([]byte, 0, batchSize)}
	}
	b := s.stack[len(s.stack)-1]
	s.stack = s.stack[:len(s.stack)-1]
	*b = batch{text: b.text[:0], marks: b.marks[:0]}
	return b
}

func (s *spareBatches) put(b *batch) {
	if b != nil && cap(b.text) == batchSize {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stack = append(s.stack, b)
	}
}

func (p *printing) newFeed() *feed {
	f := &feed{printing: p, batches: make(chan *batch)}
	f.ctx, f.stop = context.WithCancel(p.ctx)
	return f
}

func (f *feed) fill(l *Log) {
	defer close(f.batches)
	w := &batcher{feed: f, batch: f.printing.spare.get(), cursor: l.open(f.ctx, l.window(f.ctx), pace{})}
	printer, _ := f.printing.sparePrinters.Get().(Printer)
	if printer == nil {
		printer = f.printing.newPrinter()
	}
	for f.stopped == nil && w.cursor.next() {
		w.batch.marks = append(w.batch.marks, mark{len(w.batch.text), w.cursor.time})
		f.stopped = printer(w, w.cursor.event)
	}
	f.printing.sparePrinters.Put(printer)
	f.failure = w.cursor.close()
	w.cursor = nil
	// Nothing else is left of the log, and a merge may hold thousands like it.
	last := &batch{text: bytes.Clone(w.batch.text), marks: w.batch.marks, memory: len(w.batch.text)}
	w.batch.marks = nil
	f.printing.spare.put(w.batch)
	f.stopped = cmp.Or(f.stopped, f.send(last))
}

func (f *feed) send(b *batch) error {
	select {
	case f.batches <- b:
		return nil
	case <-f.ctx.Done():
		return f.ctx.Err()
	}
}

// A batcher is what a Printer writes to.
type batcher struct {
	feed   *feed
	batch  *batch
	cursor *cursor
}

func (w *batcher) Write(p []byte) (written int, err error) {
	for len(p)-written > batchSize-len(w.batch.text) && err == nil {
		room := batchSize - len(w.batch.text)
		w.batch.text = append(w.batch.text, p[written:written+room]...)
		written += room
		w.batch.memory = w.cursor.memory() + 2*batchSize
		err = w.feed.send(w.batch)
		w.batch = w.feed.printing.spare.get()
	}
	if err != nil {
		return written, err
	}
	w.batch.text = append(w.batch.text, p[written:]...)
	return len(p), nil
}

// receive takes the next batch, and reports whether there is one.
func (f *feed) receive() bool {
	f.printing.spare.put(f.batch)
	f.batch = <-f.batches
	f.next = 0
	return f.batch != nil
}

func (f *feed) advance() (time.Time, bool) {
	for f.batch == nil || f.next == len(f.batch.marks) {
		if !f.receive() {
			return time.Time{}, false
		}
	}
	f.next++
	return f.batch.marks[f.next-1].time, true
}

// writeEvent writes the event that advance went to.
func (f *feed) writeEvent(w io.Writer) error {
	start := f.batch.marks[f.next-1].offset
	for f.next == len(f.batch.marks) {
		_, err := w.Write(f.batch.text[start:])
		if err != nil || !f.receive() {
			return err
		}
		start = 0
	}
	_, err := w.Write(f.batch.text[start:f.batch.marks[f.next].offset])
	return err
}

func (f *feed) memory() int { return f.batch.memory }

// close waits for the goroutine, and returns the log's error.
func (f *feed) close() error {
	ended := f.ctx.Err() != nil || f.batch != nil // before the text did
	f.stop()
	for f.receive() {
	}
	if !ended {
		f.printing.stopped = cmp.Or(f.printing.stopped, f.stopped)
	}
	return f.failure
}
