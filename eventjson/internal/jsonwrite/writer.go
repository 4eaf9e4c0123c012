// Package jsonwrite writes JSON that is safe on a terminal, without allocating.
package jsonwrite

import (
	"io"
	"math"
	"strconv"
	"time"
)

const (
	// flushSize is how much is gathered for one write.
	flushSize = 60 << 10
	// roomSize is the most that a number, a time or a constant takes.
	roomSize = 64
)

// A Writer gathers JSON, and passes it on when there is much or it is flushed. So it holds
// little however long a text is. The zero value is ready for Reset.
//
// Every value is followed by a comma, which Close takes back. Each method but Raw first
// flushes if flushSize is reached, so end never wraps unless 4 KiB of Raw follow each other.
// The type of end lets the compiler see that the stores are within buf.
type Writer struct {
	out     io.Writer
	err     error
	flushed int
	end     uint16
	buf     [math.MaxUint16 + roomSize]byte
}

// Reset starts on another output.
func (w *Writer) Reset(out io.Writer) {
	w.end = 0
	w.flushed = 0
	w.out = out
	w.err = nil
}

// Flush passes on all that has gathered, and returns the first error since Reset.
func (w *Writer) Flush() error {
	if w.err == nil && w.end > 0 {
		_, w.err = w.out.Write(w.buf[:w.end])
	}
	w.flushed += int(w.end)
	w.end = 0
	return w.err
}

// flushIfFull flushes if enough has gathered. Something more must be written before Close.
func (w *Writer) flushIfFull() {
	if w.end >= flushSize {
		_ = w.Flush() // the error is kept
	}
}

// Len returns how much has been written since Reset.
func (w *Writer) Len() int { return w.flushed + int(w.end) }

// Since returns what has been written since Len was start, unless some of that is flushed.
func (w *Writer) Since(start int) (json []byte, ok bool) {
	if start < w.flushed {
		return nil, false
	}
	return w.buf[start-w.flushed : w.end], true
}

// room returns the bytes after the end, for advance to add some of.
func (w *Writer) room() *[roomSize]byte { return (*[roomSize]byte)(w.buf[w.end:]) }

func (w *Writer) advance(n int) { w.end += uint16(n) }

// Raw writes JSON of up to roomSize bytes as it is. It is inlined, so a constant costs a
// store or two.
func (w *Writer) Raw(json string) { w.advance(copy(w.room()[:], json)) }

// Repeat writes what Since has returned.
func (w *Writer) Repeat(json []byte) {
	if len(json) > 0 && int(w.end)+len(json) > flushSize {
		_ = w.Flush()
	}
	w.advance(copy(w.buf[w.end:], json))
}

// Close ends an object or an array.
func (w *Writer) Close(bracket byte) {
	if w.buf[w.end-1] == ',' {
		w.end--
	}
	w.flushIfFull()
	w.put(bracket, ',')
}

func (w *Writer) put(first, second byte) {
	out := w.room()
	out[0] = first
	out[1] = second
	w.advance(2)
}

// EndLine puts a newline in place of the last comma.
func (w *Writer) EndLine() { w.buf[w.end-1] = '\n' }

// ExtendString adds a separator and n to the string that was just written.
func (w *Writer) ExtendString(separator byte, n int64) {
	w.buf[w.end-uint16(len(`",`))] = separator
	w.end--
	w.Int(n)
	w.end--
	w.put('"', ',')
}

// Bool writes true or false.
func (w *Writer) Bool(b bool) {
	w.flushIfFull()
	if b {
		w.Raw("true,")
	} else {
		w.Raw("false,")
	}
}

// Uint writes n.
func (w *Writer) Uint(n uint64) {
	w.flushIfFull()
	w.advance(len(strconv.AppendUint(w.room()[:0], n, 10)))
	w.Raw(",")
}

// slowInt is the slow path of Int.
func (w *Writer) slowInt(n int64) {
	w.flushIfFull()
	w.advance(len(strconv.AppendInt(w.room()[:0], n, 10)))
	w.Raw(",")
}

// slowTime is the slow path of Time. It returns what it wrote.
func (w *Writer) slowTime(t time.Time) []byte {
	w.flushIfFull()
	start := w.end
	w.Raw(`"`)
	w.advance(len(t.AppendFormat(w.room()[:0], time.RFC3339Nano)))
	w.Raw(`",`)
	return w.buf[start:w.end]
}
