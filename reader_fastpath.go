package kubelog

import (
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// Scan advances to the next event. It returns false when the input has ended or
// failed, and all that was read before has been returned. A damaged record does
// not stop it: see Event.Err.
func (r *Reader) Scan() bool {
	// This is the fast path of scan. Sparing its calls saves 5% of the instructions for etcd or klog.
	a, e := &r.assembler, &r.assembler.event
	record := a.joiner.First()
	for !record.Usual() {
		if record.Closed() || r.intake.Err != nil {
			return r.scan()
		}
		r.intake.Advance()
		record = a.joiner.First()
	}
	sender := record.Sender
	if sender.Writer != a.originOf {
		if sender.Writer == nil || fastpath.Disabled {
			return r.scan()
		}
		a.origin.set(a.opts.Source, &sender.Names)
		a.originOf = sender.Writer
	}
	e.begin(record.Text(), record.Number, record.Offset)
	e.Origin = a.origin
	e.Origin.PID = sender.Names.PID
	if err := a.decoder.Decode(e.Raw, e); err != nil {
		a.salvage(err)
	}
	settled := a.clock.SettleAlike(sender.Writer, &e.Time, &e.Received, (*stamp.Lacks)(&e.Assumed), &record.Received, record.Offset)
	if !settled {
		return r.settleAndPop(record)
	}
	a.joiner.PopAlike(record)
	return true
}
