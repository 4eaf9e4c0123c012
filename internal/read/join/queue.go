package join

// A queue holds records in the order of their first lines.
//
// They are in a ring, in which end and what follows it are unused. There is always one of
// those, so first.state tells an empty queue too. counted lies from first to end, and all
// records before it are closed.
type queue struct {
	first, counted, end *Record
	count, bytes        int // of the records from counted on, which is what the limits bound

	ring    int     // the number of records in the ring
	spare   *Record // a list of unused records outside the ring
	buffers buffers
}

func (q *queue) reset() {
	if q.first == nil {
		r := new(Record)
		r.prev = r
		r.next = r
		*q = queue{first: r, counted: r, end: r, ring: 1}
	}
	for q.first != q.end {
		r := q.first
		q.pop(r)
		q.freeText(r)
	}
}

// full reports whether grow must be called before push.
func (q *queue) full() bool { return q.end.next == q.first }

// push adds a record with a text of that size, for the caller to start.
func (q *queue) push(size int) *Record {
	r := q.end
	q.end = r.next
	q.count++
	q.bytes += size
	return r
}

// grow adds an unused record to the ring.
func (q *queue) grow() {
	r := q.spare
	if r == nil {
		r = new(Record)
	}
	q.spare = r.next
	r.linkBefore(q.first)
	q.ring++
}

// shrink takes the unused records out of a ring that has grown large, as it does when the
// caller reads far ahead. Going round a small one keeps it in the processor's cache.
func (q *queue) shrink() {
	const small = 256
	for q.ring > small+2*q.count && q.end.next != q.first {
		r := q.end.next
		r.unlink()
		r.next = q.spare
		q.spare = r
		q.ring--
	}
}

func (r *Record) linkBefore(next *Record) {
	r.prev = next.prev
	r.next = next
	r.prev.next = r
	next.prev = r
}

func (r *Record) unlink() {
	r.prev.next = r.next
	r.next.prev = r.prev
}

// uncount moves counted, which is r, on by one record.
func (q *queue) uncount(r *Record) {
	q.counted = r.next
	q.count--
	q.bytes -= len(r.text)
}

// pop drops the first record, which is r. Its text is then to be freed.
func (q *queue) pop(r *Record) {
	if r == q.counted {
		q.uncount(r)
	}
	q.first = r.next
	r.state = unused
}

func (q *queue) freeText(r *Record) {
	if r.owned() {
		q.buffers.put(r.text)
		r.text = nil
	}
}

// remove drops a record that is counted.
func (q *queue) remove(r *Record) {
	q.replaceEnds(r, r.next)
	q.count--
	q.bytes -= len(r.text)
	r.unlink()
	r.linkBefore(q.end.next)
	r.state = unused
	q.freeText(r)
}

// moveBefore puts r, which is the last record, in front of another that is counted.
func (q *queue) moveBefore(r, other *Record) {
	q.reserve(r, len(r.text))
	r.copiedUpTo = other.copiedUpTo
	r.unlink()
	r.linkBefore(other)
	q.replaceEnds(other, r)
}

func (q *queue) replaceEnds(old, r *Record) {
	if q.first == old {
		q.first = r
	}
	if q.counted == old {
		q.counted = r
	}
}

// append adds a separator and text to r, which is counted.
func (q *queue) append(r *Record, separator string, text []byte) {
	size := len(r.text) + len(separator) + len(text)
	q.bytes += size - len(r.text)
	if r.borders(separator, text) {
		r.text = r.text[:size]
		return
	}
	q.reserve(r, size)
	r.text = append(append(r.text, separator...), text...)
}

// borders reports whether r's text is borrowed, and the separator and text follow it there.
func (r *Record) borders(separator string, text []byte) bool {
	at := len(r.text) + len(separator)
	if r.owned() || len(text) == 0 || at+len(text) > cap(r.text) {
		return false
	}
	input := r.text[:at+1]
	return &input[at] == &text[0] && (separator == "" || input[at-1] == '\n')
}

// reserve makes r own its text, with room for size bytes.
func (q *queue) reserve(r *Record, size int) {
	if r.owned() && size <= cap(r.text) {
		return
	}
	old := r.text
	r.text = q.buffers.copyOf(old, size)
	if r.owned() {
		q.buffers.put(old)
	}
	r.cleanup |= freeText
}

func (q *queue) copyBorrowed() {
	for r := q.end.prev; r.state != unused && !r.copiedUpTo; r = r.prev {
		q.reserve(r, len(r.text))
		r.copiedUpTo = true
	}
	q.shrink()
}
