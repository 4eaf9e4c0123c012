package jsonwrite

import (
	"unicode/utf8"

	"github.com/kubelog/kubelog/internal/simd"
)

// quoteStops holds the printable ASCII characters that must be escaped in a string.
const quoteStops = simd.Stops('"' | '\\'<<8)

// Key writes any text as a key.
func (w *Writer) Key(text []byte) { w.quote(text, ':') }

// String writes any text as a string.
func (w *Writer) String(text []byte) { w.quote(text, ',') }

// Name is Key for one that needs no escapes.
func (w *Writer) Name(name string) { w.quoteWord(name, ':') }

// Word is String for one that needs no escapes.
func (w *Writer) Word(s string) { w.quoteWord(s, ',') }

// quoteRest writes the rest of a string, and then the byte after.
func (w *Writer) quoteRest(text []byte, after byte) {
	for len(text) > 0 {
		text = w.writePrintable(text, quoteStops)
		if len(text) > 0 {
			text = w.writeCharacter(text)
		}
	}
	w.put('"', after)
}

// JSON writes what is JSON already, but may hold white space and any bytes in its strings.
func (w *Writer) JSON(json []byte) {
	for len(json) > 0 {
		json = w.writePrintable(json, 0)
		switch {
		case len(json) == 0, ' ' <= json[0] && json[0] <= '~':
		case json[0] < ' ':
			json = json[1:]
		default:
			json = w.writeCharacter(json)
		}
	}
	w.Raw(",")
}

// writePrintable writes some of the start of text, as simd.CopyPrintable does, and returns the rest.
func (w *Writer) writePrintable(text []byte, stops simd.Stops) []byte {
	w.flushIfFull()
	part := text[:min(len(text), flushSize-int(w.end))]
	n := simd.CopyPrintable(w.buf[w.end:], part, stops)
	w.advance(n)
	return text[n:]
}

// writeCharacter writes the first character of text so that neither a JSON parser nor a
// terminal acts on it, and returns the rest.
func (w *Writer) writeCharacter(text []byte) []byte {
	const hex = "0123456789abcdef"
	if text[0] == '"' || text[0] == '\\' {
		w.put('\\', text[0])
		return text[1:]
	}
	r, n := utf8.DecodeRune(text)
	switch {
	case r == '\n':
		w.Raw(`\n`)
	case r == '\t':
		w.Raw(`\t`)
	case r < ' ', 0x7f <= r && r < 0xa0, r == utf8.RuneError, 0x2028 <= r && r <= 0x202e, 0x2066 <= r && r <= 0x2069:
		// Controls, invalid bytes, line separators, and what reverses text.
		w.Raw(`\u`)
		w.put(hex[r>>12], hex[r>>8&15])
		w.put(hex[r>>4&15], hex[r&15])
	default:
		w.advance(copy(w.room()[:], text[:n]))
	}
	return text[n:]
}
