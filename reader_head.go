package kubelog

import (
	"github.com/kubelog/kubelog/internal/read/carrier"
	"github.com/kubelog/kubelog/internal/read/clock"
	"github.com/kubelog/kubelog/internal/read/join"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// A head is the part of a Reader that follows a layout: it takes the entries out of a carrier,
// and keeps the vote on the order if the layout has left that open.
//
// While it is busy, lines are joined one at a time, and a Checkpoint starts again from the
// first. For a plain log that ends within a few lines, and with a carrier it never does.
type head struct {
	busy    bool
	layout  layout // as it was when the first line was joined
	order   order  // as it is now
	carrier carrier.Stage
	vote    join.Vote
	voting  Event // the record whose time is counted

	// resumingFrom is set during Resume, until a line has text that the source lacked then.
	resumingFrom *place
}

// leadInPassing is the lead that ends a vote for which no event waits.
const leadInPassing = 6

// NewestFirst reports whether the source lists its newest line first, as most viewers do.
// The Reader still joins each record's lines, in the order in which they were written.
// Events come in the order of the source, with the Line and Offset of their topmost line.
//
// With a lookahead (see [Options]) the answer stands once Scan has returned an event. Without
// one, or once the source has been idle, it turns true after some four times that each
// fall. The lines before those have then been joined as if they were oldest first.
func (r *Reader) NewestFirst() bool { return r.head.order == newestFirst }

// startHead expects the first line of a source.
func (r *Reader) startHead(l layout) {
	r.head.layout = l
	r.head.carrier.Reset(r.maxLine(), l.wrapWidth)
	r.head.vote = join.Vote{}
	r.setOrder(l.order)
}

// skipHead expects a later line of a source that has no carrier.
func (r *Reader) skipHead(known order) {
	r.head.layout = layout{order: known}
	r.head.carrier.Stop()
	r.setOrder(known)
}

// endHead stops looking for a carrier and for the order.
func (r *Reader) endHead() {
	r.head.carrier.Stop()
	r.setOrder(max(r.head.order, oldestFirst))
}

func (r *Reader) setOrder(o order) {
	r.head.order = o
	r.head.busy = o <= voting || r.head.carrier.Active()
	r.assembler.joiner.SetNewestFirst(o == newestFirst)
	r.assembler.clock.SetNewestFirst(o == newestFirst)
}

// joinInHead is joinBuffered while the head is busy.
func (r *Reader) joinInHead() (joined bool) {
	h := &r.head
	line, ok := r.nextLine()
	if !ok {
		return false
	}
	if from := h.resumingFrom; from != nil && 0 < from.endedAt && from.endedAt < line.End {
		r.assembler.joiner.Retake(&from.bookmark, line.Offset)
		h.resumingFrom = nil
	}
	r.joinLine(line)
	if h.order == voting {
		r.countVote(line.Offset)
		if h.vote.Over(leadInPassing) {
			r.setOrder(orderOf(&h.vote))
		}
	}
	h.busy = h.order == voting || h.carrier.Active()
	return true
}

// nextLine takes the next line or entry, if that has been read.
func (r *Reader) nextLine() (line carrier.Line, ok bool) {
	switch {
	case r.head.carrier.Active():
		line, ok = r.head.carrier.Next(&r.lines)
	case r.lines.Ready():
		line.Number = r.assembler.number + 1
		line.Text, line.Offset = r.lines.Next()
		ok = true
	}
	if ok {
		r.assembler.number = line.Number
	}
	return line, ok
}

// joinLine hands the line that nextLine has returned to the joiner.
func (r *Reader) joinLine(line carrier.Line) {
	text, at := r.place(line.Text, line.Offset)
	at.NoRestart = true
	if line.Cut {
		at.Damage = join.Cut
	}
	r.assembler.joiner.Add(text, at)
	if r.head.carrier.Chosen() {
		r.assembler.joiner.CopyBorrowed() // the next entry takes the place of this one
	}
}

// countVote counts what the line that was just joined says about the order.
func (r *Reader) countVote(offset int64) {
	a, h := &r.assembler, &r.head
	h.vote.Lines++
	record := a.joiner.StartedAt(offset)
	if record == nil {
		return
	}
	frame := a.decoder.Frame(record.Text())
	own := clock.Moment{Lacks: stamp.NoTime}
	// The first line of a block would be damaged without the others.
	if (frame.Part == join.Whole || frame.Part == join.Open) && !record.IsPartial() {
		e := &h.voting
		e.Reset()
		_ = a.decoder.Decode(record.Text(), e) // a damaged record may still have its time
		own = e.writtenTime()
	}
	h.vote.Count(record, frame, own)
}
