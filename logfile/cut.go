package logfile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"math"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/lines"
	"github.com/kubelog/kubelog/k3slog"
)

// uncut is a part size that no file reaches.
const uncut = math.MaxInt64 / 4

// stretches cuts the window of l into stretches of about size bytes.
func (l *Log) stretches(ctx context.Context, size int64) iter.Seq[stretch] {
	return func(yield func(stretch) bool) {
		rest := l.window(ctx)
		if rest.whole() && l.Size >= 2*size && l.index(ctx) != nil {
			rest = stretch{end: math.MaxInt64, size: l.Size}
		}
		end := min(rest.end, l.Size)
		c := l.newCutter(ctx, rest, size)
		if c == nil {
			yield(rest)
			return
		}
		defer c.Close()
		// Nothing is read while cuts are refused, so after a few in a row the rest is one stretch.
		const patience = 4
		for refused := 0; refused < patience && c.here.end+size/2 < end; {
			next, ok := c.cut()
			if !ok || next.start >= end {
				break
			}
			if !c.resumesCheaply(next.from) {
				refused++
				continue
			}
			refused = 0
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

// A cutter goes ahead of the Readers of a file's parts, and takes a checkpoint at each cut.
//
// It skips from cut to cut if the file is steady, or if the lines up to the next cut but one
// can tell no year and no zone. Otherwise it reads on, which is still much less work than
// most callers do with the events.
type cutter struct {
	*skipper
	steady bool
	size   int64 // of a part

	counter     *lineCounter // nil if lines are not counted
	here, ahead block        // end at the next two cuts

	skipped bool            // it got to the last cut by SkipTo
	trial   *kubelog.Reader // see resumesCheaply

	// Of the last event.
	offset  int64
	time    time.Time // or of the last that had one
	assumed kubelog.Assumed
}

// newCutter returns nil if s is not to be cut. A window that is smaller than any file that
// would be cut is not worth the Readers.
func (l *Log) newCutter(ctx context.Context, s stretch, size int64) *cutter {
	if min(s.end, l.Size)-s.start < max(2*size, leastIndexed) {
		return nil
	}
	reader, err := l.newSkipper(&source{ctx: ctx}, s.from, lookahead)
	if err != nil {
		return nil
	}
	c := &cutter{skipper: reader, steady: l.indexed.steady, size: size}
	if s.lines >= 0 {
		c.counter = &lineCounter{text: reader.text, offset: max(s.start-1, 0), newlines: max(s.lines-1, 0)}
		c.counter.inspects = l.indexed.sorted
	}
	c.here = c.counter.upTo(s.start + size)
	for c.time.IsZero() && c.offset < c.here.end && c.next() { // to learn what the head has to tell
	}
	return c
}

func (c *cutter) next() bool {
	if !c.Scan() {
		return false
	}
	e := c.Event()
	c.offset = e.Offset
	if !e.Time.IsZero() {
		c.time = e.Time
		c.assumed = e.Assumed
	}
	return true
}

func (c *cutter) maySkip() bool {
	mute := func(b block) bool { return b.onlyKlog && (!b.traces || c.assumed&kubelog.AssumedYear == 0) }
	return c.offset < c.here.end && (c.steady || c.assumed != 0 && mute(c.here) && mute(c.ahead))
}

// cut returns the start of the next stretch.
func (c *cutter) cut() (s stretch, ok bool) {
	c.ahead = c.counter.upTo(c.here.end + c.size)
	c.skipped = false
	if c.maySkip() {
		c.setReach(glance())
		c.skipped = c.SkipTo(c.here.end, c.here.lines) == nil
	} else {
		c.setReach(lookahead)
	}
	if c.skipped {
		c.warmUp()
	}
	for c.offset < c.here.end && c.next() {
	}
	c.here = c.ahead
	s = stretch{from: c.Checkpoint(), time: c.time}

	// Lines that belong together, such as etcd's three for one request, come in a burst.
	const pause, patience = 5 * time.Millisecond, 200
	for n := 0; ; n++ {
		lastOffset, lastTime := c.offset, c.time
		if !c.next() {
			return s, false
		}
		if c.offset > lastOffset && (n >= patience || c.time.Sub(lastTime) >= pause) {
			s.start = c.offset
			return s, true
		}
	}
}

// resumesCheaply reports whether a Reader gets to a checkpoint by reading about a part at most.
// It has to start where no record is under way. If the records of several senders overlap
// without end, each part would read all before it.
func (c *cutter) resumesCheaply(from kubelog.Checkpoint) bool {
	if c.skipped { // Resume then starts no further back than where it skipped to
		return true
	}
	if c.trial == nil {
		c.trial = k3slog.NewReader(nil, &c.log.options)
	}
	const samples = 256 << 10 // more than Resume reads to know the file again
	return c.trial.Resume(&rationed{io.NewSectionReader(c.text, 0, math.MaxInt64), c.size + samples}, from) == nil
}

// A rationed text fails once so many bytes of it have been read.
type rationed struct {
	io.ReadSeeker
	left int64
}

var errRation = errors.New("too much to read")

func (r *rationed) Read(p []byte) (int, error) {
	if r.left <= 0 {
		return 0, errRation
	}
	n, err := r.ReadSeeker.Read(p)
	r.left -= int64(n)
	return n, err
}

// warmUp reads until no record that began in the skipped text can still be open. Without
// envelopes there is one sender, whose next records end it unless it is a Trace block.
func (c *cutter) warmUp() {
	const maxOpenRecords, few = 1024, 32 // see kubelog.Options
	enough := few
	for n := 0; n <= enough && c.next(); {
		e := c.Event()
		if n > 0 || e.Format != kubelog.FormatPlain {
			n++
		}
		enveloped := !e.Received.IsZero() || e.Origin != kubelog.Origin{Source: c.log.Name}
		if enveloped || !datesItself(e) && (!c.here.onlyKlog || c.here.traces) {
			enough = maxOpenRecords
		}
	}
}

// A lineCounter goes through the lines of a text, from front to back.
type lineCounter struct {
	text             io.ReaderAt
	inspects         bool  // it looks at how they start
	offset, newlines int64 // so many are before offset
	buf              []byte
}

// A block is the lines that a lineCounter has just passed.
type block struct {
	end   int64
	lines int64 // that start before end in all of the text, or -1 if that is not known

	onlyKlog bool // they were inspected, and all are klog's text without an envelope
	traces   bool // some are of Trace blocks, which tell the year
}

// upTo passes the lines that start before end, which is above 0. c may be nil.
func (c *lineCounter) upTo(end int64) block {
	if c == nil {
		return block{end: end, lines: -1}
	}
	const chunk, lineStart = 64 << 10, 2
	if c.buf == nil {
		c.buf = make([]byte, lines.Alignment+chunk+lineStart)
	}
	b := block{end: end, onlyKlog: c.inspects}
	for c.offset < end-1 {
		buf := c.buf[c.offset%lines.Alignment:][:chunk+lineStart]
		n, _ := c.text.ReadAt(buf, c.offset) // the reading of the part meets any error again
		if n == 0 {
			b.lines = -1
			return b
		}
		text := buf[:min(int64(min(n, chunk)), end-1-c.offset)]
		c.newlines += int64(bytes.Count(text, []byte("\n")))
		c.offset += int64(len(text))
		b.inspect(buf[:n])
	}
	b.lines = c.newlines + 1
	return b
}

// inspect looks at the first two bytes after each newline.
func (b *block) inspect(text []byte) {
	for b.onlyKlog {
		i := bytes.IndexByte(text, '\n')
		if i < 0 || i+2 >= len(text) {
			return
		}
		text = text[i+1:]
		switch text[0] {
		case 'I', 'W', 'E', 'F': // I0307
			b.onlyKlog = text[1] == '0' || text[1] == '1'
		case 'T': // Trace[
			b.traces = true
			b.onlyKlog = text[1] == 'r'
		case ' ': // the end of a value of several lines
			b.onlyKlog = text[1] == '>'
		default:
			b.onlyKlog = text[0] == '\t' || text[0] == '\n'
		}
	}
}
