package main

import (
	"io"
	"strconv"
	"time"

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
	w.buf = append(appendInt(w.buf, n), ',')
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
	} else {
		w.json(v.Text())
	}
}

// json writes what is JSON already, but may hold white space and any bytes in its strings.
func (w *jsonWriter) json(b []byte) {
	for ; len(b) > 0; w.spill() {
		n := printable(b)
		w.buf = append(w.buf, b[:n]...)
		b = b[n:]
		if len(b) > 0 && b[0] < ' ' {
			b = b[1:]
		} else if len(b) > 0 {
			b = b[w.escape(b):]
		}
	}
	w.buf = append(w.buf, ',')
}
