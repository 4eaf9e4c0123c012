package kubelog

// joinPartial takes the line in hand if it is a part of one that its carrier
// split. The parts gather in a record, which keeps their place in the queue.
func (a *Assembler) joinPartial(layers int) bool {
	l, s := &a.line, a.stream()
	switch r := s.partial; {
	case r == nil && l.Partial:
		s.partial, s.partialLayers, s.partialStreams = a.enqueue(s), layers, l.Streams
		s.partial.state = partial
		a.partials++
	case r == nil, l.Streams < s.partialStreams && !l.Partial: // an outer envelope has the same stream
		return false
	default:
		if a.appendTo(r, ""); !l.Partial {
			a.finishPartial(r)
		}
	}
	return true
}

// finishPartial treats the parts in r as a line that has just arrived. It removes
// r from the queue, and returns the record that is in its place now.
func (a *Assembler) finishPartial(r *record) *record {
	s, q := r.stream, &a.queue
	s.partial, r.state = nil, closed
	a.partials--

	base, number, offset, cut := a.base, a.number, a.offset, a.cut
	a.base, a.number, a.offset, a.cut = s, r.line, r.offset, r.full
	a.line.Begin(trimLineEnd(r.text))
	a.line.From, a.line.Time, a.line.Lacks, a.line.Streams = nil, r.received, r.lacks, s.partialStreams
	fresh := q.end
	a.unwrap(s.partialLayers + 1)
	a.base, a.number, a.offset, a.cut = base, number, offset, cut

	joined, next := s.open, r.next
	if fresh == q.end.prev && fresh.line == r.line { // the line has started a record
		q.moveBefore(fresh, r)
		joined, next = fresh, fresh
	}
	if joined != nil && joined.err == nil {
		joined.err = r.err
	}
	q.remove(r)
	return next
}
