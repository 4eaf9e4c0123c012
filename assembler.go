package kubelog

import (
	"github.com/kubelog/kubelog/internal/envelope"
	"github.com/kubelog/kubelog/internal/stamp"
)

// An Assembler turns lines that are pushed to it into events. It is the machine
// inside a [Reader], for callers who get their lines from elsewhere, and it
// follows the same rules except that it cannot look ahead.
//
// Events come out in order, so the open record of a quiet Origin holds back those of
// the others until it is closed. If that matters, give each Origin an Assembler: an
// idle one takes a few kilobytes, and several may share a Decoder if they take
// turns. An Assembler is not safe for concurrent use.
type Assembler struct {
	opts    Options
	decoder Decoder
	emit    func(*Event)

	// The line in hand, and the stream that its envelopes add their names to.
	line           envelope.Line
	base           *stream
	number, offset int64
	cut            bool // the line was too long to read whole
	steady         bool // the next line may take the fast path

	queue    queue
	streams  streams
	partials int // lines of which a part has arrived
	clock    clock

	event      Event
	uncoloured []byte
	reader     *Reader // that a is part of, if any
}

// NewAssembler returns an Assembler that calls emit with each event, in the
// order of their first lines. The event is valid until emit returns, and emit
// must not call the Assembler.
func NewAssembler(d Decoder, opts *Options, emit func(*Event)) *Assembler {
	a := &Assembler{emit: emit}
	a.init(d, opts)
	return a
}

func (a *Assembler) init(d Decoder, opts *Options) {
	a.decoder, a.opts = d, opts.withDefaults()
	a.reset()
}

// reset forgets all input and keeps the memory.
func (a *Assembler) reset() {
	a.line.Reset()
	a.queue.reset()
	a.streams.reset()
	a.clock = clock{opts: &a.opts}
	a.number, a.partials, a.steady = 0, 0, false
	a.base = a.streamOf(Origin{Source: a.opts.Source})
	a.event.Reset()
}

// Push takes one line and emits the events that are complete. It keeps nothing
// of l. Envelopes that are still on l.Text come off. A Text that holds newlines is
// still one line, and a line starts at most one event.
func (a *Assembler) Push(l *Line) {
	origin := l.Origin
	if origin.Source == "" {
		origin.Source = a.opts.Source
	}
	if origin != a.base.origin {
		a.base = a.streamOf(origin)
	}
	if a.number++; l.Number != 0 {
		a.number = l.Number
	}
	a.offset, a.cut = l.Offset, false
	if l.Partial {
		a.line.Begin(l.Text)
	} else {
		a.line.Begin(trimLineEnd(l.Text))
	}
	if a.line.Partial = l.Partial; !l.Time.IsZero() {
		a.line.Time, a.line.Lacks = l.Time, stamp.Lacks(l.Assumed&(AssumedYear|AssumedZone))
	}
	a.unwrap(0)
	a.relieve()
	a.drain()
	a.queue.copyBorrowed()
}

// FlushIdle closes the records that have got no line since its previous call,
// and emits what is then complete. Call it on a timer: without it, the last
// record of a quiet stream waits for that stream's next.
func (a *Assembler) FlushIdle() {
	a.closeOpen(true)
	a.drain()
}

// Flush closes all records and emits them. The Assembler can be used again, and
// still knows the year and the zone.
func (a *Assembler) Flush() {
	a.closeOpen(false)
	a.drain()
}

func (a *Assembler) drain() {
	for a.next() {
		a.emit(&a.event)
	}
}
