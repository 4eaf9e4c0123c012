package kubelog

import "github.com/kubelog/kubelog/internal/envelope"

// maxQuietStreams is how many streams without a waiting record are remembered.
// With one more, all are forgotten, and with them their years and zones.
const maxQuietStreams = 4096

const recentStreams = 64

// A stream is the lines of one Origin.
type stream struct {
	origin Origin

	open        *record // what an unknown line continues
	block       *record // what a line with this ID and Format continues
	blockID     int64
	blockFormat Format
	closedEarly bool // a limit closed the last record

	partial        *record
	partialLayers  int   // of envelopes around each part,
	partialStreams uint8 // and how many of those name a stream

	streamClock
	twin *stream // for a stream that is being looked ahead in, the real one
}

func (s *stream) holdsOpen() bool { return s.open != nil || s.block != nil }

func (s *stream) close(r *record) {
	if r.state = closed; s.open == r {
		s.open = nil
	}
	if s.block == r {
		s.block = nil
	}
}

// resumeBlock makes the block the open record again, after others came between.
func (s *stream) resumeBlock() {
	if s.open != nil && s.open != s.block {
		s.open.state = closed
	}
	s.open = s.block
}

// streams is a bounded table of streams.
type streams struct {
	byOrigin map[Origin]*stream
	hosts    map[string]*evidence
	// recent spares most lines the hashing of an Origin.
	recent [recentStreams]struct {
		base, stream *stream
		from         *envelope.Sender
	}
}

func (t *streams) reset() {
	for _, s := range t.byOrigin {
		*s = stream{origin: s.origin, streamClock: streamClock{host: s.host}}
		*s.host = evidence{}
	}
}

// stream returns the stream of the line in hand.
func (a *Assembler) stream() *stream {
	if s := a.recentStream(); s != nil {
		return s
	}
	from := a.line.From
	s := a.streamOf(a.base.origin.with(from))
	c := &a.streams.recent[from.Serial%recentStreams]
	c.base, c.stream, c.from = a.base, s, from
	return s
}

// recentStream is the fast path of stream. It may return nil.
func (a *Assembler) recentStream() *stream {
	from := a.line.From
	if from == nil {
		return a.base
	}
	if c := &a.streams.recent[from.Serial%recentStreams]; c.from == from && c.base == a.base {
		return c.stream
	}
	return nil
}

func (a *Assembler) streamOf(o Origin) *stream {
	t := &a.streams
	if s := t.byOrigin[o]; s != nil {
		return s
	}
	if t.byOrigin == nil {
		t.byOrigin, t.hosts = map[Origin]*stream{}, map[string]*evidence{}
	} else if len(t.byOrigin) > maxQuietStreams+2*a.queue.count {
		a.forgetQuietStreams()
	}
	s := &stream{origin: o}
	if s.host = t.hosts[o.Host]; s.host == nil {
		s.host = new(evidence)
	}
	t.add(s)
	return s
}

func (t *streams) add(s *stream) { t.byOrigin[s.origin], t.hosts[s.origin.Host] = s, s.host }

func (a *Assembler) forgetQuietStreams() {
	t := &a.streams
	clear(t.byOrigin)
	clear(t.hosts)
	clear(t.recent[:])
	t.add(a.base)
	for r := a.queue.first; r != a.queue.end; r = r.next {
		t.add(r.stream)
	}
}
