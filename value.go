package kubelog

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"
	"time"

	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// A Value is the value of a field. It holds the text that was logged and
// converts it on demand, so it is valid for as long as a [Text] is. The zero
// Value is missing.
//
// Formats disagree on what they quote, so the conversions go by the text and not
// by the Kind: the string "42" is an integer too.
type Value struct {
	text Text
	kind Kind
}

// A Kind is the type that a Value was logged with.
type Kind uint8

// The kinds are those of JSON. In other formats, a value that is not valid JSON
// as it stands is a string.
const (
	KindMissing Kind = iota
	KindString
	KindNumber
	KindBool
	KindNull
	KindArray
	KindObject

	// quoted flags a string that is still as written in JSON, as those inside an
	// array or an object are.
	quoted Kind = 0x80
)

// String returns the kind's name in lower case.
func (k Kind) String() string {
	names := [...]string{"missing", "string", "number", "bool", "null", "array", "object"}
	if int(k) < len(names) {
		return names[k]
	}
	return strconv.Itoa(int(k))
}

// StringValue returns the string that consists of text, which it does not copy.
func StringValue(text []byte) Value { return Value{text[:len(text):len(text)], KindString} }

// JSONValue returns the value that raw spells, which it neither copies nor
// checks. raw should be valid JSON with no space around it.
func JSONValue(raw []byte) Value {
	if len(raw) == 0 {
		return Value{}
	}
	return Value{raw[:len(raw):len(raw)], kindByFirstByte[raw[0]]}
}

var kindByFirstByte = [256]Kind{
	'"': KindString | quoted, '[': KindArray, '{': KindObject,
	't': KindBool, 'f': KindBool, 'n': KindNull, '-': KindNumber,
	'0': KindNumber, '1': KindNumber, '2': KindNumber, '3': KindNumber, '4': KindNumber,
	'5': KindNumber, '6': KindNumber, '7': KindNumber, '8': KindNumber, '9': KindNumber,
}

// Kind returns the type that v was logged with.
func (v Value) Kind() Kind { return v.kind &^ quoted }

// Text returns a string's contents, and for other kinds their JSON. It allocates
// only for a string with escapes from Elems or Members; AppendTo avoids that.
func (v Value) Text() Text {
	if v.kind >= quoted {
		v.text = unquote(v.text)
	}
	return v.text
}

// AppendTo appends what Text returns to dst.
func (v Value) AppendTo(dst []byte) []byte {
	if v.kind >= quoted {
		s := jsonscan.Scanner{Src: v.text}
		return s.AppendString(dst)
	}
	return append(dst, v.text...)
}

// unquote is kept out of line so that Text is small enough to be inlined.
//
//go:noinline
func unquote(t Text) Text {
	var buf []byte
	s := jsonscan.Scanner{Src: t}
	return s.String(&buf)
}

// String returns a copy of what Text returns.
func (v Value) String() string { return string(v.Text()) }

// Equal reports whether v and w have the same Kind and Text.
func (v Value) Equal(w Value) bool { return v.Kind() == w.Kind() && v.Text().Equal(w.Text()) }

// MarshalJSON returns v as JSON, with null for a missing value.
func (v Value) MarshalJSON() ([]byte, error) {
	switch v.Kind() {
	case KindMissing:
		return []byte("null"), nil
	case KindString:
		return json.Marshal(v.Text())
	default:
		return bytes.Clone(v.text), nil
	}
}

// Int64 returns v as a decimal integer, and whether it is one that fits.
func (v Value) Int64() (int64, bool) { return whole(v, number.Int) }

// Uint64 returns v as a decimal integer, and whether it is one that fits.
func (v Value) Uint64() (uint64, bool) { return whole(v, number.Uint) }

// Duration returns v as a Go duration such as "1m2.5s", and whether it is one.
func (v Value) Duration() (time.Duration, bool) { return whole(v, number.Duration) }

// whole returns what read makes of v's text, if it takes all of it.
func whole[T ~int64 | ~uint64](v Value, read func([]byte) (T, int)) (T, bool) {
	text := v.Text()
	if x, n := read(text); n > 0 && n == len(text) {
		return x, true
	}
	return 0, false
}

// Float64 returns v as a number, and whether it is one that fits.
func (v Value) Float64() (float64, bool) {
	text := v.Text()
	if len(text) == 0 || text[0] > '9' || jsonscan.Scalar(text) != len(text) {
		return 0, false
	}
	f, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return 0, false
	}
	return f, true
}

// Bool returns whether v is true, and whether it is true or false.
func (v Value) Bool() (value, ok bool) {
	text := v.Text()
	return string(text) == "true", string(text) == "true" || string(text) == "false"
}

// Time returns v as an instant, and whether it is one: RFC 3339 with or without
// the zone's colon, what [time.Time.String] prints, or a JSON number of seconds,
// milliseconds, microseconds or nanoseconds since 1970.
func (v Value) Time() (time.Time, bool) {
	text := v.Text()
	t, lacks, n := stamp.ISO(text)
	switch {
	case v.kind == KindNumber:
		t, n = stamp.Epoch(text)
	case lacks != 0:
		t, n = stamp.GoString(text)
	}
	if n == 0 || n < len(text) {
		return time.Time{}, false
	}
	return t, true
}

// Elems yields the elements of an array, and nothing for other kinds.
func (v Value) Elems() iter.Seq[Value] {
	return func(yield func(Value) bool) { v.elems(yield) }
}

func (v Value) elems(yield func(Value) bool) {
	s := jsonscan.Scanner{Src: v.text}
	for more := v.kind == KindArray && s.Open('['); more; more = s.More('[') {
		if raw := s.Raw(); raw == nil || !yield(JSONValue(raw)) {
			return
		}
	}
}

// Members yields the keys and values of an object, and nothing for other kinds.
// It allocates only for a key with escapes.
func (v Value) Members() iter.Seq2[Text, Value] {
	return func(yield func(Text, Value) bool) { v.members(yield) }
}

func (v Value) members(yield func(Text, Value) bool) {
	var keys []byte
	s := jsonscan.Scanner{Src: v.text}
	for more := v.kind == KindObject && s.Open('{'); more; more = s.More('{') {
		key, ok := s.Key(&keys)
		if !ok {
			return
		}
		if raw := s.Raw(); raw == nil || !yield(key, JSONValue(raw)) {
			return
		}
	}
}
