package join

import "github.com/kubelog/kubelog/internal/scan/word"

// isPart reports whether the line in hand is a part of one that was split in transit.
func (u *unwrapper) isPart(at *arrival) bool {
	if u.line.Partial || u.partials == 0 {
		return u.line.Partial
	}
	s := u.sender(at.base)
	return s.partial != nil && u.line.Streams >= s.partialStreams // or else an outer envelope has the same stream
}

// joinPart takes a part of a line, from inside that many layers of envelopes. The parts
// gather in a record, which keeps their place in the queue.
func (u *unwrapper) joinPart(at *arrival, layers int) {
	s := u.sender(at.base)
	if s.partial == nil {
		s.partial = u.enqueue(s, &at.Place)
		s.partial.state = partial
		s.partialLayers = layers
		s.partialStreams = u.line.Streams
		u.partials++
		return
	}
	u.appendLine(s.partial, "", &at.Place)
	if !u.line.Partial {
		u.finishPartial(s.partial)
	}
}

// finishPartial treats the parts in r as a line that has just arrived. It removes r from
// the queue, and returns the record that is in its place now.
func (u *unwrapper) finishPartial(r *Record) *Record {
	s, q := r.Sender, &u.queue
	s.partial = nil
	r.state = closed
	u.partials--

	u.line.Begin(word.TrimLineEnd(r.text))
	u.line.From = nil
	u.line.Time = r.Received.Time
	u.line.Lacks = r.Received.Lacks
	u.line.Streams = s.partialStreams
	at := arrival{u.placeOf(r), s}
	fresh := q.end
	u.unwrap(&at, s.partialLayers+1)

	started := func(other *Record) bool { return other.state != unused && other.Number == r.Number }
	next := r.next
	if started(fresh) {
		next = fresh
	}
	for started(fresh) { // more than once for a list of records
		following := fresh.next
		fresh.reachTo(u.lastLine)
		q.moveBefore(fresh, r)
		fresh = following
	}
	q.remove(r)
	return next
}
