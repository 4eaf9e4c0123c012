package logfile

import (
	"bytes"
	"context"
	"io"
	"iter"
	"math"
	"time"

	"github.com/kubelog/kubelog"
)

// A stretch is the events of a log whose offsets are from start on and before end. The
// zero value is the whole log, read as a stream.
type stretch struct {
	from       kubelog.Checkpoint // at or before start
	time       time.Time          // of the last event before from that had one
	start, end int64
	lines      int64 // before start, if this is a window; -1 for unknown
	size       int64 // its share of the progress
}

func (s *stretch) whole() bool { return s.end == 0 }

// countedAnyway is how many bytes before a window are searched for newlines unasked.
// Tests lower it.
var countedAnyway int64 = 16 << 20

// window returns a stretch that holds all events between Since and Until.
func (l *Log) window(ctx context.Context) stretch {
	opts := &l.set.opts
	if !opts.hasWindow() {
		return stretch{}
	}
	x := l.index(ctx)
	if x == nil || !x.sorted || !x.steady {
		return stretch{}
	}
	s, err := l.newSkipper(&source{ctx: ctx}, kubelog.Checkpoint{})
	if err != nil {
		return stretch{} // whose reading meets the error again
	}
	defer s.Close()
	w := stretch{end: math.MaxInt64, size: l.Size}
	if !opts.Until.IsZero() {
		_, _, after, err := x.bisect(s, opts.Until.Add(disorder), l.Size)
		if err == nil && after < l.Size {
			w.end = max(after, 1)
		}
	}
	if opts.Since.IsZero() {
		return w
	}
	from, before, _, err := x.bisect(s, opts.Since.Add(-disorder), l.Size)
	if err != nil || before == 0 {
		return w
	}
	lines := int64(-1)
	if opts.CountLines || before <= countedAnyway {
		lines = (&lineCounter{text: s.text}).before(before)
	}
	if s.jump(from, before, lines) == nil {
		w.from = s.Checkpoint()
		w.start = before
		w.lines = lines
	}
	return w
}

// uncut is a part size that no file reaches.
const uncut = math.MaxInt64 / 4

// stretches cuts the window of l into stretches of about size bytes.
//
// One Reader goes ahead and takes a checkpoint at each cut. In a steady file it skips
// from cut to cut. In any other it reads everything, which is still much less work than
// most callers do with the events.
func (l *Log) stretches(ctx context.Context, size int64) iter.Seq[stretch] {
	return func(yield func(stretch) bool) {
		rest := l.window(ctx)
		if rest.whole() && l.Size >= 2*size && l.index(ctx) != nil {
			rest = stretch{end: math.MaxInt64, size: l.Size}
		}
		c := l.newCutter(ctx, rest, size)
		if c == nil {
			yield(rest)
			return
		}
		defer c.Close()
		for rest.start+size*3/2 < min(rest.end, l.Size) {
			next, ok := c.cut(rest.start + size)
			if !ok || next.start >= min(rest.end, l.Size) {
				break
			}
			part := rest
			part.end = next.start
			part.size = next.start - rest.start
			next.end = rest.end
			next.size = rest.size - part.size
			rest = next
			if !yield(part) {
				return
			}
		}
		yield(rest)
	}
}

// A cutter finds the places to cut a file at.
type cutter struct {
	*skipper
	skips   bool
	counter *lineCounter // nil if lines are not counted
	time    time.Time    // of the last event that had one
}

// newCutter returns nil if s is not to be cut.
func (l *Log) newCutter(ctx context.Context, s stretch, size int64) *cutter {
	if min(s.end, l.Size)-s.start < 2*size {
		return nil
	}
	reader, err := l.newSkipper(&source{ctx: ctx}, s.from)
	if err != nil {
		return nil
	}
	c := &cutter{skipper: reader, skips: l.indexed.steady}
	if s.lines >= 0 {
		c.counter = &lineCounter{text: reader.text, offset: max(s.start-1, 0), newlines: max(s.lines-1, 0)}
	}
	c.next() // from which the Reader learns what the head has to tell
	return c
}

func (c *cutter) next() bool {
	if !c.Scan() {
		return false
	}
	if t := c.Event().Time; !t.IsZero() {
		c.time = t
	}
	return true
}

// cut returns the start of a stretch that begins a little after offset.
func (c *cutter) cut(offset int64) (s stretch, ok bool) {
	if c.skips && c.SkipTo(offset, c.counter.before(offset)) == nil {
		c.warmUp()
	}
	for c.Event().Offset < offset && c.next() {
	}
	s = stretch{from: c.Checkpoint(), time: c.time}

	// Lines that belong together, such as etcd's three for one request, come in a burst.
	const pause, patience = 5 * time.Millisecond, 200
	for n := 0; ; n++ {
		before := c.time
		s.start = c.Event().Offset
		if !c.next() {
			return s, false
		}
		if c.Event().Offset > s.start && (n >= patience || c.time.Sub(before) >= pause) {
			s.start = c.Event().Offset
			return s, true
		}
	}
}

// warmUp reads until no record that began in the skipped text can still be open.
func (c *cutter) warmUp() {
	const maxOpenRecords = 1024 // see kubelog.Options
	for n := 0; n <= maxOpenRecords && c.next(); {
		if n > 0 || c.Event().Format != kubelog.FormatPlain {
			n++
		}
	}
}

// A lineCounter counts the newlines of a text, from front to back.
type lineCounter struct {
	text             io.ReaderAt
	offset, newlines int64 // so many are before offset
	buf              []byte
}

// before returns how many lines start before offset, which is above 0. It returns -1 if c
// is nil or cannot read so far.
func (c *lineCounter) before(offset int64) int64 {
	if c == nil {
		return -1
	}
	if c.buf == nil {
		c.buf = make([]byte, 64<<10)
	}
	for c.offset < offset-1 {
		n, _ := c.text.ReadAt(c.buf[:min(int64(len(c.buf)), offset-1-c.offset)], c.offset)
		if n == 0 {
			return -1
		}
		c.newlines += int64(bytes.Count(c.buf[:n], []byte("\n")))
		c.offset += int64(n)
	}
	return c.newlines + 1
}
