package kubelog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog/internal/envelope"
	"github.com/kubelog/kubelog/internal/stamp"
)

// next turns the first record into the event, if that record is complete or a
// Reader can complete it. It is the fast path of decode and settle: most records
// take their year and zone from the shift that an earlier one left.
func (a *Assembler) next() bool {
	if !a.queue.ready() && (a.reader == nil || !a.reader.read()) {
		return false
	}
	r, e := a.queue.first, &a.event
	raw := r.text[:r.size:r.size]
	e.Assumed, e.Level, e.Thread, e.Caller.Line, e.Line, e.Offset = 0, 0, 0, 0, r.line, r.offset
	e.Fields = e.Fields[:0]
	e.Time, e.Received, e.Format, e.Message = time.Time{}, time.Time{}, "", nil
	e.Logger, e.Caller.File, e.Raw, e.Err = nil, nil, raw, r.err
	e.Origin = r.stream.origin
	if r.plain {
		e.Message = raw
	} else if err := a.decoder.Decode(raw, e); err != nil {
		a.salvage(e, err)
	}

	s, written := &r.stream.shifts[e.Assumed&3], e.Time.Unix()
	switch {
	case !s.holds(written, r.lacks, a.clock.version), r.lacks != stamp.NoTime && !s.receive(e, r, written):
		a.settle(e, r)
	case e.Assumed != 0:
		e.Time, e.Assumed = time.Unix(written+s.by, int64(e.Time.Nanosecond())).In(s.zone), s.assumed
	case e.Time.Location() != s.zone:
		a.settle(e, r)
	}
	a.queue.pop()
	return true
}

// settle completes the times of e, which is the event of r.
func (a *Assembler) settle(e *Event, r *record) {
	if a.reader != nil && a.opts.Lookahead >= 0 && a.clock.wantsEvidence(e, r) {
		a.reader.lookAhead()
		a.decode(r, e) // looking ahead has used the Decoder and moved the text
	}
	a.clock.settle(e, r)
}

// decode sets e to all that r says itself. next has a copy of it: change both.
func (a *Assembler) decode(r *record, e *Event) {
	raw := r.text[:r.size:r.size]
	*e = Event{Raw: raw, Fields: e.Fields[:0], Origin: r.stream.origin, Line: r.line, Offset: r.offset, Err: r.err}
	if r.plain {
		e.Message = raw
	} else if err := a.decoder.Decode(raw, e); err != nil {
		a.salvage(e, err)
	}
}

// salvage makes the best of a record that Decode returned err for.
func (a *Assembler) salvage(e *Event, err error) {
	// grep --color leaves escapes in the middle of a record.
	if err != ErrFormat && bytes.IndexByte(e.Raw, '\x1b') >= 0 {
		var coloured bool
		if a.uncoloured, coloured = envelope.AppendUncoloured(a.uncoloured[:0], e.Raw); coloured {
			raw := a.uncoloured[:len(a.uncoloured):len(a.uncoloured)]
			*e = Event{Raw: raw, Origin: e.Origin, Line: e.Line, Offset: e.Offset, Err: e.Err}
			err = a.decoder.Decode(raw, e)
		}
	}
	if err == ErrFormat {
		*e = Event{Message: e.Raw, Raw: e.Raw, Origin: e.Origin, Line: e.Line, Offset: e.Offset, Err: e.Err}
	} else if e.Err == nil { // a limit is the cause of whatever else is wrong
		e.Err = err
	}
}
