// Package decode holds what the Decoders share: JSON objects and key=value pairs
// as Fields, the keys that every logger has, and Go's standard log.
//
// Unlike the scanners beside it, it imports the root package, so that a field is
// written once, straight into its place.
package decode

import (
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/damage"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/simd"
)

// MaxFields is how many fields of one record are read.
const MaxFields = 4096

var (
	// ErrFields is the error of a record with more than MaxFields.
	ErrFields = damage.Errorf("%w: more than %d fields", kubelog.ErrTooLong, MaxFields)
	errDepth  = damage.Errorf("%w: JSON nested more than %d deep", kubelog.ErrTooLong, jsonscan.MaxDepth)
)

// A Scratch is the memory that an event points into, besides its record.
type Scratch struct {
	Fields kubelog.Fields
	Buf    []byte // unescaped text
	marker simd.Marker
	arena  arena.Arena
}

// LendArena gives e an arena, unless it has that of a Reader or an Assembler. Each Decode starts with it.
func (s *Scratch) LendArena(e *kubelog.Event) { arena.Lend(&s.arena, &e.Arena) }

// Reset makes the memory free for the next record.
func (s *Scratch) Reset() {
	s.Fields = s.Fields[:0]
	s.Buf = s.Buf[:0]
}

// Mark returns the marks of b, which are valid until the next record.
func (s *Scratch) Mark(b []byte) simd.Marks { return s.marker.Mark(b) }

// Add appends a field, unless there are MaxFields.
func (s *Scratch) Add(key []byte, v kubelog.Value) bool {
	if len(s.Fields) >= MaxFields {
		return false
	}
	s.Fields = append(s.Fields, kubelog.Field{Key: Clip(key), Value: v})
	return true
}

// Begin empties the parts of e that come from a record.
func Begin(e *kubelog.Event, f kubelog.Format) {
	e.Format = f
	e.Time = time.Time{}
	e.Assumed = 0
	e.Level = 0
	e.Thread = 0
	e.Message = nil
	e.Logger = nil
	e.Caller = kubelog.Caller{}
	e.Fields = nil
}

// Damage returns the error for a problem at an offset in the record, or nil.
func Damage(problem string, offset int) error {
	switch problem {
	case "":
		return nil
	case jsonscan.TooDeep:
		return errDepth
	}
	return &kubelog.SyntaxError{Offset: offset, Msg: problem}
}

// Clip returns b as a Text that cannot be appended to in place.
func Clip(b []byte) kubelog.Text { return b[:len(b):len(b)] }

// Message is Clip without the final newlines.
func Message(b []byte) kubelog.Text {
	for len(b) > 0 && b[len(b)-1] == '\n' {
		b = b[:len(b)-1]
	}
	return Clip(b)
}

// Bare returns an unquoted value: JSON if it is that, and otherwise a string.
func Bare(b []byte) kubelog.Value {
	if len(b) > 0 && isJSON(b) {
		return kubelog.JSONValue(b)
	}
	return kubelog.StringValue(b)
}

// isJSON reports whether b, which is not empty, is a JSON value other than a string.
func isJSON(b []byte) bool {
	if b[0] == '{' || b[0] == '[' {
		return jsonscan.Valid(b)
	}
	return jsonscan.Scalar(b) == len(b)
}

// BadField returns the error for a value of e that is missing or makes no sense.
func BadField(e *kubelog.Event, field string, text []byte) error {
	return &kubelog.FieldError{Line: e.Line, Field: field, Text: string(text[:min(len(text), 80)])}
}
