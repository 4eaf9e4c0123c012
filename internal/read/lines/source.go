package lines

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// A source delivers a stream as UTF-8 whose lines end in "\n", however it was saved.
//
// It holds back bytes only while they leave open what they become: the first of the stream until
// a byte order mark would be complete, half a character, and the text from a first "\r" on.
type source struct {
	r io.Reader

	decoder   transform.Transformer                  // nil until the first bytes have come
	utf16     [len(byteOrders)]transform.Transformer // kept for the next stream
	undecoded []byte

	lineEnd   lineEnd
	delivered int    // bytes, while the lineEnd is unknown
	fromCR    []byte // the text that is held back for that time
}

// A lineEnd is what ends the lines of a stream.
type lineEnd uint8

const (
	unknownLineEnd lineEnd = iota
	lineFeed               // with or without a carriage return before it
	carriageReturn         // alone, as Excel for the Mac saves a table
	laterLineFeed          // has ended that, as after a long progress bar
)

// lineEndBytes is how much of a stream decides on its lineEnd. If that much has a carriage return
// and no line feed, its lines end in those up to its first line feed.
const lineEndBytes = 16 << 10

func (s *source) reset(r io.Reader) {
	*s = source{r: r, utf16: s.utf16, undecoded: s.undecoded[:0], fromCR: s.fromCR[:0]}
}

// isVerbatim reports whether s is known to deliver the bytes of its stream as they are.
func (s *source) isVerbatim() bool { return s.lineEnd == lineFeed && s.decoder == transform.Nop }

// read fills some of p, which holds readSize bytes. It may deliver nothing. Any error but pause
// ends the stream.
func (s *source) read(p []byte, pause error) (int, error) {
	if s.isVerbatim() {
		return s.readSome(p)
	}
	held := copy(p, s.fromCR)
	n, err := s.readSome(p[held:][:(readSize-held)/2]) // two bytes of UTF-16 can become three of UTF-8
	ended := err != nil && !errors.Is(err, pause)
	s.undecoded = append(s.undecoded, p[held:][:n]...)
	text := p[:held+s.decode(p[held:], ended)]
	if s.lineEnd == unknownLineEnd {
		text = s.findLineEnd(text, ended)
	}
	if s.lineEnd == carriageReturn {
		text = s.translate(text, err != nil)
	}
	return len(text), err
}

// translate turns the carriage returns before the first line feed into line feeds. It holds back
// one at the end of text, which may be the start of "\r\n", unless nothing follows for now.
func (s *source) translate(text []byte, isLast bool) []byte {
	s.fromCR = s.fromCR[:0]
	end := bytes.IndexByte(text, '\n')
	switch {
	case end >= 0:
		s.lineEnd = laterLineFeed
		end = len(word.TrimLineEnd(text[:end]))
	case !isLast && word.HasSuffix(text, "\r"):
		s.fromCR = append(s.fromCR, '\r')
		text = text[:len(text)-1]
		fallthrough
	default:
		end = len(text)
	}
	for i, c := range text[:end] {
		if c == '\r' {
			text[i] = '\n'
		}
	}
	return text
}

// findLineEnd returns as much of text as can be delivered, and holds back the rest.
func (s *source) findLineEnd(text []byte, ended bool) []byte {
	deciding := text[:min(len(text), lineEndBytes-s.delivered)]
	complete := s.delivered+len(deciding) == lineEndBytes
	firstCR := bytes.IndexByte(deciding, '\r')
	s.fromCR = s.fromCR[:0]
	switch {
	case bytes.IndexByte(deciding, '\n') >= 0:
		s.lineEnd = lineFeed
	case !complete && !ended:
		if firstCR >= 0 {
			s.fromCR = append(s.fromCR, text[firstCR:]...)
			text = text[:firstCR]
		}
		s.delivered += len(text)
	case firstCR >= 0 && firstCR < len(deciding)-1: // the last byte may be the start of "\r\n"
		s.lineEnd = carriageReturn
	default:
		s.lineEnd = lineFeed
	}
	return text
}

// decode moves the whole characters that have been read to p, and returns their size.
func (s *source) decode(p []byte, ended bool) int {
	if s.decoder == nil {
		if len(s.undecoded) < markSize && !ended {
			return 0
		}
		s.decoder = s.decoderFor(s.undecoded)
	}
	written, used, _ := s.decoder.Transform(p, s.undecoded, ended) // it fails only for half a character
	s.undecoded = append(s.undecoded[:0], s.undecoded[used:]...)
	return written
}

// markSize is that of a byte order mark in UTF-16.
const markSize = 2

// byteOrders has UTF-16's by their marks. PowerShell's > writes the first.
var byteOrders = [...]struct {
	mark  string
	order unicode.Endianness
}{{"\xff\xfe", unicode.LittleEndian}, {"\xfe\xff", unicode.BigEndian}}

// decoderFor returns the decoder that a byte order mark asks for. The mark stays in the text, as
// that of UTF-8 does.
func (s *source) decoderFor(start []byte) transform.Transformer {
	for i, b := range byteOrders {
		if !word.HasPrefix(start, b.mark) {
			continue
		}
		if s.utf16[i] == nil {
			s.utf16[i] = unicode.UTF16(b.order, unicode.IgnoreBOM).NewDecoder()
		}
		return s.utf16[i]
	}
	return transform.Nop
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
