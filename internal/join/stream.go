package join

import (
	"cmp"

	"github.com/kubelog/kubelog/internal/clock"
	"github.com/kubelog/kubelog/internal/envelope"
)

// A Sender is a kubelog.Origin, with an empty Source for the usual one.
type Sender struct {
	Source string
	envelope.Names
}

// With returns s with the names that an inner envelope gave, if any.
func (s Sender) With(inner *envelope.Sender) Sender {
	if inner == nil {
		return s
	}
	s.File = cmp.Or(inner.File, s.File)
	s.Host = cmp.Or(inner.Host, s.Host)
	s.Program = cmp.Or(inner.Program, s.Program)
	s.Stream = cmp.Or(inner.Stream, s.Stream)
	s.Namespace = cmp.Or(inner.Namespace, s.Namespace)
	s.Pod = cmp.Or(inner.Pod, s.Pod)
	s.Container = cmp.Or(inner.Container, s.Container)
	if inner.Program != "" || inner.PID != 0 {
		s.PID = inner.PID
	}
	return s
}

// Without returns s without the names that inner gives.
func (s Sender) Without(inner *envelope.Sender) Sender {
	if inner == nil {
		return s
	}
	unless := func(given, name string) string {
		if given != "" {
			return ""
		}
		return name
	}
	s.File = unless(inner.File, s.File)
	s.Host = unless(inner.Host, s.Host)
	s.Program = unless(inner.Program, s.Program)
	s.Stream = unless(inner.Stream, s.Stream)
	s.Namespace = unless(inner.Namespace, s.Namespace)
	s.Pod = unless(inner.Pod, s.Pod)
	s.Container = unless(inner.Container, s.Container)
	if inner.Program != "" || inner.PID != 0 {
		s.PID = 0
	}
	return s
}

// A Stream is the lines of one Sender.
//
// It has at most three records that are not closed: open, block and partial. A block
// stays open while records of other formats come between its lines, and is also in open
// whenever it got the last line.
type Stream struct {
	Sender
	// Writer is for the caller, to keep what a clock.Clock calls this Sender.
	Writer *clock.Writer

	open        *Record // what an unknown line continues
	block       *Record // what a line with blockID and blockFormat continues
	blockID     int64
	blockFormat string
	last        *Record // the last that began, while one is open

	held      *Record // the lowest of the lines that are held
	heldBlock bool    // some of those belong to a block, which has blockFormat

	partial        *Record
	partialLayers  int   // of envelopes around each part,
	partialStreams uint8 // and how many of those name a stream

	// split says why the last record that was popped may have had more lines to come.
	split       Damage
	splitSerial uint64 // among all splits
}

// close closes r, which is s.open, s.block or both.
func (s *Stream) close(r *Record) {
	r.state = closed
	if s.open == r {
		s.open = nil
	}
	if s.block == r {
		s.block = nil
	}
}

// closeOpen closes the open record, unless that is the block.
func (s *Stream) closeOpen() {
	if s.open != nil && s.open != s.block {
		s.open.state = closed
	}
	s.open = nil
}

// resumeBlock makes the block the open record again, after others came between.
func (s *Stream) resumeBlock() {
	s.closeOpen()
	s.open = s.block
}

const (
	// maxSplits is how many of the latest splits are remembered.
	maxSplits = 64
	// maxQuietStreams is how many Streams without a waiting record are kept for reuse.
	maxQuietStreams = 4096
)

// streams is the table of Streams. It holds every Stream that has a waiting record or a
// split that is remembered. Any other is as good as new, so forgetting it changes nothing.
type streams struct {
	bySender map[Sender]*Stream
	limit    int     // of bySender, beyond which the quiet Streams are forgotten
	nameless *Stream // of the zero Sender
	outer    *Stream // of the last AddFrom
	splits   uint64

	// recent spares most lines the hashing of a Sender.
	recent [64]recentStream
}

type recentStream struct {
	base, stream *Stream
	from         *envelope.Sender
}

func (t *streams) reset() {
	if t.bySender == nil {
		t.nameless = new(Stream)
		t.outer = t.nameless
		t.bySender = map[Sender]*Stream{{}: t.nameless}
		t.limit = maxQuietStreams
	}
	for _, s := range t.bySender {
		*s = Stream{Sender: s.Sender}
	}
}

func (t *streams) noteSplit(s *Stream, cause Damage) {
	t.splits++
	s.split = cause
	s.splitSerial = t.splits
}

// splitOf returns the cause of s's split, or Intact.
func (t *streams) splitOf(s *Stream) Damage {
	if t.splits-s.splitSerial >= maxSplits {
		return Intact
	}
	return s.split
}

// stream returns the Stream of the line in hand.
func (j *Joiner) stream(base *Stream) *Stream {
	from := j.line.From
	if s := j.streams.recentOf(base, from); s != nil {
		return s
	}
	s := j.streamOf(base.With(from))
	j.streams.recent[from.Serial%uint(len(j.streams.recent))] = recentStream{base, s, from}
	return s
}

// recentOf returns the Stream that from leads to from base, if that is at hand.
func (t *streams) recentOf(base *Stream, from *envelope.Sender) *Stream {
	if from == nil {
		return base
	}
	if r := &t.recent[from.Serial%uint(len(t.recent))]; r.from == from && r.base == base {
		return r.stream
	}
	return nil
}

func (j *Joiner) outerStream(sender *Sender) *Stream {
	if j.streams.outer.Sender != *sender {
		j.streams.outer = j.streamOf(*sender)
	}
	return j.streams.outer
}

func (j *Joiner) streamOf(sender Sender) *Stream {
	t := &j.streams
	if s := t.bySender[sender]; s != nil {
		return s
	}
	if len(t.bySender) > t.limit {
		j.forgetQuietStreams()
	}
	s := &Stream{Sender: sender}
	t.bySender[sender] = s
	return s
}

func (j *Joiner) forgetQuietStreams() {
	t := &j.streams
	for sender, s := range t.bySender {
		if s != t.nameless && s != t.outer && t.splitOf(s) == Intact {
			delete(t.bySender, sender)
		}
	}
	for r := j.queue.first; r != j.queue.end; r = r.next {
		t.bySender[r.Stream.Sender] = r.Stream
	}
	clear(t.recent[:])
	t.limit = maxQuietStreams + 2*len(t.bySender)
}
