package lines

// Discard takes the first n bytes of Unread, wherever its lines end.
func (s *Splitter) Discard(n int) {
	s.pos += n
	s.window = s.pos
	s.indexed = s.pos
	s.next = 0
	s.count = 0
}
