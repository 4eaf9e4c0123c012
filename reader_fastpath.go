package kubelog

import (
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// Scan advances to the next event. It returns false when the input has ended or
// failed, and all that was read before has been returned. A damaged record does
// not stop it: see Event.Err.
func (r *Reader) Scan() bool {
	// This is the fast path of scan. Sparing its calls saves 8% of klog's instructions.
	a, e := &r.assembler, &r.assembler.event
	record := a.joiner.First()
	for !record.Usual() {
		if record.Closed() || r.intake.Err != nil {
			return r.scan()
		}
		r.intake.Advance()
		record = a.joiner.First()
	}
	p, known := record.Stream.Notes.(*program)
	if !known || fastpath.Disabled {
		return r.scan()
	}
	e.begin(record.Text(), record.Number, record.Offset)
	e.Origin = p.origin
	e.Origin.PID = record.Stream.PID
	if err := a.decoder.Decode(e.Raw, e); err != nil {
		a.salvage(err)
	}
	settled := a.clock.SettleAlike(p.writer, &e.Time, &e.Received, (*stamp.Lacks)(&e.Assumed), &record.Received, record.Offset)
	if !settled {
		return r.settleAndPop(record)
	}
	a.joiner.PopAlike(record)
	return true
}
