// Package cursor is what the typed records are written in: a [Table] tells which
// wording a message has, and a [Cursor] reads its values.
package cursor

import (
	"bytes"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// A Cursor reads an event's values from its message, left to right, and from its
// fields. Next, After, Field and Optional choose a value, and the method that
// follows converts it:
//
//	took := c.After("(took ", "took").Duration()
//	revision := c.Field("revision").Int()
//
// A value that is missing or makes no sense reads as zero. Err names the first.
type Cursor struct {
	Rest []byte // the part of the message that has not been read
	Err  error

	event  *kubelog.Event
	name   string
	value  []byte
	source source
}

type source uint8

const (
	inMessage source = iota
	inField
	inOptionalField
)

// At returns a Cursor at rest, which is a part of e's message.
func At(e *kubelog.Event, rest []byte) Cursor { return Cursor{Rest: rest, event: e} }

// Skip steps over s if that is next, and reports whether it was.
func (c *Cursor) Skip(s string) bool {
	if !word.HasPrefix(c.Rest, s) {
		return false
	}
	c.Rest = c.Rest[len(s):]
	return true
}

// Index is bytes.Index for a string, which it does not copy.
func Index(text []byte, s string) int { return strings.Index(simd.StringOf(text), s) }

// Past moves to the end of the next s, if there is one.
func (c *Cursor) Past(s string) bool {
	i := Index(c.Rest, s)
	if i >= 0 {
		c.Rest = c.Rest[i+len(s):]
	}
	return i >= 0
}

// Until returns the text before the next s and moves past both. If there is no
// s, it takes all that is left.
func (c *Cursor) Until(s string) kubelog.Text {
	text := c.Rest
	i := Index(text, s)
	if i < 0 {
		c.Rest = nil
		return decode.Clip(text)
	}
	c.Rest = text[i+len(s):]
	return text[:i:i]
}

// TrimFrom drops the last s and all that follows it, which it returns.
func (c *Cursor) TrimFrom(s string) (after kubelog.Text) {
	if i := bytes.LastIndex(c.Rest, []byte(s)); i >= 0 {
		after = decode.Clip(c.Rest[i+len(s):])
		c.Rest = c.Rest[:i]
	}
	return after
}

// TrimSuffix drops s if the rest ends with it.
func (c *Cursor) TrimSuffix(s string) { c.Rest = bytes.TrimSuffix(c.Rest, []byte(s)) }

// Cause returns the error of a wording that has it after ": " in printf text, and in
// a field once it is structured.
func (c *Cursor) Cause() kubelog.Text {
	if c.Skip(": ") {
		return c.Tail()
	}
	return c.ErrorField()
}

// ErrorField returns the error of a structured line. klog calls it err, and logrus, through which some
// programs pass klog's lines, calls it error.
func (c *Cursor) ErrorField() kubelog.Text { return ErrorField(c.event) }

// Tail returns all that is left.
func (c *Cursor) Tail() kubelog.Text { return decode.Clip(c.Rest) }

// Text returns the text of a field, which may be missing.
func (c *Cursor) Text(key string) kubelog.Text { return c.event.Fields.Get(key).Text() }

// Next chooses the value that is next in the message.
func (c *Cursor) Next(name string) *Cursor { return c.choose(name, c.Rest, inMessage) }

// After chooses the value that follows the next s in the message.
func (c *Cursor) After(s, name string) *Cursor {
	if !c.Past(s) {
		return c.Value(name, nil)
	}
	return c.Next(name)
}

// Field chooses the value of a field.
func (c *Cursor) Field(key string) *Cursor { return c.choose(key, c.Text(key), inField) }

// Optional chooses the value of a field that not every version logs.
func (c *Cursor) Optional(key string) *Cursor { return c.choose(key, c.Text(key), inOptionalField) }

// Value chooses text that the caller has found.
func (c *Cursor) Value(name string, text []byte) *Cursor { return c.choose(name, text, inField) }

func (c *Cursor) choose(name string, value []byte, from source) *Cursor {
	c.name = name
	c.value = value
	c.source = from
	return c
}

// Duration reads a Go duration, or the seconds that zap can make of one in a field.
func (c *Cursor) Duration() time.Duration {
	read := number.Duration
	if f := c.event.Format; c.source != inMessage && (f == "zap" || f == "zap-console" || f == "klog-json") {
		read = number.FieldDuration
	}
	if v, n := read(c.value); c.accept(n) {
		return v
	}
	return 0
}

// Int reads a decimal integer.
func (c *Cursor) Int() int64 {
	if v, n := number.Int(c.value); c.accept(n) {
		return v
	}
	return 0
}

// Small reads a decimal integer that is not negative and fits every int.
func (c *Cursor) Small() int {
	if v, n := number.Small(c.value); c.accept(n) {
		return v
	}
	return 0
}

// Uint reads a decimal integer that is not negative.
func (c *Cursor) Uint() uint64 {
	if v, n := number.Uint(c.value); c.accept(n) {
		return v
	}
	return 0
}

// Hex reads a hexadecimal integer.
func (c *Cursor) Hex() uint64 {
	if v, n := number.Hex(c.value); c.accept(n) {
		return v
	}
	return 0
}

// Time reads a time with a zone: as RFC 3339, as zap or as time.Time.String
// prints it.
func (c *Cursor) Time() time.Time {
	if c.source != inMessage {
		if t, ok := c.event.Fields.Get(c.name).Time(); ok {
			return t
		}
	}
	if t, n := stamp.GoString(c.value); c.accept(n) {
		return t
	}
	return time.Time{}
}

// Arena returns that of the event, for text and lists that the event does not hold as they are.
func (c *Cursor) Arena() *arena.Arena { return arena.Of(c.event.Arena) }

// Quoted reads a Go-quoted string in the message.
func (c *Cursor) Quoted() kubelog.Text {
	if !word.HasPrefix(c.value, `"`) {
		c.Fail(c.name, c.value)
		return nil
	}
	text, n, problem := quote.Read(c.value, c.Arena().Text())
	if problem != "" {
		c.Fail(c.name, c.value)
	}
	c.Rest = c.value[n:]
	return text
}

// Need returns text, and fails if there is none.
func (c *Cursor) Need(name string, text kubelog.Text) kubelog.Text {
	if len(text) == 0 {
		c.Fail(name, nil)
	}
	return text
}

// Fail notes that a value is bad, or missing if there is no text.
func (c *Cursor) Fail(name string, text []byte) {
	if c.Err == nil {
		c.Err = decode.BadField(c.event, name, text)
	}
}

var alphanumeric = word.NewClass(word.Lower + word.Upper + word.Digits)

// accept reports whether n bytes are the whole of the chosen value: all of a
// field, or in the message all of a word. Its callers are not one generic function,
// because the Cursor would escape through that and every Parse would allocate.
func (c *Cursor) accept(n int) bool {
	switch {
	case c.source == inMessage && n > 0 && (n == len(c.value) || !alphanumeric[c.value[n]]):
		c.Rest = c.value[n:]
		return true
	case c.source == inMessage:
		c.Fail(c.name, c.value[:word.Index(c.value, 0, ' ')])
	case n > 0 && n == len(c.value):
		return true
	case c.source == inField || len(c.value) > 0:
		c.Fail(c.name, c.value)
	}
	return false
}
