package kubelog

import (
	"bytes"
	"strconv"
	"time"

	"github.com/kubelog/kubelog/internal/read/clock"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// An Event is what a program wrote in one logging call, on one line or on many. These
// comments call that text a record; a [Record] is its values as a struct. What the record
// does not say is left zero.
//
// It is valid until the next event is read, and so is every record that is parsed
// from it. [Event.Clone] makes a copy that lasts.
type Event struct {
	_ struct{}

	// Time is when the program wrote the record. For one that has no time of
	// its own, it is Received.
	Time time.Time
	// Received is the time on the envelope: when a shipper or the runtime took the record.
	Received time.Time
	// Assumed flags the parts of Time that are guesses.
	Assumed Assumed

	Level  Level
	Format Format
	// Message is unquoted and without its fields. Its lines are joined by "\n",
	// and it does not end in one.
	Message Text
	// Logger is the name of the logger, or capnslog's package.
	Logger Text
	// Raw is the whole record, without its envelopes.
	Raw    Text
	Caller Caller
	// Thread is the number in a klog header, which in Go is the process id.
	Thread int
	// Fields holds the record's other pairs.
	Fields Fields

	Origin Origin
	// Line counts from 1, and Offset from 0 in bytes, to the record's first
	// line. In UTF-16 input, Offset counts the bytes of the text as UTF-8.
	Line, Offset int64

	// Err says why the record is damaged: it is a [*SyntaxError], wraps [ErrTooLong] or
	// [ErrIdle], or is what a Decoder of your own returned. The rest of the Event holds what could be read.
	Err error

	// Arena is where Parse methods put what a record cannot take from the event as it stands, such
	// as text without its escapes. It is internal: ignore it, as go-cmp does.
	Arena arena.Ref `json:"-"`
}

// Reset empties e and keeps the storage of its Fields.
func (e *Event) Reset() { *e = Event{Fields: e.Fields[:0], Arena: e.Arena} }

// begin starts on a record: it sets all of e but its Origin. One literal would take twice
// as long, as it is built aside and then copied.
func (e *Event) begin(raw Text, line, offset int64) {
	e.Assumed = 0
	e.Level = 0
	e.Thread = 0
	e.Caller.Line = 0
	e.Line = max(line, 0) // see uncounted
	e.Offset = offset
	e.Fields = e.Fields[:0]
	e.Time = time.Time{}
	e.Received = time.Time{}
	e.Format = ""
	e.Message = nil
	e.Logger = nil
	e.Caller.File = nil
	e.Err = nil
	e.Raw = raw
}

// restart drops all that a Decoder has set, for another try with raw.
func (e *Event) restart(raw Text) {
	*e = Event{Raw: raw[:len(raw):len(raw)], Origin: e.Origin, Line: e.Line, Offset: e.Offset, Err: e.Err, Arena: e.Arena}
}

// writtenTime returns the time that a Decoder has just given e.
func (e *Event) writtenTime() clock.Moment {
	if e.Time.IsZero() {
		return clock.Moment{Lacks: stamp.NoTime}
	}
	return clock.Moment{Time: e.Time, Lacks: stamp.Lacks(e.Assumed & (AssumedYear | AssumedZone))}
}

// Clone returns a copy of e that lasts. So do the records that are parsed from it, for which Parse
// may then allocate. Several goroutines may read and parse one clone at the same time.
func (e *Event) Clone() *Event {
	c := *e
	c.Arena = arena.Ref{}
	c.Message = bytes.Clone(e.Message)
	c.Logger = bytes.Clone(e.Logger)
	c.Raw = bytes.Clone(e.Raw)
	c.Caller.File = bytes.Clone(e.Caller.File)
	c.Fields = e.Fields.Clone()
	return &c
}

// A Format names the way a record was written. Each package that has a Decoder
// declares its own.
type Format string

// FormatPlain is a line that the Decoder does not know. The line is the Message.
const FormatPlain Format = ""

// A Caller is the place in a program's source that wrote a record.
type Caller struct {
	_    struct{}
	File Text
	Line int
}

// String returns "file:line", or as much of that as is known.
func (c Caller) String() string {
	if c.Line == 0 {
		return string(c.File)
	}
	return string(c.File) + ":" + strconv.Itoa(c.Line)
}
