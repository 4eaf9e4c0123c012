// Package lines splits a stream into lines that stay in its buffer.
package lines

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/kubelog/kubelog/internal/scan/packing"
	"github.com/kubelog/kubelog/internal/simd"
)

// readSize is the most that one Read is asked for: enough to make system calls
// rare, and little enough to stay in the processor's cache.
const readSize = 64 << 10

// alignment is what a byte's place in a buffer should have in common with its offset in a
// file. On AMD's Zen 3, the kernel copies five times as slowly to a place that is 1 to 31
// bytes further into a page than the source.
const alignment = 64

var errBadCount = errors.New("kubelog: the reader returned an impossible count")

// A Splitter holds part of a stream. Next takes lines from that part, and only
// Fill moves it.
//
// buf[:pos] has been taken and the rest has not. The newlines in buf[:indexed] are
// known, and those of them that are still to come are in ends.
type Splitter struct {
	src source
	err error // ended the stream
	// unterminated means that the stream ended inside a line, so the last "\n" in buf
	// is not from there.
	unterminated bool
	previewing   bool // so buf must stay as it is

	buf []byte
	cursor
	head   Sample // of the stream's first bytes
	passed Sample // of the last bytes that have left buf
	ends   simd.Offsets
}

// A cursor is where a Splitter is in its buffer.
type cursor struct {
	pos     int   // start of the next line
	origin  int64 // offset in the stream of buf[0], as seen from pos
	dropped int64 // bytes left out of the line at pos
	kept    int   // bytes at the start of buf that are there only for alignment and the next Sample
	gapped  bool  // some line in buf lacks bytes, so origin does not hold for all of it

	window, indexed int // ends describes buf[window:indexed]
	next, count     int // ends[next:count] are still to come
}

// Reset starts on a new stream and keeps the buffers.
func (s *Splitter) Reset(r io.Reader) {
	s.src.reset(r)
	s.head = Sample{}
	s.passed = Sample{}
	s.empty(0)
}

// empty drops all that has been read. The next byte has the given offset.
func (s *Splitter) empty(offset int64) {
	s.err = nil
	s.unterminated = false
	s.buf = s.buf[:0]
	s.cursor = cursor{origin: offset}
}

// Ready reports whether there is a next line.
func (s *Splitter) Ready() bool { return s.next < s.count || s.index() }

// Next takes the next line and returns it, without its "\n", with its offset in the
// stream. Its capacity runs on over the lines that follow it.
func (s *Splitter) Next() (line []byte, offset int64) {
	start := s.pos
	s.Take(1)
	return s.buf[start : s.pos-1], s.origin + int64(start)
}

// A Batch is some of the next lines. Each ended in "\n" in the stream.
type Batch struct {
	Text   []byte   // its capacity runs on over the lines that follow
	Offset int64    // of Text in the stream
	Start  int      // where in Text the first line starts,
	Ends   []uint16 // and where each ends
}

// Batch returns some of the next lines, or none, without taking them. A line must be Ready.
func (s *Splitter) Batch() Batch {
	if s.pos < s.window || s.window < 0 || s.dropped > 0 { // the line began before the window, or Fill moved that
		return Batch{}
	}
	ends := s.ends[s.next:s.count]
	if s.unterminated && s.indexed == len(s.buf) {
		ends = ends[:len(ends)-1]
	}
	return Batch{s.buf[s.window:s.indexed], s.origin + int64(s.window), s.pos - s.window, ends}
}

// Take takes the next n lines, which must be in the Batch if there are several.
func (s *Splitter) Take(n int) {
	if n > 0 {
		s.next += n
		s.pos = s.window + int(s.ends[s.next-1]) + 1
	}
}

// index finds more newlines, and reports whether there were any.
func (s *Splitter) index() bool {
	s.passDropped()
	for s.indexed < len(s.buf) {
		s.window = s.indexed
		if s.indexed-s.pos < simd.Window/8 {
			s.window = s.pos // so that the line is in a Batch
		}
		s.indexed = min(s.window+simd.Window, len(s.buf))
		s.next = 0
		s.count = simd.Newlines(&s.ends, s.buf[s.window:s.indexed])
		if s.count > 0 && s.dropped > 0 { // the next lines are further on in the stream
			s.count = 1
			s.indexed = s.window + int(s.ends[0]) + 1
		}
		if s.count > 0 {
			return true
		}
	}
	return false
}

// passDropped counts what was dropped from a line, once that has been taken.
func (s *Splitter) passDropped() {
	if s.pos == s.indexed {
		s.origin += s.dropped
		s.dropped = 0
	}
}

// Offset returns the offset in the stream of the next line.
func (s *Splitter) Offset() int64 {
	if s.pos == s.indexed {
		return s.origin + s.dropped + int64(s.pos)
	}
	return s.origin + int64(s.pos)
}

// End returns the offset in the stream up to which it has been read.
func (s *Splitter) End() int64 { return s.origin + s.dropped + int64(len(s.buf)) }

// Err returns what ended the stream, io.EOF included.
func (s *Splitter) Err() error { return s.err }

// Shorten drops what the buffer holds of a line after its first limit+1 bytes, which keeps
// memory bounded and the line recognisably too long. It first drops the line's hole, as
// [WithoutHole] does. It must be called only when no line is Ready.
func (s *Splitter) Shorten(limit int) {
	line := s.buf[s.pos:]
	if len(line)-1 <= limit || s.previewing {
		return
	}
	kept := WithoutHole(line)
	keep := s.pos + copy(line, kept[:min(len(kept), limit+1)])
	s.dropped += int64(len(s.buf) - keep)
	s.buf = s.buf[:keep]
	s.indexed = keep
	s.gapped = true
}

// WithoutHole returns a line without the NUL bytes at its start, but for one. They stand for all
// that a file held before it was truncated under its writer, so they can outgrow any limit.
func WithoutHole(line []byte) []byte {
	hole := len(line) - len(bytes.TrimLeft(line, "\x00"))
	return line[max(hole-1, 0):]
}

// Fill reads once more, which invalidates all lines. It reports whether the
// stream returned pause, the one error that does not end it. A stream that has
// ended has a "\n" after its last line.
func (s *Splitter) Fill(pause error) (paused bool) {
	s.passDropped()
	s.makeRoom()
	n, err := s.src.read(s.buf[len(s.buf):len(s.buf)+readSize], pause)
	s.head.extend(s.buf[len(s.buf):][:n], s.End())
	s.buf = s.buf[:len(s.buf)+n]
	if s.origin == 0 && s.pos == 0 && len(s.buf)-n < packing.HeadSize {
		if kind := packing.Of(s.buf); kind != packing.None {
			s.empty(0)
			err = fmt.Errorf("kubelog: the input is packed as %s: unpack it first, or read it with package logfile", kind)
		}
	}
	if err == nil || errors.Is(err, pause) {
		return err != nil
	}
	s.err = err
	s.unterminated = len(s.buf) > s.pos && s.buf[len(s.buf)-1] != '\n'
	if s.unterminated {
		s.buf = append(s.buf, '\n')
	}
	return false
}

// makeRoom leaves space for a read and a final newline. It moves unread bytes
// only when as many have been consumed, which keeps the copying linear.
func (s *Splitter) makeRoom() {
	unread := s.buf[s.pos:]
	target := s.buf[:0]
	switch {
	case s.pos >= len(unread) && cap(s.buf)-len(unread) > readSize+sampleSize+alignment:
	case cap(s.buf)-len(s.buf) > readSize:
		return
	default:
		target = make([]byte, 0, 2*len(unread)+2*readSize)
	}
	if s.pos > s.kept && !s.gapped {
		from := max(s.pos-sampleSize, 0)
		s.passed = sampleOf(s.buf[from:s.pos], s.origin+int64(from))
	}
	gone := s.pos
	if !s.gapped {
		gone = max(s.pos-sampleSize-int((s.origin+int64(s.pos))%alignment), 0)
	}
	s.gapped = s.dropped > 0
	s.buf = append(target, s.buf[gone:]...)
	s.origin += int64(gone)
	s.window -= gone
	s.indexed -= gone
	s.pos -= gone
	s.kept = s.pos
}
