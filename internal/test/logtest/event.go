// Package logtest holds what the tests of the root package and of the decoders
// share.
package logtest

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
)

// An Event is a kubelog.Event in a form that is short to write in a table, and
// that lasts. It leaves out Raw and Offset.
type Event struct {
	Line           int64
	Time, Received string // RFC 3339, in the event's own zone
	Assumed        string
	Level          kubelog.Level
	Format         kubelog.Format
	Message        string
	Logger, Caller string
	Thread         int
	Fields         []string // key="a string", or key=JSON
	Origin         kubelog.Origin
	Err            string
}

// Flatten returns e as an Event.
func Flatten(e *kubelog.Event) Event {
	flat := Event{
		Line: e.Line, Time: Stamp(e.Time), Received: Stamp(e.Received), Assumed: e.Assumed.String(),
		Level: e.Level, Format: e.Format, Message: e.Message.String(), Logger: e.Logger.String(),
		Caller: e.Caller.String(), Thread: e.Thread, Origin: e.Origin,
	}
	for _, f := range e.Fields {
		layout := "%s=%s"
		if f.Value.Kind() == kubelog.KindString {
			layout = "%s=%q"
		}
		flat.Fields = append(flat.Fields, fmt.Sprintf(layout, f.Key, f.Value))
	}
	if e.Err != nil {
		flat.Err = e.Err.Error()
	}
	return flat
}

// Stamp returns t in RFC 3339, or "" for the zero time.
func Stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339Nano)
}

// Equal fails the test with the difference between want and got, if there is one.
func Equal[T any](tb testing.TB, want, got T) {
	tb.Helper()
	if assert.ObjectsAreEqual(want, got) { // far cheaper than a diff, which counts when fuzzing
		return
	}
	if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b kubelog.Origin) bool { return a == b })); diff != "" {
		tb.Fatalf("(-want +got):\n%s", diff)
	}
}
