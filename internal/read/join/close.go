package join

// Limits bound the memory of a Joiner. They are those of kubelog.Options.
type Limits struct{ RecordBytes, OpenRecords int }

// leastWaitingBytes is how much text may wait behind an open record, however small
// Limits.RecordBytes is.
const leastWaitingBytes = 4 << 20

// CloseAll closes all records: their senders have ended.
func (u *unwrapper) CloseAll() { u.closeWhere(anyRecord, func(*Record) {}) }

func anyRecord(*Record) bool { return true }

// CloseAtEnd closes all records of an input that has ended, and may yet grow. A line that
// lacks a part gets the given Damage.
func (j *Joiner) CloseAtEnd(ofPartial Damage) { j.interrupt(ofPartial, anyRecord) }

// CloseIdle closes the records that have got no line since its previous call.
func (j *Joiner) CloseIdle() {
	j.interrupt(SplitByPause, func(r *Record) bool { return r.idle })
	for r := j.queue.counted; r != j.queue.end; r = r.next {
		r.idle = true
	}
}

// interrupt closes the records that are due, although more of them may follow.
func (j *Joiner) interrupt(ofPartial Damage, due func(*Record) bool) {
	j.closeWhere(due, func(r *Record) {
		j.progress.noteClosing(r, ofPartial, j.lastLine)
		switch r.state {
		case partial:
			r.noteDamage(ofPartial)
		case open:
			r.noteSplit(SplitByPause)
		default: // a held line is whole, and so is what it becomes
		}
	})
}

// closeWhere closes the records that are due, each after showing it to note.
func (u *unwrapper) closeWhere(due func(*Record) bool, note func(*Record)) {
	q := &u.queue
	for r := q.counted; r != q.end && u.held > 0; {
		if r.state == held && due(r) {
			note(r)
			u.release(r.Sender)
			r = q.counted
		} else {
			r = r.next
		}
	}
	// Partial lines come first, as they may continue a record.
	for r := q.counted; r != q.end && u.partials > 0; {
		if r.state == partial && due(r) {
			note(r)
			r = u.finishPartial(r)
		} else {
			r = r.next
		}
	}
	for r := q.counted; r != q.end; r = r.next {
		if r.state == open && due(r) {
			note(r)
			r.Sender.close(r)
		}
	}
}

// noteSplit notes that r is being closed early. That is no damage, unless more of it follows.
func (r *Record) noteSplit(cause Damage) {
	last := r.Sender.last
	last.splits = cause
	last.cleanup |= noteSplit
	r.reachTo(last.Offset)
}

// enforceLimits closes the records that keep too many others waiting.
func (u *unwrapper) enforceLimits() {
	q := &u.queue
	for u.overLimits() {
		switch r := q.counted; r.state {
		case partial:
			r.noteDamage(SplitByLimit)
			u.finishPartial(r)
		case held:
			u.release(r.Sender)
		case open:
			r.noteSplit(SplitByLimit)
			r.Sender.close(r)
		default:
			q.uncount(r)
		}
	}
}

func (u *unwrapper) overLimits() bool {
	q := &u.queue
	tooMany := q.count-u.held > u.limits.OpenRecords || u.held/heldPerRecord > u.limits.OpenRecords
	return tooMany || q.bytes-len(q.counted.text) > max(u.limits.RecordBytes, leastWaitingBytes)
}
