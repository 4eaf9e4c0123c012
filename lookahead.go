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
	offset    int64 // of the next line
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
		s.catchUp(a)
		s.offset, s.searched = offset, offset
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

// catchUp puts the scout where a is. It takes over the records that a has read but
// not yet returned, so that it knows a line that continues one for what it is.
func (s *scout) catchUp(a *Assembler) {
	ahead, q := s.assembler, &a.queue
	ahead.closeOpen(false)
	s.report(a)
	ahead.line.Inherit(&a.line)
	ahead.steady = false
	r := q.end
	for r != q.first && r.prev.line > ahead.number {
		r = r.prev
	}
	for ; r != q.end; r = r.next {
		if r.state == partial {
			continue
		}
		twin, own := ahead.streamOf(r.stream.origin), ahead.queue.push()
		own.text, own.size, own.line, own.received, own.stream = r.text, r.size, r.line, r.received, twin
		own.flags = flags{state: r.state, lacks: r.lacks, plain: r.plain, afterBlank: r.afterBlank}
		ahead.queue.bytes += len(r.text)
		if r.stream.open == r {
			twin.open = own
		}
		if r.stream.block == r {
			twin.block, twin.blockID, twin.blockFormat = own, r.stream.blockID, r.stream.blockFormat
		}
	}
	ahead.number = a.number
}

// readLines covers the whole lines of text, which is at offset in the input.
func (s *scout) readLines(a *Assembler, text []byte, offset int64) {
	ahead := s.assembler
	for s.searched-offset < int64(len(text)) {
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
	s.report(a)

	// The records that are left stay, for when the scout goes on.
	r := ahead.queue.end
	for r != ahead.queue.first && !r.prev.visited {
		r = r.prev
	}
	for ; r != ahead.queue.end; r = r.next {
		s.foresee(a, r)
	}
	ahead.queue.copyBorrowed()
}

// report passes on the scout's complete records, unless readLines has done so.
func (s *scout) report(a *Assembler) {
	for q := &s.assembler.queue; q.ready(); q.pop() {
		if !q.first.visited {
			s.foresee(a, q.first)
		}
	}
}

// foresee shows one of the scout's records to a's clock.
func (s *scout) foresee(a *Assembler, r *record) {
	if r.stream.twin == nil {
		r.stream.twin = a.streamOf(r.stream.origin)
	}
	s.assembler.decode(r, &s.assembler.event)
	a.clock.foresee(&s.assembler.event, r, r.stream.twin)
}
