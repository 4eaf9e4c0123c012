package kubelog

import (
	"time"

	"github.com/kubelog/kubelog/internal/pool"
	"github.com/kubelog/kubelog/internal/stamp"
)

// A record is the lines that will become one event.
type record struct {
	// text is borrowed from the input for as long as that stays in place and the
	// lines are neighbours in it, so that most records are never copied.
	text []byte
	size int // of text without the blank lines at its end

	stream       *stream
	line, offset int64
	received     time.Time
	lacks        stamp.Lacks // of received
	err          error
	flags
}

type flags struct {
	state      state
	known      bool // to the Decoder
	owned      bool // text is from the pool
	full       bool // it was cut, and drops further lines
	afterBlank bool
	idle       bool // it has got no line since FlushIdle saw it
}

type state uint8

const (
	closed  state = iota
	open          // it may get more lines
	partial       // its one line is still arriving
	void          // it was partial, and its line went to another record
)

// A queue holds records in the order of their first lines. Positions in it count
// from the start of the input.
type queue struct {
	ring       []*record // its length is a power of two
	head, tail uint64
	copied     uint64 // no record before this borrows its text
	settled    uint64 // no record before this is open
	bytes      int    // of all texts
	pool       pool.Pool
}

func (q *queue) reset() {
	for q.head != q.tail {
		q.pop()
	}
	q.head, q.tail, q.copied, q.settled = 0, 0, 0, 0
}

func (q *queue) at(i uint64) *record { return q.ring[i&uint64(len(q.ring)-1)] }

// push returns a record at the end, for the caller to fill in whole.
func (q *queue) push() *record {
	if q.tail-q.head == uint64(len(q.ring)) {
		q.grow()
	}
	q.tail++
	return q.at(q.tail - 1)
}

func (q *queue) grow() {
	ring := make([]*record, max(2*len(q.ring), 4))
	for i := range uint64(len(ring)) {
		slot := &ring[(q.head+i)&uint64(len(ring)-1)]
		if i < uint64(len(q.ring)) {
			*slot = q.at(q.head + i)
		} else {
			*slot = new(record)
		}
	}
	q.ring = ring
}

// pop drops the first record. Its text is intact until the queue next changes.
func (q *queue) pop() {
	q.release(q.at(q.head))
	q.head++
}

func (q *queue) release(r *record) {
	q.bytes -= len(r.text)
	if r.owned {
		q.pool.Put(r.text)
	}
	r.text, r.owned = nil, false
}

// moveLast puts the last record in place of the one at i, which is dropped.
func (q *queue) moveLast(i uint64) {
	q.tail--
	mask := uint64(len(q.ring) - 1)
	q.ring[i&mask], q.ring[q.tail&mask] = q.ring[q.tail&mask], q.ring[i&mask]
	q.copied, q.settled = min(q.copied, q.tail), min(q.settled, i)
}

// append adds a separator and text to r.
func (q *queue) append(r *record, separator string, text []byte) {
	at := len(r.text) + len(separator)
	size := at + len(text)
	q.bytes += size - len(r.text)
	if !r.owned && at < size && size <= cap(r.text) {
		if joined := r.text[:size]; &joined[at] == &text[0] && string(joined[len(r.text):at]) == separator {
			r.text = joined
			return
		}
	}
	q.reserve(r, size)
	r.text = append(append(r.text, separator...), text...)
}

// reserve makes r own its text, with room for size bytes.
func (q *queue) reserve(r *record, size int) {
	if r.owned && size <= cap(r.text) {
		return
	}
	old := r.text
	if r.text = q.pool.Copy(old, size); r.owned {
		q.pool.Put(old)
	}
	r.owned = true
}

// copyBorrowed must be called before the input moves.
func (q *queue) copyBorrowed() {
	for i := max(q.copied, q.head); i < q.tail; i++ {
		r := q.at(i)
		q.reserve(r, len(r.text))
	}
	q.copied = q.tail
}
