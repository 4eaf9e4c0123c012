// Package intake gets the lines of a source to a joiner. It finds the source's [Layout] once, and
// then follows that: it takes entries out of a carrier, and tells the later stages which way the
// lines run.
package intake

import (
	"io"

	"github.com/kubelog/kubelog/internal/read/clock"
	"github.com/kubelog/kubelog/internal/read/join"
	"github.com/kubelog/kubelog/internal/read/lines"
)

// A Config is what an Intake keeps for all sources.
type Config struct {
	Joiner *join.Joiner
	Clock  *clock.Clock
	Format Format
	// MaxLine is how much of a line or an entry is kept.
	MaxLine int
	// Idle is the error with which a source says that it has no more for now.
	Idle error
}

// A Format is what the vote on the order needs of a kubelog.Decoder.
type Format interface {
	join.Framer
	// WrittenTime returns the time that a record gives itself.
	WrittenTime(record []byte) clock.Moment
}

// A Pauser is a source that returns Config.Idle rather than block for long.
type Pauser interface{ ReturnsIdle() }

// An Intake reads one source at a time.
//
// Every line that it has taken from Lines has gone to the joiner, whose records may borrow their
// text from there. So only Fill may read more, since it has them copy that first.
type Intake struct {
	Config
	// Err has ended the source, whose lines have all been joined. It may be io.EOF.
	Err error
	// Number is that of the last line.
	Number int64
	// BrokenAt is where the source ended inside a line, which was returned, before the
	// checkpoint that reading has resumed from. The rest of that line is a line of its own.
	BrokenAt int64
	// Reach is how many bytes may be waited for in order to look ahead, or negative for none.
	Reach int
	// live is set once the source has been idle. Nothing is then waited for in order to look ahead.
	live  bool
	timed timedSource // stands in for a source that might never become idle

	head  head
	Lines lines.Splitter
}

// Init must be called first. It is followed by Reset.
func (in *Intake) Init(c Config) {
	in.Config = c
	in.head.carrier.Init(func(text []byte) bool { return c.Format.Frame(text).Part != join.Unknown })
}

// Reset starts on a source, and keeps the memory that in has grown.
//
// If mayBlock is set, a lookahead ends when src has been silent for a moment, as if that were idle.
func (in *Intake) Reset(src io.Reader, reach int, mayBlock bool) {
	in.timed.reset(src, in.Idle)
	if mayBlock {
		src = &in.timed
	}
	in.Lines.Reset(src)
	in.Reach = reach
	in.restart(0)
	in.Follow(Layout{})
}

func (in *Intake) restart(number int64) {
	in.Err = nil
	in.Number = number
	in.BrokenAt = 0
	in.live = false
}

// Advance takes one step: it joins some lines, reads more, or closes the last records. It
// reports whether the source was idle.
func (in *Intake) Advance() (idle bool) {
	joined := in.joinBuffered()
	switch err := in.Lines.Err(); {
	case joined:
	case err == nil:
		if idle = in.fill(); idle {
			idle = !in.joinBuffered()
		}
		if idle {
			in.Joiner.CloseIdle()
		}
	case err == io.EOF:
		in.Err = err
		in.Joiner.CloseAtEnd(join.Intact)
	default:
		in.Err = err
		in.Joiner.CloseAtEnd(join.Unfinished)
	}
	return idle
}

// AdvanceAhead is Advance for looking ahead. It closes no record for a pause, and never waits for
// a source that has been idle. It reports whether it could go on.
func (in *Intake) AdvanceAhead() (more bool) {
	if in.Lines.Err() != nil {
		more = in.Err == nil
		in.Advance()
		return more
	}
	joined := in.joinBuffered()
	if joined || in.live {
		return joined
	}
	in.fillAhead()
	return true
}

// FillUpTo reads up to an offset, unless the source ends or has been idle.
func (in *Intake) FillUpTo(offset int64) {
	for in.Lines.End() < offset && in.Lines.Err() == nil && !in.live {
		in.fillAhead()
	}
}

// fillAhead is fill for looking ahead.
func (in *Intake) fillAhead() {
	in.timed.lookAhead(func() { in.live = in.fill() })
}

// fill reads from the source once, and reports whether that was idle.
func (in *Intake) fill() (idle bool) {
	in.Joiner.CopyBorrowed()
	if !in.head.carrier.Active() && !in.Lines.Ready() {
		in.Lines.Shorten(in.MaxLine)
	}
	return in.Lines.Fill(in.Idle)
}

// joinBuffered joins some of the lines that have been read, if there are any.
func (in *Intake) joinBuffered() (joined bool) {
	if in.head.order == unsurveyed {
		in.Survey()
	}
	switch {
	case in.atBreak():
		in.joinUpToBreak()
	case in.head.busy:
		return in.joinInHead()
	case in.Lines.Ready():
		in.joinLines()
	default:
		return false
	}
	return true
}

func (in *Intake) atBreak() bool {
	if in.BrokenAt == 0 {
		return false
	}
	_, ok := in.Lines.Before(in.BrokenAt)
	return ok
}

// joinUpToBreak joins the start of a line as it was when the source ended there. Its
// rest has the same number.
func (in *Intake) joinUpToBreak() {
	at := join.Place{Number: in.Number + 1, Offset: in.Lines.Offset(), NoRestart: in.head.busy}
	in.head.carrier.Stop() // the rest of the line may become a place to start from
	in.setOrder(max(in.head.order, oldestFirst))
	part, _ := in.Lines.Before(in.BrokenAt)
	in.Lines.TakePart(part)
	in.Joiner.Add(part, at)
}

// joinLines hands at least one line to the joiner.
func (in *Intake) joinLines() {
	if in.Joiner.ExpectsAlike() && in.Lines.Offset() > in.BrokenAt {
		batch := in.Lines.Batch()
		if taken := in.Joiner.AddAlike(&batch, in.Number+1); taken > 0 {
			in.Lines.Take(taken)
			in.Number += int64(taken)
			return
		}
	}
	in.Number++
	in.Joiner.Add(in.place(in.Lines.Next()))
}

// place returns as much as is kept of the line that was just taken, and where it is.
func (in *Intake) place(text []byte, offset int64) ([]byte, join.Place) {
	at := join.Place{Number: in.Number, Offset: offset}
	if len(text) > in.MaxLine {
		text = lines.WithoutHole(text)
	}
	switch {
	case len(text) > in.MaxLine:
		text = text[:in.MaxLine]
		at.Damage = join.Cut
	case in.Lines.EndsInsideLine() && in.Lines.Err() != io.EOF:
		at.Damage = join.Unfinished
	case offset == in.BrokenAt && offset > 0:
		at.Damage = join.SplitByPause
	}
	return text, at
}
