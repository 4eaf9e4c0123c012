package join

import "github.com/kubelog/kubelog/internal/scan/word"

// isPart reports whether the line in hand is a part of one that was split in transit.
func (j *Joiner) isPart(at *arrival) bool {
	if j.line.Partial || j.partials == 0 {
		return j.line.Partial
	}
	s := j.stream(at.base)
	return s.partial != nil && j.line.Streams >= s.partialStreams // or else an outer envelope has the same stream
}

// joinPart takes a part of a line, from inside that many layers of envelopes. The parts
// gather in a record, which keeps their place in the queue.
func (j *Joiner) joinPart(at *arrival, layers int) {
	s := j.stream(at.base)
	if s.partial == nil {
		s.partial = j.enqueue(s, &at.Place)
		s.partial.state = partial
		s.partialLayers = layers
		s.partialStreams = j.line.Streams
		j.partials++
		return
	}
	j.appendLine(s.partial, "", &at.Place)
	if !j.line.Partial {
		j.finishPartial(s.partial)
	}
}

// finishPartial treats the parts in r as a line that has just arrived. It removes r from
// the queue, and returns the record that is in its place now.
func (j *Joiner) finishPartial(r *Record) *Record {
	s, q := r.Stream, &j.queue
	s.partial = nil
	r.state = closed
	j.partials--

	j.line.Begin(word.TrimLineEnd(r.text))
	j.line.From = nil
	j.line.Time = r.Received.Time
	j.line.Lacks = r.Received.Lacks
	j.line.Streams = s.partialStreams
	at := arrival{j.placeOf(r), s}
	fresh := q.end
	j.unwrap(&at, s.partialLayers+1)

	started := func(other *Record) bool { return other.state != unused && other.Number == r.Number }
	next := r.next
	if started(fresh) {
		next = fresh
	}
	for started(fresh) { // more than once for a list of records
		following := fresh.next
		fresh.reachTo(j.progress.lastLine)
		q.moveBefore(fresh, r)
		fresh = following
	}
	q.remove(r)
	return next
}
