package codec

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type sample struct {
	small uint8
	large int64
	set   bool
	names []string
}

func (s *sample) code(c *Codec) {
	Int(c, &s.small)
	Int(c, &s.large)
	c.Bool(&s.set)
	Slice(c, &s.names, 2, func(name *string, c *Codec) { c.String(name) })
}

func encode(s sample) []byte {
	c := Writing(nil)
	s.code(c)
	return c.Written()
}

func decode(b []byte) (s sample, ok bool) {
	c := Reading(b)
	s.code(c)
	return s, c.Complete()
}

func TestRoundTrip(t *testing.T) {
	want := sample{255, -1 << 62, true, []string{"", "not UTF-8: \xff"}}
	b := encode(want)
	got, ok := decode(b)
	require.True(t, ok)
	assert.Equal(t, want, got)

	for n := range b {
		_, ok = decode(b[:n])
		assert.False(t, ok, "the first %d bytes", n)
	}
	_, ok = decode(append(b, 0))
	assert.False(t, ok, "a byte too many")
}

func TestRefusesWhatDoesNotFit(t *testing.T) {
	_, ok := decode(encode(sample{names: []string{"a", "b", "c"}}))
	assert.False(t, ok, "too many names")
	_, ok = decode([]byte{0x80, 0x04, 0, 0, 0})
	assert.False(t, ok, "256 in a byte")
}
