package kubelog

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/kubelog/kubelog/internal/read/damage"
	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/read/join"
)

var (
	// ErrFormat is what a Decoder returns for a record in a format that it does
	// not know, and what a Parse method returns for an event of another kind. It says
	// "not mine", and nothing about damage.
	// It is never wrapped, so it can be compared with ==.
	ErrFormat = errors.New("another kind of record")

	// ErrTooLong is wrapped by the error of a record that met a limit. That
	// error says which.
	ErrTooLong = errors.New("record too long")

	// ErrIdle is for the source of a Reader to return from Read, every so
	// often, while it follows a live log. The Reader then stops waiting for its
	// lookahead, does what [Assembler.FlushIdle] does, and reads on. logfile.Live
	// makes such a source of any stream.
	ErrIdle = errors.New("no input for now")

	// ErrOtherSource is wrapped by the error of [Reader.Resume] if the source is not
	// the one that the checkpoint was taken on, as after a log has been rotated.
	ErrOtherSource = errors.New("not the source of the checkpoint")
)

var (
	errCut         = damage.Errorf("%w: cut at Options.MaxRecordBytes", ErrTooLong)
	errLayers      = damage.Errorf("%w: more than %d envelopes", ErrTooLong, envelope.MaxLayers)
	errPaused      = damage.Errorf("record split by a pause before its end: %w", ErrIdle)
	errClosedEarly = damage.Errorf("%w: split because too much else arrived before its end (Options.MaxOpenRecords)", ErrTooLong)
)

// damageError returns the error for what joining found wrong with r, or nil.
func damageError(d join.Damage, r *join.Record) error {
	switch d {
	case join.Cut:
		return errCut
	case join.Unfinished:
		return &SyntaxError{Offset: len(r.Text()), Msg: "a failure to read has cut the line off"}
	case join.BadEnvelope:
		return &SyntaxError{Offset: r.ProblemAt, Msg: "envelope: " + r.Problem}
	case join.TooManyLayers:
		return errLayers
	case join.SplitByLimit:
		return errClosedEarly
	case join.SplitByPause:
		return errPaused
	default:
		return nil
	}
}

// A SyntaxError says where and why a record is damaged.
type SyntaxError struct {
	_      struct{}
	Offset int // in bytes, from the start of Event.Raw
	Msg    string
}

// Error returns the cause and the offset.
func (e *SyntaxError) Error() string { return e.Msg + " at byte " + strconv.Itoa(e.Offset) }

// A FieldError is what a Parse method returns for an event of the right kind in
// which a value is missing or makes no sense. The other values are filled in.
type FieldError struct {
	_     struct{}
	Line  int64  // Event.Line
	Field string // the name in the log
	Text  string // the start of what stood there
}

// Error names the line and the field.
func (e *FieldError) Error() string {
	if e.Text == "" {
		return fmt.Sprintf("line %d: %s is missing", e.Line, e.Field)
	}
	return fmt.Sprintf("line %d: bad %s %q", e.Line, e.Field, e.Text)
}
