package logfile

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"
)

const batchSize = 64 << 10

// A batch is printed text. That of its last event may go on in the next batches.
type batch struct {
	text   []byte
	starts []eventStart
	memory int   // what the feed holds while this batch is in use
	paused bool  // a live pipe has no more for now
	err    error // with which the Printer has ended
}

// An eventStart is where the text of an event begins in a batch.
type eventStart struct {
	offset int
	time   time.Time
}

// spareBatches lets all feeds share their buffers.
var spareBatches = sync.Pool{New: func() any { return &batch{text: make([]byte, 0, batchSize)} }}

func newBatch() *batch { return spareBatches.Get().(*batch) }

func (b *batch) release() {
	if cap(b.text) == batchSize {
		*b = batch{text: b.text[:0], starts: b.starts[:0]}
		spareBatches.Put(b)
	}
}

// A batcher is what the Printer of one part writes to.
type batcher struct {
	feed    *feed
	batches chan<- *batch
	batch   *batch
	cursor  *cursor
}

// print sends the text of all events of the cursor's part.
func (w *batcher) print(printer Printer) {
	w.batch = newBatch()
	var err error
	for err == nil && w.cursor.next() {
		w.batch.starts = append(w.batch.starts, eventStart{len(w.batch.text), w.cursor.time})
		err = printer(w, w.cursor.event)
	}
	last := w.batch
	if len(last.text) < batchSize/4 { // a merge may hold thousands of small logs
		last = &batch{text: bytes.Clone(last.text), starts: slices.Clone(last.starts)}
		w.batch.release()
	}
	last.memory = cap(last.text)
	last.err = err
	_ = w.send(last) // it fails only if nobody wants the text
	close(w.batches)
}

func (w *batcher) Write(p []byte) (written int, err error) {
	for len(p)-written > batchSize-len(w.batch.text) {
		room := batchSize - len(w.batch.text)
		w.batch.text = append(w.batch.text, p[written:written+room]...)
		written += room
		if err := w.flush(); err != nil {
			return written, err
		}
	}
	w.batch.text = append(w.batch.text, p[written:]...)
	return len(p), nil
}

// pause has the text so far written out.
func (w *batcher) pause() error {
	w.batch.paused = true
	return w.flush()
}

func (w *batcher) flush() error {
	full := w.batch
	full.memory = w.cursor.memory() + 3*batchSize // one is written, one waits and one is filled
	w.batch = newBatch()
	return w.send(full)
}

func (w *batcher) send(b *batch) error {
	select {
	case w.batches <- b:
		return nil
	case <-w.feed.closed:
		return context.Canceled
	}
}
