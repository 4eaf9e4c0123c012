// Package stash keeps events as bytes, for later in the same process. An event comes back whole,
// and is not decoded again.
package stash

import (
	"encoding/binary"
	"time"

	"github.com/kubelog/kubelog"
)

// A Stash has the few values that bytes cannot hold. The zero value is ready.
type Stash struct {
	errs  map[string]error          // by their text
	zones map[string]*time.Location // by their name and offset

	// Of the last event that was loaded. The next mostly has the same, and can share the strings.
	origin kubelog.Origin
	format string
}

// The kinds of error. Syntax errors are too many to be kept.
const (
	noError = iota
	syntaxError
	keptError
)

func names(o *kubelog.Origin) [7]*string {
	return [...]*string{&o.Source, &o.Host, &o.Program, &o.Stream, &o.Namespace, &o.Pod, &o.Container}
}

func texts(e *kubelog.Event) [4]*kubelog.Text {
	return [...]*kubelog.Text{&e.Raw, &e.Message, &e.Logger, &e.Caller.File}
}

// Append appends e.
func (s *Stash) Append(dst []byte, e *kubelog.Event) []byte {
	if s.zones == nil {
		s.errs = map[string]error{}
		s.zones = map[string]*time.Location{}
	}
	dst = appendInts(dst, e.Line, e.Offset, int64(e.Assumed), int64(e.Level), int64(e.Thread), int64(e.Caller.Line), int64(e.Origin.PID))
	dst = s.appendTime(s.appendTime(dst, e.Time), e.Received)
	dst = appendText(dst, e.Format)
	for _, name := range names(&e.Origin) {
		dst = appendText(dst, *name)
	}
	for _, text := range texts(e) {
		dst = appendText(dst, *text)
	}
	dst = appendInts(dst, int64(len(e.Fields)))
	for _, f := range e.Fields {
		dst = appendInts(appendText(appendText(dst, f.Key), f.Value.Text()), int64(f.Value.Kind()))
	}
	switch err := e.Err.(type) {
	case nil:
		return appendInts(dst, noError)
	case *kubelog.SyntaxError:
		return appendText(appendInts(dst, syntaxError, int64(err.Offset)), err.Msg)
	default:
		s.errs[err.Error()] = err
		return appendText(appendInts(dst, keptError), err.Error())
	}
}

func appendInts(dst []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		dst = binary.AppendVarint(dst, n)
	}
	return dst
}

func appendText[T ~string | ~[]byte](dst []byte, text T) []byte {
	return append(appendInts(dst, int64(len(text))), text...)
}

func (s *Stash) appendTime(dst []byte, t time.Time) []byte {
	var room [64]byte
	_, east := t.Zone()
	zone := appendInts(appendText(room[:0], t.Location().String()), int64(east))
	if t.Location() == time.UTC { // as other locations may be named so
		zone = nil
	}
	if s.zones[string(zone)] == nil {
		s.zones[string(zone)] = t.Location()
	}
	return appendText(appendInts(dst, t.Unix(), int64(t.Nanosecond())), zone)
}

// Load sets e from all that one call of Append appended. e is valid until the next Load,
// and for as long as b is.
func (s *Stash) Load(b []byte, e *kubelog.Event) {
	r := reader(b)
	e.Reset()
	e.Line = r.int()
	e.Offset = r.int()
	e.Assumed = kubelog.Assumed(r.int())
	e.Level = kubelog.Level(r.int())
	e.Thread = int(r.int())
	e.Caller.Line = int(r.int())
	s.origin.PID = int(r.int())
	e.Time = s.loadTime(&r)
	e.Received = s.loadTime(&r)
	r.update(&s.format)
	e.Format = kubelog.Format(s.format)
	for _, name := range names(&s.origin) {
		r.update(name)
	}
	e.Origin = s.origin
	for _, text := range texts(e) {
		*text = r.text()
	}
	for range r.int() {
		e.Fields = append(e.Fields, r.field())
	}
	switch r.int() {
	case syntaxError:
		offset := int(r.int())
		e.Err = &kubelog.SyntaxError{Offset: offset, Msg: r.text().String()}
	case keptError:
		e.Err = s.errs[string(r.text())]
	}
}

func (s *Stash) loadTime(r *reader) time.Time {
	seconds := r.int()
	nanoseconds := r.int()
	return time.Unix(seconds, nanoseconds).In(s.zones[string(r.text())])
}

// A reader takes values from the front of its bytes.
type reader []byte

func (r *reader) int() int64 {
	n, size := binary.Varint(*r)
	*r = (*r)[size:]
	return n
}

func (r *reader) text() kubelog.Text {
	size := r.int()
	if size == 0 {
		return nil
	}
	text := kubelog.Text((*r)[:size:size])
	*r = (*r)[size:]
	return text
}

// update reads a string, and allocates only if that differs.
func (r *reader) update(s *string) {
	if text := r.text(); *s != string(text) {
		*s = string(text)
	}
}

func (r *reader) field() kubelog.Field {
	key := r.text()
	text := r.text()
	if kind := kubelog.Kind(r.int()); kind == kubelog.KindString {
		return kubelog.Field{Key: key, Value: kubelog.StringValue(text)}
	}
	return kubelog.Field{Key: key, Value: kubelog.JSONValue(text)}
}
