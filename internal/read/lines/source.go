package lines

import (
	"encoding/binary"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kubelog/kubelog/internal/scan/word"
)

type encoding uint8

const (
	undecided encoding = iota
	asIs
	utf16LE // what PowerShell's > writes
	utf16BE
)

// A source delivers a stream as UTF-8, whichever way Windows saved it.
type source struct {
	r        io.Reader
	encoding encoding
	held     []byte // read, but not yet delivered
}

func (s *source) reset(r io.Reader) { *s = source{r: r, held: s.held[:0]} }

// read fills some of p, which holds readSize bytes. It may deliver nothing
// while it waits for the rest of a character.
func (s *source) read(p []byte) (int, error) {
	switch s.encoding {
	case asIs:
		return s.readSome(p)
	case undecided:
		return s.decide(p)
	default:
		// Two bytes of UTF-16 can become three of UTF-8.
		n, err := s.readSome(p[:len(p)/2])
		s.held = append(s.held, p[:n]...)
		return s.transcode(p, err), err
	}
}

// readSome gives up on a reader that keeps returning nothing.
func (s *source) readSome(p []byte) (int, error) {
	for range 100 {
		n, err := s.r.Read(p)
		if n < 0 || n > len(p) {
			return 0, errBadCount
		}
		if n > 0 || err != nil {
			return n, err
		}
	}
	return 0, io.ErrNoProgress
}

// decide reads until the first four bytes tell the encoding.
func (s *source) decide(p []byte) (int, error) {
	n, err := s.readSome(p[:len(p)/2])
	s.held = append(s.held, p[:n]...)
	b := s.held
	if len(b) == 0 || len(b) < 4 && err == nil {
		return 0, err
	}
	switch {
	case word.HasPrefix(b, "\xff\xfe"), len(b) >= 4 && b[0] != 0 && b[1] == 0 && b[2] != 0 && b[3] == 0:
		s.encoding = utf16LE
	case word.HasPrefix(b, "\xfe\xff"), len(b) >= 4 && b[0] == 0 && b[1] != 0 && b[2] == 0 && b[3] != 0:
		s.encoding = utf16BE
	default:
		s.encoding = asIs
		return copy(p, b), err
	}
	return s.transcode(p, err), err
}

// transcode moves the whole characters that are held to p. At the end of the
// stream, half of one becomes U+FFFD.
func (s *source) transcode(p []byte, err error) int {
	out, in := p[:0], s.held
	for len(in) >= 2 {
		r, size := s.unit(in), 2
		if utf16.IsSurrogate(r) {
			if len(in) < 4 {
				break
			}
			r = utf16.DecodeRune(r, s.unit(in[2:]))
			if r != utf8.RuneError {
				size = 4
			}
		}
		out = utf8.AppendRune(out, r)
		in = in[size:]
	}
	if err == io.EOF && len(in) > 0 {
		out = utf8.AppendRune(out, utf8.RuneError)
		in = nil
	}
	s.held = append(s.held[:0], in...)
	return len(out)
}

func (s *source) unit(b []byte) rune {
	if s.encoding == utf16BE {
		return rune(binary.BigEndian.Uint16(b))
	}
	return rune(binary.LittleEndian.Uint16(b))
}
