package kubelog

import (
	"bytes"
	"io"
)

// A scout reads ahead of its Reader, for evidence of the year and the zone. It
// never reads a line twice, so it costs at most as much again as the Reader.
type scout struct {
	assembler *Assembler
	reach     int   // in bytes; 0 until first needed, negative for none
	live      bool  // the source has been idle, so it is not waited for
	line      int64 // the last that it read
	offset    int64 // of the next
	searched  int64 // no newline lies between offset and this
}

func (s *scout) reset() {
	if *s = (scout{assembler: s.assembler}); s.assembler != nil {
		s.assembler.reset()
	}
}

// lookAhead tells the clock what the records that come next will say.
func (r *Reader) lookAhead() {
	a, s := &r.assembler, &r.scout
	if s.reach == 0 {
		s.reach = reach(r.src, a.opts.Lookahead)
	}
	if s.reach < 0 {
		return
	}
	if s.assembler == nil {
		s.assembler = NewAssembler(a.decoder, &a.opts, nil)
	}
	text, offset := r.lines.Unread()
	ahead := int(max(a.queue.first.offset+int64(s.reach)-offset, 0))
	for ; ahead > 0 && len(text) <= ahead && r.lines.Err() == nil && !s.live; text, offset = r.lines.Unread() {
		a.queue.copyBorrowed()
		s.live = r.lines.Fill(ErrIdle)
	}
	if s.offset < offset {
		s.readQueue(a)
		s.line, s.offset, s.searched = a.number, offset, offset
	}
	s.readLines(a, text[:min(len(text), ahead)], offset)
}

// reach returns how far to read ahead. By default that is only done in files,
// where it cannot block for long.
func reach(src io.Reader, option int) int {
	if option != 0 {
		return option
	}
	if seeker, ok := src.(io.Seeker); ok {
		if _, err := seeker.Seek(0, io.SeekCurrent); err == nil {
			return defaultLookahead
		}
	}
	return -1
}

// readQueue covers the records that a has read but not yet returned.
func (s *scout) readQueue(a *Assembler) {
	q, e := &a.queue, &s.assembler.event
	r := q.end
	for r != q.first && r.prev.line > s.line {
		r = r.prev
	}
	for ; r != q.end; r = r.next {
		// A multi-line value that has only begun would cost an error, and tells no year.
		if r.state == closed || r.state == open && !bytes.HasSuffix(r.text, []byte("=<")) {
			a.decode(r, e)
			a.clock.foresee(e, r, r.stream)
		}
	}
}

// readLines covers the whole lines of text, which is at offset in the input.
func (s *scout) readLines(a *Assembler, text []byte, offset int64) {
	ahead := s.assembler
	ahead.number = s.line
	for int(s.searched-offset) < len(text) {
		from := int(s.searched - offset)
		n := bytes.IndexByte(text[from:], '\n')
		if n < 0 {
			s.searched = offset + int64(len(text))
			break
		}
		ahead.read(text[s.offset-offset:from+n], s.offset)
		ahead.relieve()
		s.offset = offset + int64(from+n+1)
		s.searched = s.offset
		s.report(a)
	}
	s.line = ahead.number
	ahead.closeOpen(false)
	s.report(a)
}

// report passes the scout's complete records to a's clock.
func (s *scout) report(a *Assembler) {
	for ahead := s.assembler; ahead.queue.ready(); ahead.queue.pop() {
		r := ahead.queue.first
		if r.stream.twin == nil {
			r.stream.twin = a.streamOf(r.stream.origin)
		}
		ahead.decode(r, &ahead.event)
		a.clock.foresee(&ahead.event, r, r.stream.twin)
	}
}
