// Package join takes the envelopes off lines and joins the lines into records.
//
// Lines go in through [Joiner.Add], and records come out through [Joiner.First] and
// [Joiner.Pop]. It does no I/O, decodes nothing and knows no format: a [Framer] says
// what part of a record each line is, and package sniff answers for the lines that the
// Framer does not know.
package join

import (
	"time"

	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A Framer is the half of a kubelog.Decoder that joining needs.
type Framer interface{ Frame(line []byte) Frame }

// A Frame is a kubelog.Frame.
type Frame struct {
	Part   Part
	ID     int64
	Format string
}

// A Part is a kubelog.Part, which explains each.
type Part uint8

// The parts, in the order of kubelog's.
const (
	Unknown Part = iota
	Whole
	Open
	More
	First
	Middle
	Last
)

// A Joiner turns lines into records. These hold between any two calls:
//
//   - Every line that is not blank is in exactly one record, or was dropped from one that
//     is marked as Cut.
//   - Records wait in the order of their first lines, and only the first can leave.
//   - A record takes lines of its own Stream only, and none once it is closed.
//   - What the lines are joined into does not depend on when records are popped. So a
//     caller may read far ahead and get the same records.
//
// A record may borrow the text of its lines, which must stay in place until CopyBorrowed.
type Joiner struct {
	queue    queue
	progress progress
	framer   Framer
	limits   Limits

	likeLast    bool // the next line may take the fast path
	newestFirst bool
	partials    int // how many of the records are partial
	held        int // and how many are held

	line    envelope.Guesser // the line in hand, as its envelopes come off
	streams streams

	unwrapped []byte // see beginWrapped
}

// Init must be called first. It is followed by Reset.
func (j *Joiner) Init(f Framer, limits Limits) {
	j.framer = f
	j.limits = limits
	j.line.DecoderKnows = func(text []byte) bool { return f.Frame(text).Part != Unknown }
}

// Reset forgets all lines and keeps the memory.
func (j *Joiner) Reset() { j.Restart(Restart{Number: 1}) }

// A Place is where a line is in its input.
type Place struct {
	Number, Offset int64
	// Damage says why a part of the line is missing.
	Damage Damage
	// NoRestart says that the input cannot be read again from here.
	NoRestart bool
}

// An arrival is what is known of the line in hand from outside its text.
type arrival struct {
	Place
	base *Stream // to whose names the envelopes add theirs
}

// Add takes a line as it stands in a file, without its "\n".
func (j *Joiner) Add(text []byte, at Place) {
	p := &j.progress
	p.lastLine = at.Offset
	before := Restart{at.Number, at.Offset, j.line.Memory()}
	j.line.Begin(word.TrimLineEnd(text))
	known := j.unwrap(&arrival{at, j.streams.nameless}, 0)
	j.likeLast = known && j.line.AllowsFastPath() && j.partials == 0 && !j.newestFirst && at.Damage == Intact && len(p.replay) == 0
	if at.Offset >= p.candidateAt && !at.NoRestart && j.held == 0 || at.Damage == SplitByPause {
		j.nominate(before)
	}
	j.enforceLimits()
	j.repeatClosings()
}

// An Envelope is what the caller has taken off a line.
type Envelope struct {
	envelope.Names
	Time    time.Time
	Lacks   stamp.Lacks
	Partial bool // the sender's next line goes on with this one
}

// AddFrom is Add for a line that has lost an envelope already.
func (j *Joiner) AddFrom(outer *Envelope, text []byte, at Place) {
	if !outer.Partial {
		text = word.TrimLineEnd(text)
	}
	j.line.Begin(text)
	j.line.Partial = outer.Partial
	j.line.Time = outer.Time
	j.line.Lacks = outer.Lacks
	j.unwrap(&arrival{at, j.streams.outerNamed(&outer.Names)}, 0)
	j.likeLast = false
	j.enforceLimits()
}

// Ready reports whether there is a first record, and it is closed.
func (j *Joiner) Ready() bool { return j.queue.first.Closed() }

// Empty reports whether no record waits.
func (j *Joiner) Empty() bool { return j.queue.first == j.queue.end }

// First returns the record that is Ready.
func (j *Joiner) First() *Record { return j.queue.first }

// Pop drops the record that is Ready. Its text stays intact until the next call of
// another method.
func (j *Joiner) Pop() {
	r := j.queue.first
	if r.chores&passCandidate != 0 {
		j.progress.passCandidate()
	}
	j.PopAlike(r)
	if r.chores&noteSplit != 0 {
		j.streams.noteSplit(r.Stream, r.splits)
	}
	j.queue.freeText(r)
}

// Next returns the record that waits behind r, or nil.
func (j *Joiner) Next(r *Record) *Record {
	if r.next == j.queue.end {
		return nil
	}
	return r.next
}

// At returns the last record that starts at or before offset and is not partial or held, as the
// first must be. Its cost grows with the number of those after it.
func (j *Joiner) At(offset int64) *Record {
	r := j.queue.end.prev
	for r.Offset > offset || r.state >= partial {
		r = r.prev
	}
	return r
}

// CopyBorrowed frees the caller to move or overwrite the text of all lines so far.
func (j *Joiner) CopyBorrowed() { j.queue.copyBorrowed() }
