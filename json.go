package kubelog

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/kubelog/kubelog/internal/read/damage"
)

// Event has no MarshalJSON on purpose: a struct that embeds an Event would inherit
// it, and lose its own fields.

// UnmarshalJSON reads what [json.Marshal] makes of an Event, so that events can be stored or
// sent. It also reads a line that package eventjson or the program tojson has printed. All of e is
// replaced, and it lasts as a clone does.
//
// Some things do not survive JSON. Bytes that are not UTF-8 become U+FFFD, a time
// keeps its offset but not its zone's name, and arrays and objects are respelled
// without spaces. Err is again a [*SyntaxError] or wraps [ErrTooLong] or [ErrIdle] if it
// did; of a type of your own, only the fact of an error is left.
//
// A printed line also lacks Raw and Offset, the bodies of an audit event, and all but the last
// field with the same key. Its record or its trace is not read: Parse finds that again.
//
// A struct that embeds an Event inherits this method, which skips that struct's
// other fields. Give the Event a field name instead.
func (e *Event) UnmarshalJSON(b []byte) error {
	if string(b) == "null" {
		return nil
	}
	if isPrinted(b) {
		return e.unmarshalPrinted(b)
	}
	type withoutMethods Event
	var stored struct {
		withoutMethods
		Err json.RawMessage
	}
	if err := json.Unmarshal(b, &stored); err != nil {
		return fmt.Errorf("kubelog: reading an Event: %w", err)
	}
	*e = Event(stored.withoutMethods)
	e.Err = unmarshalErr(stored.Err)
	return nil
}

var errNotStored = errors.New("damaged record: its JSON does not say how")

// unmarshalErr revives an Event's Err, which JSON holds as the fields of its type.
func unmarshalErr(b []byte) error {
	if len(b) == 0 || string(b) == "null" {
		return nil
	}
	var stored struct {
		Offset *int
		Msg    string
	}
	if err := json.Unmarshal(b, &stored); err != nil || stored.Msg == "" {
		return errNotStored
	}
	if stored.Offset != nil {
		return &SyntaxError{Offset: *stored.Offset, Msg: stored.Msg}
	}
	return errorWithText(stored.Msg)
}

// errorWithText returns an error that wraps what one with that text did.
func errorWithText(text string) error {
	if limit, ok := strings.CutPrefix(text, ErrTooLong.Error()); ok {
		return damage.Errorf("%w%s", ErrTooLong, limit)
	}
	if cause, ok := strings.CutSuffix(text, ErrIdle.Error()); ok {
		return damage.Errorf("%s%w", cause, ErrIdle)
	}
	return damage.Errorf("%s", text)
}

// UnmarshalJSON sets v to a copy of the value in b.
func (v *Value) UnmarshalJSON(b []byte) error {
	var raw json.RawMessage // is checked, and has no space around it
	if err := json.Unmarshal(b, &raw); err != nil {
		return err
	}
	*v = JSONValue(raw)
	if v.Kind() == KindString {
		*v = StringValue(v.Text())
	}
	return nil
}
