package logfile

import (
	"context"
	"io"
	"math"
	"sync/atomic"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/logfile/internal/live"
	"github.com/kubelog/kubelog/logfile/internal/pathname"
)

// A scanner is a kubelog.Reader, or what stands in for one.
type scanner interface {
	Scan() bool
	Event() *kubelog.Event
	Err() error
}

// A cursor goes through the events of one stretch of a log, within the window.
type cursor struct {
	log     *Log
	stretch stretch
	source  source
	scanner scanner // nil if the log could not be opened
	sorter  *sorter // if that is the scanner
	closer  io.Closer
	err     error

	windowed, namesSender bool

	event *kubelog.Event
	time  time.Time // of event, or of the last one before it that had a time
}

// A source is the text of a log as a Reader gets it.
type source struct {
	ctx       context.Context
	text      io.Reader
	offset    int64
	cancelled bool // what the Reader gives from now on may be cut short

	// The next uncounted bytes that are read are added to progress.
	progress  *atomic.Int64
	uncounted int64
}

func (s *source) count(bytes int64) {
	bytes = min(bytes, s.uncounted)
	if bytes > 0 {
		s.uncounted -= bytes
		s.progress.Add(bytes)
	}
}

func (s *source) Read(p []byte) (n int, err error) {
	err = s.ctx.Err()
	if err == nil {
		n, err = s.text.Read(p)
	}
	s.offset += int64(n)
	s.count(int64(n))
	s.cancelled = err != nil && err == s.ctx.Err()
	return n, err
}

// A pace says how a whole log is read.
type pace struct {
	ahead   bool         // decompress on another core
	onPause func() error // if not nil, a pipe may be live; see live.NewReader
}

func (l *Log) open(ctx context.Context, s stretch, p pace) *cursor {
	c := &cursor{log: l, stretch: s, time: s.time}
	c.source = source{ctx: ctx, progress: &l.set.done, uncounted: s.size}
	c.windowed = l.set.opts.hasWindow()
	c.namesSender = l.namesSender()
	if s.whole() {
		c.stretch.end = math.MaxInt64
		c.err = c.openWhole(ctx, p)
	} else {
		c.err = c.openStretch()
	}
	return c
}

func (c *cursor) openWhole(ctx context.Context, p pace) error {
	f := c.log.file
	text, err := f.Open(&c.log.set.done)
	if err != nil {
		return err
	}
	if f.Pipe {
		text = live.NewReader(ctx, text, p.onPause)
	} else if p.ahead && !f.Seekable() {
		text = live.NewReader(ctx, text, nil)
	}
	c.source.text = text
	c.closer = text
	c.scanner = &opening{c, k3slog.NewReader(&c.source, &c.log.options)}
	return nil
}

// An opening is a cursor's scanner until the first event, which shows whether the log needs
// a sorter. It then puts that or the Reader in its place.
type opening struct {
	cursor *cursor
	*kubelog.Reader
}

func (o *opening) Scan() bool {
	c := o.cursor
	c.scanner = o.Reader
	if !o.Reader.Scan() {
		return false
	}
	if !o.NewestFirst() {
		return true
	}
	c.sorter = c.log.newSorter(c.source.ctx, o.Reader)
	c.scanner = c.sorter
	return c.sorter.Scan()
}

func (c *cursor) openStretch() error {
	s, err := c.log.newSkipper(&c.source, c.stretch.from, lookahead)
	if err != nil {
		return err
	}
	c.scanner = s.Reader
	c.closer = s
	return nil
}

// next advances to the next event, and reports whether there is one.
func (c *cursor) next() bool {
	for c.scanner != nil && c.scanner.Scan() {
		e := c.scanner.Event()
		if e.Offset >= c.stretch.end || c.source.cancelled && !c.log.Pipe {
			break
		}
		if !e.Time.IsZero() {
			c.time = e.Time
		}
		if e.Offset < c.stretch.start || c.windowed && !c.log.set.opts.inWindow(c.time) {
			continue
		}
		if c.namesSender {
			c.log.completeOrigin(&e.Origin)
		}
		c.event = e
		return true
	}
	if c.scanner != nil {
		c.err = c.scanner.Err()
		c.scanner = nil
	}
	return false
}

// close returns the error that ended the log, with its name, unless ctx did that.
func (c *cursor) close() error {
	if c.closer != nil {
		c.closer.Close() // it was only read
	}
	if c.sorter != nil {
		c.sorter.stop()
	}
	c.source.count(c.source.uncounted)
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
		return size + int(min(2*c.source.offset, int64(runSize)))
	}
	if c.event != nil {
		size += 2*int(min(max(c.source.offset-c.event.Offset, 0), 64<<20)) + len(c.event.Raw) // buffers grow by doubling
	}
	return size
}
