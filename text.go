package kubelog

import "bytes"

// Text is a view of bytes that belong to a Reader, an Assembler or a Decoder. It
// is valid as long as its event is; String makes a copy that lasts.
//
// The bytes are as they were logged, so they need not be UTF-8. The capacity is
// clipped: appending to a Text never touches its neighbour. To compare one with
// a string, write string(t) == "text", which does not allocate.
type Text []byte

// String returns a copy of t.
func (t Text) String() string { return string(t) }

// Equal reports whether t and u hold the same bytes. Nil equals empty.
func (t Text) Equal(u Text) bool { return bytes.Equal(t, u) }

// MarshalText returns t, so that encoders write it as text.
func (t Text) MarshalText() ([]byte, error) { return t, nil }

// UnmarshalText sets t to a copy of b.
func (t *Text) UnmarshalText(b []byte) error {
	*t = bytes.Clone(b)
	return nil
}
