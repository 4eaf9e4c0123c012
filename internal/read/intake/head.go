package intake

import (
	"github.com/kubelog/kubelog/internal/read/carrier"
	"github.com/kubelog/kubelog/internal/read/join"
)

// A head is the part of an Intake that follows a Layout: it takes the entries out of a carrier,
// and keeps the vote on the order if the Layout has left that open.
//
// While it is busy, lines are joined one at a time, and a checkpoint starts again from the
// first. For a plain log that ends within a few lines, and with a carrier it never does.
type head struct {
	busy    bool
	layout  Layout // as it was when the first line was joined
	order   Order  // as it is now
	carrier carrier.Stage
	vote    vote

	// replaying is set while a Position is resumed, until a line has text that the source lacked then.
	replaying *Position
}

// leadInPassing is the lead that ends a vote for which no event waits.
const leadInPassing = 6

// Follow expects the first line of a source. The zero Layout has it surveyed first.
func (in *Intake) Follow(l Layout) {
	in.head.layout = l
	in.head.carrier.Reset(in.MaxLine, l.wrapWidth)
	in.head.vote = vote{}
	in.setOrder(l.order)
}

// skipHead expects a later line of a source that has no carrier.
func (in *Intake) skipHead(known Order) {
	in.head.layout = Layout{order: known}
	in.head.carrier.Stop()
	in.setOrder(known)
}

func (in *Intake) setOrder(o Order) {
	in.head.order = o
	in.head.busy = o <= voting || in.head.carrier.Active()
	in.Joiner.SetNewestFirst(o == newestFirst)
	in.Clock.SetNewestFirst(o == newestFirst)
}

// NewestFirst reports whether the lines are joined from the bottom up.
func (in *Intake) NewestFirst() bool { return in.head.order == newestFirst }

// IsCarried reports whether the source is known to have a carrier.
func (in *Intake) IsCarried() bool { return in.head.layout.carried || in.head.carrier.Chosen() }

// InTable reports whether the lines are by now the rows of a table.
func (in *Intake) InTable() bool { return in.head.carrier.IsTable() }

// joinInHead is joinBuffered while the head is busy.
func (in *Intake) joinInHead() (joined bool) {
	h := &in.head
	line, ok := in.nextLine()
	if !ok {
		return false
	}
	if from := h.replaying; from != nil && 0 < from.EndedAt && from.EndedAt < line.End {
		in.Joiner.Retake(&from.Bookmark, line.Offset)
		h.replaying = nil
	}
	in.joinLine(line)
	if h.order == voting {
		h.vote.countLine(in.Joiner.StartedAt(line.Offset), in.Format)
		if h.vote.isOver(leadInPassing) {
			in.setOrder(h.vote.order())
		}
	}
	h.busy = h.order == voting || h.carrier.Active()
	return true
}

// nextLine takes the next line or entry, if that has been read.
func (in *Intake) nextLine() (line carrier.Line, ok bool) {
	switch {
	case in.head.carrier.Active():
		line, ok = in.head.carrier.Next(&in.Lines)
	case in.Lines.Ready():
		line.Number = in.Number + 1
		line.Text, line.Offset = in.Lines.Next()
		ok = true
	}
	if ok {
		in.Number = line.Number
	}
	return line, ok
}

// joinLine hands the line that nextLine has returned to the joiner.
func (in *Intake) joinLine(line carrier.Line) {
	text, at := in.place(line.Text, line.Offset)
	at.NoRestart = true
	if line.Cut {
		at.Damage = join.Cut
	}
	if line.Values != nil {
		in.Joiner.AddEntry(line.Values, line.Problem, at)
	} else {
		in.Joiner.Add(text, at)
	}
	if in.head.carrier.Chosen() {
		in.Joiner.CopyBorrowed() // the next entry takes the place of this one
	}
}
