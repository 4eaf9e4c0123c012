package kubelog

// joinPartial takes the line in hand if it is a part of one that its carrier
// split. The parts gather in a record, which keeps their place in the queue.
func (a *Assembler) joinPartial(layers int) bool {
	l, s := &a.line, a.stream()
	switch r := s.partial; {
	case r == nil && l.Partial:
		s.partial, s.partialAt, s.partialLayers = a.enqueue(s), a.queue.tail-1, layers
		s.partial.state = partial
		a.partials++
	case r == nil, layers < s.partialLayers && !l.Partial: // an outer envelope of the same name
		return false
	default:
		if a.appendTo(r, ""); !l.Partial {
			a.finishPartial(r)
		}
	}
	return true
}

// finishPartial treats the parts in r as a line that has just arrived. If that
// starts a record, the record takes r's place.
func (a *Assembler) finishPartial(r *record) {
	s, q := r.stream, &a.queue
	place := s.partialAt
	s.partial, r.state = nil, void
	a.partials--

	base, number, offset, cut := a.base, a.number, a.offset, a.cut
	a.base, a.number, a.offset, a.cut = s, r.line, r.offset, r.full
	a.line.Begin(trimLineEnd(r.text))
	a.line.From, a.line.Time, a.line.Lacks = nil, r.received, r.lacks
	tail := q.tail
	a.unwrap(s.partialLayers + 1)
	a.base, a.number, a.offset, a.cut = base, number, offset, cut

	joined := s.open
	if q.tail > tail {
		joined = q.at(tail)
		q.reserve(joined, len(joined.text))
		q.moveLast(place)
		if joined.state == partial {
			joined.stream.partialAt = place
		}
	}
	if joined != nil && joined.err == nil {
		joined.err = r.err
	}
	q.release(r)
}
