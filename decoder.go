package kubelog

import (
	"github.com/kubelog/kubelog/internal/read/clock"
	"github.com/kubelog/kubelog/internal/read/join"
)

// A Decoder knows one or more formats. It sees text whose envelopes are off, so
// a Decoder for a format of your own works in every envelope. The interface will
// never gain a method.
//
// Both methods must depend on their argument alone and leave it unchanged: a
// Reader that looks ahead shows a Decoder some lines twice, and out of order.
type Decoder interface {
	// Frame says what part of a record line is. It is called for every line, so
	// it should look at no more than it needs. The line may be empty.
	Frame(line []byte) Frame

	// Decode reads a record, whose lines are joined by "\n", into the parts of e
	// that come from the record: Time, Assumed, Level, Format, Message, Logger,
	// Caller, Thread and Fields. A Reader or an Assembler has emptied these, and
	// fills in the others. They may point into record and into the Decoder.
	//
	// A time without a year is given in year 0 with AssumedYear, and one without
	// a zone in UTC with AssumedZone. The caller settles both.
	//
	// Decode returns ErrFormat for a record in another format. With any other
	// error, the record is damaged and e holds what could be read.
	Decode(record []byte, e *Event) error
}

// A Frame says how a line belongs to a record. The zero Frame is an unknown line.
type Frame struct {
	_      struct{}
	Part   Part
	ID     int64 // joins PartFirst, PartMiddle and PartLast
	Format Format
}

// A Part is the place of a line in its record.
type Part uint8

// The parts.
const (
	// PartUnknown continues the open record. If there is none, it is plain text.
	PartUnknown Part = iota
	// PartWhole is a record of one line.
	PartWhole
	// PartOpen starts a record that unknown lines continue.
	PartOpen
	// PartMore continues the open record, and otherwise is PartOpen.
	PartMore
	// PartFirst starts a block: a record that stays open while other formats'
	// records come between its lines. A new record of its own Format closes it.
	PartFirst
	// PartMiddle continues the block with its ID and Format, or starts one.
	PartMiddle
	// PartLast is a PartMiddle that ends the block.
	PartLast
)

// A framer shows a Decoder to package join, which cannot import this one.
type framer struct{ Decoder }

func (d *framer) Frame(line []byte) join.Frame {
	f := d.Decoder.Frame(line)
	return join.Frame{Part: join.Part(f.Part), ID: f.ID, Format: string(f.Format)}
}

// A dater shows a Decoder to package intake.
type dater struct {
	framer
	event Event
}

func (d *dater) WrittenTime(record []byte) clock.Moment {
	d.event.Reset()
	_ = d.Decode(record, &d.event) // a damaged record may still have its time
	return d.event.writtenTime()
}
