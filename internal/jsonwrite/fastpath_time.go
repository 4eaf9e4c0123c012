package jsonwrite

import (
	"encoding/binary"
	"math/bits"
	"time"

	"github.com/kubelog/kubelog/internal/fastpath"
)

// A Minute remembers how the last time was written, up to its seconds and after them.
// Neighbours in a log mostly share that. The zero value is ready.
type Minute struct {
	start int64 // in Unix seconds
	zone  *time.Location

	head    [headLen]byte
	tail    [8]byte // `+01:00",`
	tailLen int
}

const headLen = len(`"2025-03-07T09:15:`)

// Time writes t as time.RFC3339Nano. In the same minute as the last time that m has seen,
// that takes a fifth of the instructions of anyTime.
func (w *Writer) Time(t time.Time, m *Minute) {
	second := uint64(t.Unix() - m.start)
	if second >= 60 || t.Location() != m.zone || w.end >= flushSize || fastpath.Disabled {
		m.learn(t, w.anyTime(t))
		return
	}
	out := w.room()
	*(*[headLen]byte)(out[:]) = m.head
	tens := second * 103 >> 10
	out[headLen] = '0' + byte(tens)
	out[headLen+1] = '0' + byte(second-tens*10)
	size := headLen + len("02")
	if ns := uint32(t.Nanosecond()); ns != 0 {
		digits := eightDigits(uint64(ns % 1e8))
		out[size] = '.'
		out[size+1] = '0' + byte(ns/1e8)
		binary.LittleEndian.PutUint64(out[size+2:], digits+zeros)
		size += len(".123456789") - bits.LeadingZeros64(digits)>>3
	}
	*(*[len(m.tail)]byte)(out[size:]) = m.tail
	w.advance(size + m.tailLen)
}

// learn takes the text of t. It passes over a year or an offset with too many digits, and a
// minute in which the zone changes.
func (m *Minute) learn(t time.Time, text []byte) {
	start := t.Unix() - int64(t.Second())
	from, to := t.ZoneBounds()
	if text[headLen-1] != ':' || !from.IsZero() && from.Unix() > start || !to.IsZero() && to.Unix() < start+60 {
		return
	}
	tail := text[headLen+len("02"):]
	for tail[0] == '.' || '0' <= tail[0] && tail[0] <= '9' {
		tail = tail[1:]
	}
	if len(tail) > len(m.tail) {
		return
	}
	m.start = start
	m.zone = t.Location()
	m.head = [headLen]byte(text)
	m.tailLen = copy(m.tail[:], tail)
}
