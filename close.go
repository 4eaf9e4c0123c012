package kubelog

// closeOpen closes all records, or only those that its last call found open and
// that have got no line since.
func (a *Assembler) closeOpen(onlyIdle bool) {
	q := &a.queue
	// Partial lines come first, as they may continue a record.
	for r := q.first; r != q.end && a.partials > 0; {
		if r.state == partial && (r.idle || !onlyIdle) {
			r = a.finishPartial(r)
		} else {
			r = r.next
		}
	}
	for r := q.first; r != q.end; r = r.next {
		if r.state == open && (r.idle || !onlyIdle) {
			r.stream.close(r)
		}
		r.idle = true
	}
}

// relieve closes the records that keep too many others waiting.
func (a *Assembler) relieve() {
	if a.queue.count > a.opts.MaxOpenRecords || a.queue.bytes > leastWaitingBytes {
		a.closeEarly()
	}
}

// closeEarly is relieve's slow path. A record is not damaged by being closed, unless
// more of it follows.
func (a *Assembler) closeEarly() {
	q := &a.queue
	count, bytes := 0, 0 // of the records before r
	for r := q.first; r != q.end && (q.count-count > a.opts.MaxOpenRecords ||
		q.bytes-bytes-len(r.text) > max(a.opts.MaxRecordBytes, leastWaitingBytes)); {
		switch r.state {
		case partial:
			if r.err == nil {
				r.err = errClosedEarly
			}
			r = a.finishPartial(r)
			continue
		case open:
			r.stream.close(r)
			r.stream.closedEarly = true
		default:
		}
		count, bytes, r = count+1, bytes+len(r.text), r.next
	}
}
