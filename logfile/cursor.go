package logfile

import (
	"context"
	"io"
	"math"
	"sync/atomic"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/live"
	"github.com/kubelog/kubelog/logfile/internal/pathname"
)

// A cursor goes through the events of a log that are within the window, a part at a time.
type cursor struct {
	log    *Log
	source source
	reader *reader // nil once the log has ended
	sorter *sorter // or nil. It stands in for the reader of a log that is newest first
	closer io.Closer
	file   *sharedFile // if the log is cut
	err    error

	span   span    // of the current part
	cutter *cutter // finds the end of the part; nil if span has that already
	// atCut is set when the part has ended. The reader's event is then the first of the next.
	atCut, peeked bool

	started bool
	leads   bool // it goes through all of the log, so its counts are the log's
	counts  eventCounts

	event *kubelog.Event
	time  time.Time // of event, or of the last one before it that had a time
}

// A span is the events of a log whose offsets are from start on and before end.
type span struct {
	from       kubelog.Checkpoint // at or before start
	time       time.Time          // of the last event before from that had one
	start, end int64
}

// A source is the text of a log as a Reader gets it.
type source struct {
	ctx       context.Context
	text      io.Reader
	offset    int64
	cancelled bool // what the Reader gives from now on may be cut short
}

func (s *source) Read(p []byte) (n int, err error) {
	err = s.ctx.Err()
	if err == nil {
		n, err = s.text.Read(p)
	}
	s.offset += int64(n)
	s.cancelled = err != nil && err == s.ctx.Err()
	return n, err
}

type seekableSource struct {
	*source
	io.Seeker
}

// A sharedFile is open until the last cursor in it is closed. All parts are read from one open
// file, since rotation may give its name to another in the meantime.
type sharedFile struct {
	io.ReaderAt
	closer  io.Closer
	cursors atomic.Int64
}

func (f *sharedFile) Close() error {
	if left := f.cursors.Add(-1); left > 0 {
		return nil
	}
	return f.closer.Close()
}

// A pace says how a whole log is read.
type pace struct {
	ahead    bool         // decompress on another core
	onPause  func() error // if not nil, a pipe may be live; see live.NewReader
	partSize int64        // or 0 for one part
}

func (l *Log) newCursor(ctx context.Context, s span) *cursor {
	return &cursor{log: l, span: s, time: s.time, source: source{ctx: ctx}}
}

// open returns a cursor at the start of l. Only such a one adds to the progress.
func (l *Log) open(ctx context.Context, p pace) *cursor {
	c := l.newCursor(ctx, span{end: math.MaxInt64})
	c.leads = true
	text, err := l.file.Open(&l.set.done)
	if err != nil {
		c.err = err
		return c
	}
	if l.Pipe {
		text = live.NewReader(ctx, text, p.onPause)
	} else if p.ahead && !l.file.Seekable() {
		text = live.NewReader(ctx, text, nil)
	}
	c.source.text = text
	c.closer = text
	c.reader = l.takeReader()
	c.reader.ResetWithPlan(&c.source, &l.plan)
	if p.partSize > 0 && l.plan.CanCut && l.file.Seekable() {
		c.file = &sharedFile{ReaderAt: text.(io.ReaderAt), closer: text}
		c.file.cursors.Store(1)
		c.closer = c.file
		c.cutter = &cutter{partSize: p.partSize, fileSize: l.Size}
		c.span.end = c.cutter.dueAfter(0)
	}
	return c
}

// openSpan returns a cursor for one part of l. It must be counted among the cursors of the file.
func (l *Log) openSpan(ctx context.Context, file *sharedFile, s span) *cursor {
	c := l.newCursor(ctx, s)
	text := io.NewSectionReader(file, 0, math.MaxInt64)
	c.source.text = text
	c.closer = file
	c.reader = l.takeReader()
	_ = c.reader.Resume(seekableSource{&c.source, text}, s.from) // the Reader ends with any error
	return c
}

// next advances to the next event of the part, and reports whether there is one.
func (c *cursor) next() bool {
	for c.reader != nil && !c.atCut {
		e := c.read()
		if e == nil || (c.source.cancelled && !c.log.Pipe) {
			c.end()
			break
		}
		if e.Offset >= c.span.end {
			c.atCut = c.cutter == nil || c.cutter.cutsBefore(e, c)
			if c.atCut {
				break
			}
		}
		c.counts.add(e)
		if !e.Time.IsZero() {
			c.time = e.Time
		}
		if e.Offset < c.span.start || !c.log.set.opts.inWindow(c.time) {
			continue
		}
		c.log.completeOrigin(&e.Origin)
		c.event = e
		return true
	}
	return false
}

// read returns the next event of the log, or nil.
func (c *cursor) read() *kubelog.Event {
	switch {
	case c.sorter != nil:
		return c.sorter.next()
	case c.peeked:
		c.peeked = false
		return c.reader.Event()
	}
	if more := c.reader.Scan(); !more {
		return nil
	}
	if !c.started && c.reader.NewestFirst() {
		c.sorter = c.log.newSorter(c.source.ctx, c.reader.Reader)
		return c.sorter.next()
	}
	c.started = true
	return c.reader.Event()
}

func (c *cursor) end() {
	c.err = c.reader.Err()
	if c.sorter != nil {
		c.err = c.sorter.err
	}
	c.releaseReader()
}

func (c *cursor) releaseReader() {
	c.log.set.releaseReader(c.reader)
	c.reader = nil
	c.event = nil
}

// isInLastPart reports whether c will look for no further cut.
func (c *cursor) isInLastPart() bool { return c.span.end == math.MaxInt64 }

// skim passes over the rest of the part. It returns where the part is, and whether that rest had
// an event within the window.
func (c *cursor) skim() (s span, hasEvents bool) {
	for c.next() {
		hasEvents = true
	}
	s = c.span
	s.end = math.MaxInt64
	if c.atCut {
		s.end = c.cutter.next.start
	}
	return s, hasEvents
}

// nextPart goes on to the next part, and reports whether there is one.
func (c *cursor) nextPart() bool {
	if c.isInLastPart() {
		return false
	}
	c.skim()
	if !c.atCut {
		return false
	}
	c.span = c.cutter.next
	c.span.end = c.cutter.dueAfter(c.span.start)
	c.atCut = false
	c.peeked = true
	return true
}

// close returns the error that ended the log, with its name, unless ctx did that.
func (c *cursor) close() error {
	if c.leads {
		c.log.counts = c.counts
	}
	c.releaseReader()
	if c.closer != nil {
		c.closer.Close() // it was only read
	}
	if c.sorter != nil {
		c.sorter.stop()
	}
	if c.source.ctx.Err() != nil {
		return nil
	}
	return pathname.Error(c.log.Name, c.err)
}

// memory estimates what c holds.
func (c *cursor) memory() int {
	const reader, decompressor = 256 << 10, 256 << 10
	size := reader
	if !c.log.file.Seekable() {
		size += decompressor
	}
	if c.sorter != nil {
		return size + int(min(2*c.source.offset, int64(c.log.set.opts.runSize)))
	}
	if c.event != nil {
		size += 2*int(min(max(c.source.offset-c.event.Offset, 0), 64<<20)) + len(c.event.Raw) // buffers grow by doubling
	}
	return size
}
