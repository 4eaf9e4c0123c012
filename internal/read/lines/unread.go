package lines

// Unread returns what the buffer holds beyond the lines already taken, and its offset in
// the stream.
func (s *Splitter) Unread() (text []byte, offset int64) {
	s.passDropped()
	return s.buf[s.pos:], s.origin + int64(s.pos)
}

// Discard takes the first n bytes of Unread, wherever its lines end.
func (s *Splitter) Discard(n int) {
	s.pos += n
	s.window = s.pos
	s.indexed = s.pos
	s.next = 0
	s.count = 0
}

// Preview calls look while s seems to have read no more than size bytes of Unread. Afterwards all
// that look has taken is unread again. look must not call Fill.
func (s *Splitter) Preview(size int, look func()) {
	buf, cursor, err, unterminated := s.buf, s.cursor, s.err, s.unterminated
	if s.pos+size < len(s.buf) {
		s.buf = s.buf[:s.pos+size]
		s.err = nil
		s.unterminated = false
	}
	s.previewing = true
	look()
	s.previewing = false
	s.buf, s.cursor, s.err, s.unterminated = buf, cursor, err, unterminated
	s.Discard(0) // look has overwritten the index
}
