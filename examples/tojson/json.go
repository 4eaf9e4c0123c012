package main

import (
	"encoding/binary"
	"io"
	"math/bits"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/kubelog/kubelog"
)

// flushSize is how much output is gathered for one write.
const flushSize = 64 << 10

// A jsonWriter writes JSON without allocating. The methods that take a name
// write a member, and leave it out if it has nothing to say.
//
// Every value is followed by a comma, which close takes back.
type jsonWriter struct {
	out   io.Writer
	buf   []byte
	err   error
	clock clock
}

func (w *jsonWriter) flush() error {
	if w.err == nil && len(w.buf) > 0 {
		_, w.err = w.out.Write(w.buf)
	}
	w.buf = w.buf[:0]
	return w.err
}

// spill flushes if enough has gathered. It must not follow a comma.
func (w *jsonWriter) spill() {
	if len(w.buf) >= flushSize {
		_ = w.flush() // the error is kept
	}
}

func (w *jsonWriter) name(name string) {
	w.buf = append(append(append(w.buf, '"'), name...), '"', ':')
}

func (w *jsonWriter) open(name string, bracket byte) {
	if name != "" {
		w.name(name)
	}
	w.buf = append(w.buf, bracket)
}

func (w *jsonWriter) close(bracket byte) {
	if last := len(w.buf) - 1; w.buf[last] == ',' {
		w.buf = w.buf[:last]
	}
	w.buf = append(w.buf, bracket, ',')
}

func (w *jsonWriter) endLine() {
	w.buf[len(w.buf)-1] = '\n'
	w.spill()
}

func (w *jsonWriter) text(name string, text []byte) {
	if len(text) > 0 {
		w.name(name)
		w.quote(text, ',')
	}
}

func (w *jsonWriter) string(name, s string) { w.text(name, []byte(s)) }

// word is string for text that needs no escapes.
func (w *jsonWriter) word(name, s string) {
	if s != "" {
		w.name(name)
		w.buf = append(append(append(w.buf, '"'), s...), '"', ',')
	}
}

func (w *jsonWriter) int(name string, n int64) {
	if n != 0 {
		w.always(name, n)
	}
}

// always is int for a number whose zero says something.
func (w *jsonWriter) always(name string, n int64) {
	w.name(name)
	w.buf = append(strconv.AppendInt(w.buf, n, 10), ',')
}

func (w *jsonWriter) uint(name string, n uint64) {
	w.name(name)
	w.buf = append(strconv.AppendUint(w.buf, n, 10), ',')
}

func (w *jsonWriter) duration(name string, d time.Duration) { w.int(name, int64(d)) }

// id writes a string, since many readers of JSON round numbers of 64 bits.
func (w *jsonWriter) id(name string, id uint64, base int) {
	if id != 0 {
		w.name(name)
		w.digits(id, base)
	}
}

func (w *jsonWriter) digits(id uint64, base int) {
	w.buf = append(strconv.AppendUint(append(w.buf, '"'), id, base), '"', ',')
}

func (w *jsonWriter) bool(name string, b bool) {
	w.name(name)
	w.buf = append(strconv.AppendBool(w.buf, b), ',')
}

func (w *jsonWriter) time(name string, t time.Time) {
	if !t.IsZero() {
		w.name(name)
		w.buf = append(w.clock.append(append(w.buf, '"'), t), '"', ',')
	}
}

func (w *jsonWriter) value(v kubelog.Value) {
	if v.Kind() == kubelog.KindString {
		w.quote(v.Text(), ',')
		return
	}
	// It is JSON already, but may hold white space and any bytes in its strings.
	for b := v.Text(); len(b) > 0; w.spill() {
		n := 0
		for n+8 <= len(b) && unprintable(binary.LittleEndian.Uint64(b[n:])) == 0 {
			n += 8
		}
		for n < len(b) && b[n]-' ' < 0x7f-' ' {
			n++
		}
		if w.buf, b = append(w.buf, b[:n]...), b[n:]; len(b) > 0 && b[0] < ' ' {
			b = b[1:]
		} else if len(b) > 0 {
			b = b[w.escape(b):]
		}
	}
	w.buf = append(w.buf, ',')
}

// quote writes text as a string, and then the byte after.
func (w *jsonWriter) quote(text []byte, after byte) {
	w.buf = append(w.buf, '"')
	w.escaped(text)
	w.buf = append(w.buf, '"', after)
}

func (w *jsonWriter) escaped(text []byte) {
	for len(text) > 0 {
		part := text[:min(len(text), flushSize)]
		buf := slices.Grow(w.buf, len(part))
		n := copyHarmless(buf[len(buf):len(buf)+len(part)], part)
		if w.buf = buf[:len(buf)+n]; n < len(part) {
			n += w.escape(text[n:])
		}
		text = text[n:]
		w.spill()
	}
}

// copyHarmless copies src to dst, which is as long, and returns how many bytes at
// the start are printable ASCII other than quotes and backslashes. It may stop
// after those. Most texts are short, so one pass beats a search and a copy.
func copyHarmless(dst, src []byte) int {
	if len(src) < 8 {
		for i, c := range src {
			if dst[i] = c; c-' ' >= 0x7f-' ' || c == '"' || c == '\\' {
				return i
			}
		}
		return len(src)
	}
	for i, last := 0, len(src)-8; ; i = min(i+8, last) { // the last word overlaps
		x := binary.LittleEndian.Uint64(src[i : i+8])
		binary.LittleEndian.PutUint64(dst[i:i+8], x)
		if found := unprintable(x) | (x^ones*'"'-ones)&highs | (x^ones*'\\'-ones)&highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
		if i == last {
			return len(src)
		}
	}
}

const ones, highs = 0x0101010101010101, 0x8080808080808080

// unprintable flags the first of the eight bytes in x that is not printable ASCII,
// and perhaps later ones, by their high bits.
func unprintable(x uint64) uint64 { return ((x - ones*' ') | (x + ones) | x) & highs }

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
