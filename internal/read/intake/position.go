package intake

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/kubelog/kubelog/internal/read/join"
	"github.com/kubelog/kubelog/internal/read/lines"
)

// A Position is a place between two records of a source. It is a part of a kubelog.Checkpoint.
type Position struct {
	Head, Near lines.Sample // of the source, at its start and about here
	Bookmark   join.Bookmark
	BrokenAt   int64 // see Intake
	EndedAt    int64 // the length of the source, if it had ended, or else 0
	Order      Order // as it was at the bookmark's restart
}

// IsValid reports whether o, which has been stored, is one of the orders.
func (o Order) IsValid() bool { return o <= newestFirst }

// PositionOf returns the place after the last record that was popped.
func PositionOf(in *Intake) Position {
	p := Position{Head: in.Lines.Head(), Bookmark: in.Joiner.Bookmark(), BrokenAt: in.BrokenAt, EndedAt: in.Lines.Length()}
	p.Near = in.Lines.SampleNear(max(p.Bookmark.Popped, p.Bookmark.Offset))
	p.Order = in.head.order
	if p.Bookmark.Offset == 0 {
		p.Order = in.head.layout.order
	}
	if in.Lines.EndsInsideLine() && in.Joiner.PoppedLastLine() && !in.head.carrier.Chosen() {
		p.BrokenAt = p.EndedAt
	}
	return p
}

// Resume takes an Intake that has just been Reset to p. If its source is another, the error
// wraps other.
func (p *Position) Resume(in *Intake, other error) error {
	for _, sample := range [...]lines.Sample{p.Head, p.Near} {
		same, err := in.Lines.Holds(sample, in.Idle)
		if err != nil {
			return err
		}
		if !same {
			return fmt.Errorf("%w: it differs or ends after byte %d", other, sample.Offset)
		}
	}
	if err := in.Lines.MoveTo(p.Bookmark.Offset, in.Idle); err != nil {
		return err
	}
	in.BrokenAt = p.BrokenAt
	if p.Bookmark.Offset == 0 {
		p.resumeHead(in)
	} else {
		in.skipHead(p.Order)
	}
	in.head.replaying = p
	defer func() { in.head.replaying = nil }()
	return p.replay(in, other)
}

// resumeHead expects the first line of the source again.
func (p *Position) resumeHead(in *Intake) {
	if p.BrokenAt > 0 {
		if l := (surveyor{in}).findLayout(mostHead); l.carried || l.mayBeCarried {
			in.BrokenAt = 0 // the line has turned out to be the start of an entry, which comes again whole
		}
	}
	l := surveyor{in}.findLayout(in.Reach)
	l.order = cmp.Or(p.Order, l.order) // a vote must change its mind at the same line
	in.Follow(l)
}

// replay joins the lines from the bookmark's restart again, and drops the records that
// have been returned.
func (p *Position) replay(in *Intake, other error) error {
	b := &p.Bookmark
	in.Number = b.Number - 1
	in.Joiner.Replay(b)
	for ended := false; !in.Joiner.Replayed(b); {
		switch {
		case in.Joiner.Ready():
			in.Joiner.Pop()
		case in.Err != nil && in.Err != io.EOF:
			return in.Err
		case ended && in.head.carrier.Chosen(): // the lines of an entry that was cut have become one
			in.Joiner.EndReplay(b)
			return nil
		case ended:
			return fmt.Errorf("%w: it ends before byte %d", other, b.Popped)
		default:
			idle := in.Advance()
			ended = in.Err != nil || (idle && in.Joiner.Empty())
		}
	}
	in.Joiner.EndReplay(b)
	return nil
}

// CheckSkipping returns why an offset in the source is no safe place to start, or nil. Without a
// lookahead it first joins the head, as a survey would.
func (in *Intake) CheckSkipping() error {
	h := &in.head
	for more := true; more && h.order <= voting && in.Lines.Offset() < mostHead; {
		more = in.AdvanceAhead()
	}
	if (in.Lines.End() > 0 && !in.Lines.Seeks()) || in.Joiner.Memory().InSection() {
		return fmt.Errorf("cannot skip in UTF-16, or under a heading that names the sender: %w", errors.ErrUnsupported)
	}
	isTurned := h.order == newestFirst || (h.order == voting && h.vote.order() == newestFirst)
	if isTurned || in.IsCarried() {
		return fmt.Errorf("cannot skip in an export, or in a log that is newest first: %w", errors.ErrUnsupported)
	}
	return nil
}

// SkipTo goes on with the first line that starts at or after offset. That follows the line with
// the given number.
func (in *Intake) SkipTo(offset, number int64) error {
	err := in.Lines.MoveTo(max(offset-1, 0), in.Idle)
	if err == nil && offset > 0 {
		err = in.Lines.SkipLine(in.Idle)
	}
	if err != nil {
		return err
	}
	in.restart(number)
	in.Joiner.Restart(join.Restart{Number: number + 1, Offset: in.Lines.Offset(), Memory: in.Joiner.Memory()})
	in.skipHead(oldestFirst)
	return nil
}
