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
