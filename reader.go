package kubelog

import (
	"io"
	"math"

	"github.com/kubelog/kubelog/internal/join"
	"github.com/kubelog/kubelog/internal/lines"
)

// envelopeRoom is how much longer than MaxRecordBytes a line may be.
const envelopeRoom = 4 << 10

// A Reader reads events from a log, in the order of their first lines. It takes
// off the envelopes, joins the lines of each record, has a Decoder read it, and
// settles the year and the zone. Every line that is not blank belongs to exactly
// one event.
//
// The input is UTF-8, or UTF-16 as Windows saves it; lines end in "\n" or "\r\n".
// It may also be an export, such as a JSON array or CSV, and it may be newest first.
// A Reader does its own buffering, and is not safe for concurrent use.
type Reader struct {
	// The Reader drives: it moves lines from the source to the Assembler's joiner, and
	// records from there to its decoder and its clock. None of them calls back.
	assembler Assembler
	src       io.Reader
	err       error // ended the source, whose lines have all been joined
	// brokenAt is where the source ended inside a line, which was returned, before the
	// checkpoint that r has resumed from. The rest of that line is a line of its own.
	brokenAt  int64
	head      head
	lookahead lookahead
	lines     lines.Splitter
}

// NewReader returns a Reader of src. The packages etcdlog, klog and k3slog each
// have a NewReader that brings their Decoder.
func NewReader(src io.Reader, d Decoder, opts *Options) *Reader {
	r := new(Reader)
	r.assembler.init(d, opts)
	r.Reset(src)
	return r
}

// Reset starts afresh on src, with the same Decoder and Options. It keeps the
// memory that r has grown.
func (r *Reader) Reset(src io.Reader) {
	r.assembler.resetClock()
	r.Continue(src)
}

// Continue is Reset, but keeps what r has learned of years and zones. It is for the next
// file of a rotated log.
func (r *Reader) Continue(src io.Reader) {
	r.assembler.resetLines()
	r.assembler.clock.SkipTo(math.MaxInt64)
	r.lines.Reset(src)
	r.start(src)
	r.startHead(unasked)
}

func (r *Reader) start(src io.Reader) {
	r.src = src
	r.err = nil
	r.brokenAt = 0
	r.lookahead = lookahead{seen: -1}
}

// SetSource changes Options.Source, from the next event on.
func (r *Reader) SetSource(name string) { r.assembler.setSource(name) }

// Scan advances to the next event. It returns false when the input has ended or
// failed, and all that was read before has been returned. A damaged record does
// not stop it: see Event.Err.
func (r *Reader) Scan() bool {
	a := &r.assembler
	for !a.joiner.Ready() {
		if r.err != nil {
			return false
		}
		r.advance()
	}
	record := a.joiner.First()
	if settled := a.decode(record, true); !settled {
		r.settle(record)
	}
	a.joiner.Pop()
	return true
}

// Event returns the event that Scan advanced to. It belongs to r, and is valid
// until the next Scan or Reset.
func (r *Reader) Event() *Event { return &r.assembler.event }

// Err returns the error with which the source failed, or nil if it just ended.
func (r *Reader) Err() error {
	if r.err == io.EOF {
		return nil
	}
	return r.err
}

// advance takes one step: it joins some lines, reads more, or closes the last records. It
// reports whether the source was idle.
func (r *Reader) advance() (idle bool) {
	joiner := &r.assembler.joiner
	joined := r.joinBuffered()
	switch err := r.lines.Err(); {
	case joined:
	case err == nil:
		idle = r.fill() && !r.joinBuffered()
		if idle {
			joiner.CloseIdle()
		}
	case err == io.EOF:
		r.err = err
		joiner.CloseAtEnd(join.Intact)
	default:
		r.err = err
		joiner.CloseAtEnd(join.Unfinished)
	}
	return idle
}

// joinBuffered joins some of the lines that have been read, if there are any.
func (r *Reader) joinBuffered() (joined bool) {
	switch {
	case r.atBreak():
		r.joinUpToBreak()
	case r.head.busy:
		return r.joinInHead()
	case r.lines.Ready():
		r.joinLines()
	default:
		return false
	}
	return true
}

func (r *Reader) atBreak() bool {
	if r.brokenAt == 0 {
		return false
	}
	_, ok := r.lines.Before(r.brokenAt)
	return ok
}

// joinUpToBreak joins the start of a line as it was when the source ended there. Its
// rest has the same number.
func (r *Reader) joinUpToBreak() {
	at := join.Place{Number: r.assembler.number + 1, Offset: r.lines.Offset(), NoRestart: r.head.busy}
	r.endHead() // the rest of the line may become a place to start from
	part, _ := r.lines.Before(r.brokenAt)
	r.lines.TakePart(part)
	r.assembler.joiner.Add(part, at)
}

// joinLines hands at least one line to the joiner.
func (r *Reader) joinLines() {
	a := &r.assembler
	if a.joiner.ExpectsAlike() && r.lines.Offset() > r.brokenAt {
		batch := r.lines.Batch()
		if taken := a.joiner.AddAlike(&batch, a.number+1); taken > 0 {
			r.lines.Take(taken)
			a.number += int64(taken)
			return
		}
	}
	a.number++
	a.joiner.Add(r.place(r.lines.Next()))
}

// place returns as much as is kept of the line that was just taken, and where it is.
func (r *Reader) place(text []byte, offset int64) ([]byte, join.Place) {
	at := join.Place{Number: r.assembler.number, Offset: offset}
	switch {
	case len(text) > r.maxLine():
		text = text[:r.maxLine()]
		at.Damage = join.Cut
	case r.lines.CutShort():
		at.Damage = join.Unfinished
	case offset == r.brokenAt && offset > 0:
		at.Damage = join.SplitByPause
	}
	return text, at
}

func (r *Reader) maxLine() int { return r.assembler.opts.MaxRecordBytes + envelopeRoom }

// fill reads from the source once, and reports whether that was idle.
func (r *Reader) fill() (idle bool) {
	r.assembler.joiner.CopyBorrowed()
	if !r.head.carrier.Active() && !r.lines.Ready() {
		r.lines.Shorten(r.maxLine())
	}
	return r.lines.Fill(ErrIdle)
}

// settle completes the times of the event, which is that of record, after showing the
// clock later records if it wants them.
func (r *Reader) settle(record *join.Record) {
	a := &r.assembler
	if a.clock.WantsEvidence(a.writerOf(record), a.timesOf(record)) && r.reach() > 0 {
		r.lookAhead(record)
		a.writerOf(record).LookedAhead()
		a.decode(record, false) // again, since the event and the Decoder have served for the others
	}
	a.settle(record)
}

// maxLinesAhead bounds the memory of the records that a lookahead holds, however short
// their lines are.
const maxLinesAhead = 32 << 10

// A lookahead is how far a Reader has looked for evidence of the year and the zone. It
// shows the clock no record twice, so it costs at most a second decoding of each.
type lookahead struct {
	reach int   // in bytes; 0 until first needed, negative for none
	seen  int64 // the offset of the last record that the clock has foreseen, or -1
	live  bool  // the source has been idle, so it is not waited for
}

// reach returns how far to look ahead. By default that is only done in files, where it
// cannot block for long.
func (r *Reader) reach() int {
	if r.lookahead.reach != 0 {
		return r.lookahead.reach
	}
	r.lookahead.reach = r.assembler.opts.Lookahead
	if r.lookahead.reach == 0 {
		r.lookahead.reach = -1
		if canSeek(r.src) {
			r.lookahead.reach = defaultLookahead
		}
	}
	return r.lookahead.reach
}

func canSeek(src io.Reader) bool {
	seeker, ok := src.(io.Seeker)
	if !ok {
		return false
	}
	_, err := seeker.Seek(0, io.SeekCurrent)
	return err == nil
}

// lookAhead shows the clock the records that start within reach of the current one. They
// wait in the joiner as any others do, and each is complete before it is shown, so what
// the clock learns does not depend on how the input was split into reads.
func (r *Reader) lookAhead(current *join.Record) {
	a, ahead := &r.assembler, &r.lookahead
	horizon := current.Offset + int64(ahead.reach)
	lastLine := current.Number + int64(max(maxLinesAhead, ahead.reach/32))
	// With all of it in the buffer first, the records can borrow their text.
	for r.lines.End() < horizon && r.lines.Err() == nil && !ahead.live {
		ahead.live = r.fill()
	}

	shown := current
	if current.Offset > ahead.seen {
		a.foresee(current, current)
		ahead.seen = current.Offset
	} else {
		shown = a.joiner.At(ahead.seen)
	}
	for {
		next := a.joiner.Next(shown)
		switch {
		case next != nil && (next.Offset >= horizon || next.Number > lastLine):
			return
		case next != nil && next.Closed():
			if next.Offset > ahead.seen { // a Reader that has resumed is behind its clock
				a.foresee(next, current)
				ahead.seen = next.Offset
			}
			shown = next
		case r.err != nil, next == nil && r.lines.Offset() >= horizon:
			return
		case r.lines.Err() != nil:
			r.advance()
		default:
			if more := r.readAhead(); !more {
				return
			}
		}
	}
}

// readAhead is advance for a lookahead, which closes no record and never waits for a
// source that has been idle. It reports whether it could go on.
func (r *Reader) readAhead() (more bool) {
	joined := r.joinBuffered()
	if joined || r.lookahead.live {
		return joined
	}
	r.lookahead.live = r.fill()
	return true
}
