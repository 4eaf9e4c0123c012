package join

import "github.com/kubelog/kubelog/internal/read/clock"

// A Record is the lines that will become one event.
type Record struct {
	// text is the lines, joined by "\n". It is borrowed from the input for as long as that
	// stays in place and the lines are neighbours in it, so most records are never copied.
	text []byte
	size int // of text without the blank lines at its end

	Sender         *Sender
	Number, Offset int64        // of the first line
	Received       clock.Moment // the time on that line's envelope
	flags

	prev, next *Record
	above      *Record // the line that was held before this one
	reach      int64   // the offset of the last line that would be joined otherwise without it

	// With the Damage BadEnvelope: what is wrong, and where in the text.
	Problem   string
	ProblemAt int
}

// flags are the parts of a Record that start as zero, together so that they are cleared at once.
type flags struct {
	outline
	splits Damage // with the cleanup noteSplit: what a line gets that should have gone on with its Sender

	copiedUpTo bool // its text is owned, and so is that of all records before it
	full       bool // it was cut, and drops further lines
	afterBlank bool // its last line is blank
	part       bool // it is held, and goes on in the line above
	idle       bool // it has got no line since CloseIdle saw it
}

// An outline is the flags that tell a Usual record, together so that they are compared at once.
type outline struct {
	state   state
	damage  Damage
	cleanup cleanup
	Plain   bool // the Framer does not know its first line
}

// A cleanup is a set of what has to be done when a record is popped. Few records have any.
type cleanup uint8

const (
	freeText      cleanup = 1 << iota // its text is not borrowed, but from the buffers
	passCandidate                     // it is a candidate for a Restart
	noteSplit
)

func (r *Record) owned() bool { return r.cleanup&freeText != 0 }

// A state is stored in checkpoints by its number.
type state uint8

const (
	unused  state = iota // it is not in the queue
	closed               // it is complete
	open                 // it may get more lines
	partial              // it gathers the parts of one line, and is then replaced
	held                 // it is one line of a source that is newest first, and is then replaced
)

// Text returns the record's lines, joined by "\n".
func (r *Record) Text() []byte { return r.text[:r.size:r.size] }

// Closed reports whether r is complete. Then it no longer changes.
func (r *Record) Closed() bool { return r.state == closed }

// IsPartial reports whether r still lacks the rest of its first line, and so cannot be decoded.
func (r *Record) IsPartial() bool { return r.state == partial }

// A Damage is what is wrong with a record, whatever its format. Only the first is kept,
// except that Cut replaces any other.
type Damage uint8

// The kinds of damage. Their numbers are stored in checkpoints.
const (
	Intact        Damage = iota
	Cut                  // at Limits.RecordBytes
	Unfinished           // a failure to read ended its last line
	BadEnvelope          // see Record.Problem
	TooManyLayers        // of envelopes
	SplitByLimit         // from its other lines, as too many records waited for those
	SplitByPause         // or as the input paused or ended before those

	// orphaned is a record that starts with a line that should have continued one. Whether
	// that is damage depends on how the record before it ended.
	orphaned
)

// Damaged is a quick test that is false only if Damage returns Intact.
func (r *Record) Damaged() bool { return r.damage != Intact }

// Damage returns what is wrong with r, which must be the first record.
func (j *Joiner) Damage(r *Record) Damage {
	if r.damage == orphaned {
		return j.senders.splitOf(r.Sender)
	}
	return r.damage
}

// noteDamage keeps d, unless r has damage already.
func (r *Record) noteDamage(d Damage) {
	if d != Intact && r.takesDamage() {
		r.damage = d
	}
}

func (r *Record) takesDamage() bool { return r.damage == Intact || r.damage == orphaned }

// reachTo notes that the line at offset would be joined otherwise without r.
func (r *Record) reachTo(offset int64) { r.reach = max(r.reach, offset) }

// start makes r a closed record of one line. Every record starts here.
func (r *Record) start(s *Sender, text []byte, number, offset int64) {
	r.size = len(text)
	r.Number = number
	r.Offset = offset
	r.reach = offset
	r.flags = flags{outline: outline{state: closed}}
	r.text = text
	r.Sender = s
}

// cut notes that r has met Limits.RecordBytes.
func (r *Record) cut() {
	r.damage = Cut
	r.full = true
}
