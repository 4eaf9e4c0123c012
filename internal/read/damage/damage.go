// Package damage makes the errors for Event.Err that have no type of their own.
// Unlike those of fmt and errors, they keep their text when an Event is
// marshalled to JSON.
package damage

import (
	"errors"
	"fmt"
)

type textError struct {
	Msg     string // as in kubelog.SyntaxError
	wrapped error
}

func (e *textError) Error() string { return e.Msg }
func (e *textError) Unwrap() error { return e.wrapped }

// Errorf is [fmt.Errorf] with at most one %w.
func Errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &textError{Msg: err.Error(), wrapped: errors.Unwrap(err)}
}

// Reworded returns an error that wraps err and has another text.
func Reworded(err error, text string) error { return &textError{Msg: text, wrapped: err} }
