package join

// Limits bound the memory of a Joiner. They are those of kubelog.Options.
type Limits struct{ RecordBytes, OpenRecords int }

// leastWaitingBytes is how much text may wait behind an open record, however small
// Limits.RecordBytes is.
const leastWaitingBytes = 4 << 20

// CloseAll closes all records: their senders have ended.
func (j *Joiner) CloseAll() { j.closeWhere(func(*Record) bool { return true }) }

// CloseFailed is CloseAll for an input that failed. A line that lacks a part is Unfinished.
func (j *Joiner) CloseFailed() {
	for r := j.queue.counted; r != j.queue.end; r = r.next {
		if r.state == partial {
			r.noteDamage(Unfinished)
		}
	}
	j.CloseAll()
}

// CloseIdle closes the records that have got no line since its previous call.
func (j *Joiner) CloseIdle() {
	j.closeWhere(func(r *Record) bool { return r.idle })
	for r := j.queue.counted; r != j.queue.end; r = r.next {
		r.idle = true
	}
}

func (j *Joiner) closeWhere(due func(*Record) bool) {
	q := &j.queue
	// Partial lines come first, as they may continue a record.
	for r := q.counted; r != q.end && j.partials > 0; {
		if r.state == partial && due(r) {
			r = j.finishPartial(r)
		} else {
			r = r.next
		}
	}
	for r := q.counted; r != q.end; r = r.next {
		if r.state == open && due(r) {
			r.Stream.close(r)
		}
	}
	j.likeLast = false
}

// enforceLimits closes the records that keep too many others waiting. A record is not
// damaged by that, unless more of it follows.
func (j *Joiner) enforceLimits() {
	q := &j.queue
	for q.count > j.limits.OpenRecords || q.bytes-len(q.counted.text) > max(j.limits.RecordBytes, leastWaitingBytes) {
		switch r := q.counted; r.state {
		case partial:
			r.noteDamage(SplitByLimit)
			j.finishPartial(r)
			j.likeLast = false
		case open:
			r.Stream.close(r)
			r.Stream.last.splits = SplitByLimit
		default:
			q.uncount()
		}
	}
}
