package main

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// quote writes text as a string, and then the byte after.
func (w *jsonWriter) quote(text []byte, after byte) {
	// Most texts fit in the buffer and need no escape.
	done, start := 0, len(w.buf)
	if end := start + len(text) + len(`"",`); end <= cap(w.buf) && len(text) < flushSize && start < flushSize {
		out := w.buf[start:end]
		done = copyHarmless(out[1:], text)
		if done == len(text) {
			out[0] = '"'
			out[done+1] = '"'
			out[done+2] = after
			w.buf = w.buf[:end]
			return
		}
	}
	w.buf = append(w.buf, '"')[:start+1+done]
	w.escaped(text[done:])
	w.buf = append(w.buf, '"', after)
}

func (w *jsonWriter) escaped(text []byte) {
	for len(text) > 0 {
		part := text[:min(len(text), flushSize)]
		buf := slices.Grow(w.buf, len(part))
		n := copyHarmless(buf[len(buf):len(buf)+len(part)], part)
		w.buf = buf[:len(buf)+n]
		if n < len(part) {
			n += w.escape(text[n:])
		}
		text = text[n:]
		w.spill()
	}
}

// copyHarmless copies src to dst, which is as long or longer, and returns how many bytes at
// the start are printable ASCII other than quotes and backslashes. It may stop
// after those. Most texts are short, so one pass beats a search and a copy.
func copyHarmless(dst, src []byte) int {
	if len(src) < 8 {
		for i, c := range src {
			dst[i] = c
			if c-' ' >= 0x7f-' ' || c == '"' || c == '\\' {
				return i
			}
		}
		return len(src)
	}
	for i, last := 0, len(src)-8; ; i = min(i+8, last) { // the last word overlaps
		x := binary.LittleEndian.Uint64(src[i : i+8])
		binary.LittleEndian.PutUint64(dst[i:i+8], x)
		// Flipping bit 1 moves the quote next to the control characters.
		if found := ((x ^ ones*2 - ones*0x21) | (x ^ ones*'\\' - ones) | (x + ones) | x) & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
		if i == last {
			return len(src)
		}
	}
}

const ones, highs = 0x0101010101010101, 0x8080808080808080

// printable returns how many bytes at the start of b are printable ASCII.
func printable(b []byte) (n int) {
	flags := func(word []byte) uint64 {
		x := binary.LittleEndian.Uint64(word)
		return (x - ones*' ') | (x + ones) | x
	}
	for ; n+32 <= len(b); n += 32 {
		if s := (*[32]byte)(b[n:]); (flags(s[:])|flags(s[8:])|flags(s[16:])|flags(s[24:]))&highs != 0 {
			break
		}
	}
	for n+8 <= len(b) && flags(b[n:])&highs == 0 {
		n += 8
	}
	for n < len(b) && b[n]-' ' < 0x7f-' ' {
		n++
	}
	return n
}

// escape writes the first character of b so that neither a JSON parser nor a
// terminal acts on it, and returns its length.
func (w *jsonWriter) escape(b []byte) int {
	const hex = "0123456789abcdef"
	if b[0] == '"' || b[0] == '\\' {
		w.buf = append(w.buf, '\\', b[0])
		return 1
	}
	r, n := utf8.DecodeRune(b)
	switch {
	case r == '\n':
		w.buf = append(w.buf, `\n`...)
	case r == '\t':
		w.buf = append(w.buf, `\t`...)
	case r < 0xa0, r == utf8.RuneError, 0x2028 <= r && r <= 0x202e, 0x2066 <= r && r <= 0x2069:
		// Controls, invalid bytes, line separators, and what reverses text.
		w.buf = append(w.buf, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
	default:
		w.buf = append(w.buf, b[:n]...)
	}
	return n
}
