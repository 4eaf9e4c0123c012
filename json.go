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

// UnmarshalJSON reads what [json.Marshal] makes of an Event, so that events can be
// stored or sent. All of e is replaced, and shares no memory with b.
//
// Some things do not survive JSON. Bytes that are not UTF-8 become U+FFFD, a time
// keeps its offset but not its zone's name, and arrays and objects are respelled
// without spaces. Err is again a [*SyntaxError] or wraps [ErrTooLong] or [ErrIdle] if it
// did; of a type of your own, only the fact of an error is left.
//
// A struct that embeds an Event inherits this method, which skips that struct's
// other fields. Give the Event a field name instead.
func (e *Event) UnmarshalJSON(b []byte) error {
	if string(b) == "null" {
		return nil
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
	if limit, ok := strings.CutPrefix(stored.Msg, ErrTooLong.Error()); ok {
		return damage.Errorf("%w%s", ErrTooLong, limit)
	}
	if cause, ok := strings.CutSuffix(stored.Msg, ErrIdle.Error()); ok {
		return damage.Errorf("%s%w", cause, ErrIdle)
	}
	return damage.Errorf("%s", stored.Msg)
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
