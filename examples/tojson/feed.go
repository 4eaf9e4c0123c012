package main

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"time"

	"github.com/kubelog/kubelog/examples/internal/input"
	"github.com/kubelog/kubelog/k3slog"
)

const (
	batchSize = 64 << 10
	// feedMemory is about what a feed holds beside the text that its Reader has
	// read ahead, and unpackMemory what decompression adds.
	feedMemory   = 512 << 10
	unpackMemory = 1 << 20
)

// A feed is one log of a merge. A goroutine turns it into batches of JSON.
type feed struct {
	log     *input.Log
	rank    int       // settles ties
	time    time.Time // of the next event, or of the last that had one
	batches chan batch
	batch   batch // what is left of it
}

// A batch is lines of JSON. The last may go on in the next batch.
type batch struct {
	json   []byte
	times  []time.Time // of the lines that begin here
	memory int         // what the feed holds while this batch is in use
	last   bool
	err    error // why it is the last, if the log did not just end
}

func (f *feed) compare(g *feed) int { return cmp.Or(f.time.Compare(g.time), f.rank-g.rank) }

// start begins to decode, unless that has been done.
func (f *feed) start(ctx context.Context) {
	if f.batches != nil {
		return
	}
	f.batches = make(chan batch)
	go func() {
		b := batcher{ctx: ctx, batches: f.batches}
		b.err = f.log.Wrap(b.decode(f.log))
		// Nothing else is left of the log, and there may be thousands like it.
		b.json = bytes.Clone(b.json)
		b.memory, b.last = len(b.json), true
		_ = b.send() // it fails only if nobody is listening
	}()
}

// advance goes to the next event, and reports whether there is one.
func (f *feed) advance() bool {
	for len(f.batch.times) == 0 {
		if f.batch.last {
			return false
		}
		f.batch = <-f.batches
	}
	if t := f.batch.times[0]; !t.IsZero() {
		f.time = t
	}
	f.batch.times = f.batch.times[1:]
	return true
}

// writeEvent writes the event that advance went to.
func (f *feed) writeEvent(w io.Writer) error {
	for {
		if n := bytes.IndexByte(f.batch.json, '\n') + 1; n > 0 {
			_, err := w.Write(f.batch.json[:n])
			f.batch.json = f.batch.json[n:]
			return err
		}
		if _, err := w.Write(f.batch.json); err != nil {
			return err
		}
		f.batch = <-f.batches
	}
}

// A batcher is the goroutine's end of a feed.
type batcher struct {
	batch
	spare   batch // the one sent last, free again once the next has been taken
	ctx     context.Context
	batches chan<- batch
}

func (b *batcher) decode(l *input.Log) error {
	src, err := l.Open()
	if err != nil {
		return err
	}
	defer src.Close()
	base := feedMemory
	if !l.Growable {
		base += unpackMemory
	}
	text := &measured{Reader: src}
	r, p := k3slog.NewReader(text, &l.Options), newPrinter(b)
	for r.Scan() {
		e := r.Event()
		b.memory = max(b.memory, base+2*int(text.read-e.Offset)+len(e.Raw)) // buffers grow by doubling
		b.times = append(b.times, e.Time)
		p.event(e)
		if err := p.flush(); err != nil {
			return err
		}
	}
	return r.Err()
}

func (b *batcher) Write(p []byte) (int, error) {
	if b.json = append(b.json, p...); len(b.json) < batchSize {
		return len(p), nil
	}
	return len(p), b.send()
}

func (b *batcher) send() error {
	select {
	case b.batches <- b.batch:
		b.batch, b.spare = batch{json: b.spare.json[:0], times: b.spare.times[:0], memory: b.memory}, b.batch
		return nil
	case <-b.ctx.Done():
		return b.ctx.Err()
	}
}

// measured counts the bytes that have been read.
type measured struct {
	io.Reader
	read int64
}

func (m *measured) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.read += int64(n)
	return n, err
}
