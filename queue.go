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
	err          error
	flags

	prev, next *record
}

type flags struct {
	state      state
	lacks      stamp.Lacks // of received
	plain      bool        // the Decoder does not know it
	owned      bool        // text is from the pool
	visited    bool        // by copyBorrowed, and so were all before it
	full       bool        // it was cut, and drops further lines
	afterBlank bool
	idle       bool // it has got no line since FlushIdle saw it
}

type state uint8

const (
	unused state = iota
	closed
	open    // it may get more lines
	partial // its one line is still arriving
)

// A queue holds records in the order of their first lines. They form a ring, whose
// records from end on are unused; there is always one of those.
type queue struct {
	first, end *record
	count      int
	bytes      int // of all texts
	pool       pool.Pool
}

func (q *queue) reset() {
	if q.first == nil {
		r := new(record)
		r.prev, r.next, q.first, q.end = r, r, r, r
	}
	for q.count > 0 {
		q.pop()
	}
}

// ready reports whether the first record is complete.
func (q *queue) ready() bool { return q.first.state == closed }

// push adds a record, for the caller to fill in.
func (q *queue) push() *record {
	r := q.end
	if r.next == q.first {
		new(record).linkBefore(r.next)
	}
	q.end = r.next
	q.count++
	return r
}

func (r *record) linkBefore(next *record) {
	r.prev, r.next = next.prev, next
	r.prev.next, next.prev = r, r
}

func (r *record) unlink() { r.prev.next, r.next.prev = r.next, r.prev }

// pop drops the first record. Its text is intact until the queue next changes.
func (q *queue) pop() {
	r := q.first
	q.first = r.next
	q.release(r)
}

func (q *queue) release(r *record) {
	q.count--
	q.bytes -= len(r.text)
	if r.state = unused; r.owned {
		q.pool.Put(r.text)
		r.text = nil
	}
}

// remove drops a record from anywhere.
func (q *queue) remove(r *record) {
	if q.first == r {
		q.first = r.next
	}
	r.unlink()
	r.linkBefore(q.end.next)
	q.release(r)
}

// moveBefore puts r, which is the last record, in front of another.
func (q *queue) moveBefore(r, other *record) {
	q.reserve(r, len(r.text))
	r.visited = other.visited
	r.unlink()
	if r.linkBefore(other); q.first == other {
		q.first = r
	}
}

// append adds a separator and text to r.
func (q *queue) append(r *record, separator string, text []byte) {
	at := len(r.text) + len(separator)
	size := at + len(text)
	q.bytes += size - len(r.text)
	if !r.owned && at < size && size <= cap(r.text) {
		if joined := r.text[:size]; &joined[at] == &text[0] && (separator == "" || joined[at-1] == '\n') {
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
	for r := q.end.prev; r.state != unused && !r.visited; r = r.prev {
		q.reserve(r, len(r.text))
		r.visited = true
	}
}
