package join

import (
	"github.com/kubelog/kubelog/internal/read/clock"
	"github.com/kubelog/kubelog/internal/read/envelope"
)

// A Sender is one kubelog.Origin, with what each stage keeps for it.
//
// It has at most three records that are not closed: open, block and partial. A block
// stays open while records of other formats come between its lines, and is also in open
// whenever it got the last line.
type Sender struct {
	Names envelope.Names
	// Writer may be nil, or one that the clock has forgotten.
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

	program *Sender // has the same names but no process id. It may be this one
	kept    bool    // set only while the quiet Senders are being forgotten
}

// SetWriter sets the Writer of s, and of the later processes of its program.
func (s *Sender) SetWriter(w *clock.Writer) {
	s.Writer = w
	s.program.Writer = w
}

// blockTakes reports whether f is that of a later line of s's block.
func (s *Sender) blockTakes(f Frame) bool {
	return f.Part >= Middle && s.block != nil && s.blockID == f.ID && s.blockFormat == f.Format
}

// blockEndsAt reports whether a new record with the Frame f closes s's block.
func (s *Sender) blockEndsAt(f Frame) bool {
	if s.block == nil || f.Part == Unknown {
		return false
	}
	return f.Part >= First || f.Format == s.blockFormat
}

// isUnfinished reports whether s has a record that an indented line could belong to.
func (s *Sender) isUnfinished() bool { return s.open != nil || s.block != nil || s.held != nil }

// close closes r, which is s.open, s.block or both.
func (s *Sender) close(r *Record) {
	r.state = closed
	if s.open == r {
		s.open = nil
	}
	if s.block == r {
		s.block = nil
	}
}

// closeOpen closes the open record, unless that is the block.
func (s *Sender) closeOpen() {
	if s.open != nil && s.open != s.block {
		s.open.state = closed
	}
	s.open = nil
}

// resumeBlock makes the block the open record again, after others came between.
func (s *Sender) resumeBlock() {
	s.closeOpen()
	s.open = s.block
}

func (s *Sender) closeAll() {
	s.closeOpen()
	if s.block != nil {
		s.close(s.block)
	}
}
