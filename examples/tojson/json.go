package main

import (
	"io"
	"time"

	"github.com/kubelog/kubelog"
)

// flushSize is how much output is gathered for one write.
const flushSize = 64 << 10

// A jsonWriter writes JSON without allocating. A key comes with its quotes and its colon.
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

// raw writes JSON as it is. It is inlined, so a constant costs a store or two.
func (w *jsonWriter) raw(json string) { w.buf = append(w.buf, json...) }

// name writes a key that needs no escapes.
func (w *jsonWriter) name(name string) {
	buf := append(w.buf, '"')
	w.buf = append(append(buf, name...), '"', ':')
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

// text and string write a member, unless it is empty.
func (w *jsonWriter) text(key string, text []byte) {
	if len(text) > 0 {
		w.raw(key)
		w.quote(text, ',')
	}
}

func (w *jsonWriter) string(key, s string) { w.text(key, []byte(s)) }

// word writes a string that needs no escapes.
func (w *jsonWriter) word(s string) { w.buf = append(append(append(w.buf, '"'), s...), '"', ',') }

func (w *jsonWriter) int(n int64) { w.buf = append(appendInt(w.buf, n), ',') }

func (w *jsonWriter) bool(b bool) {
	if b {
		w.raw("true,")
	} else {
		w.raw("false,")
	}
}

func (w *jsonWriter) time(t time.Time) { w.buf = w.clock.append(w.buf, t) }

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
