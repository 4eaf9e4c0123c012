package kubelog

import (
	"io"

	"github.com/kubelog/kubelog/internal/read/join"
	"github.com/kubelog/kubelog/internal/read/lines"
)

// envelopeRoom is how much longer than MaxRecordBytes a line may be.
const envelopeRoom = 4 << 10

// A Reader reads events from a log, in the order of their first lines. It takes
// off the envelopes, joins the lines of each record, has a Decoder read it, and
// settles the year and the zone. Every line that is not blank belongs to exactly
// one event, unless it is a list of several.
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
	r.assembler.reset()
	r.lines.Reset(src)
	r.start(src)
	r.startHead(layout{})
}

func (r *Reader) start(src io.Reader) {
	r.src = src
	r.err = nil
	r.brokenAt = 0
	r.lookahead = lookahead{seen: -1}
}

// SetSource changes Options.Source, from the next event on.
func (r *Reader) SetSource(name string) { r.assembler.setSource(name) }

// scan is the rest of Scan for any record, or for none at the end of the source. Scan itself
// is in reader_fastpath.go.
func (r *Reader) scan() bool {
	a := &r.assembler
	if !a.joiner.Ready() {
		return false
	}
	record := a.joiner.First()
	a.decode(record)
	if settled := a.settleAlike(record); !settled {
		return r.settleAndPop(record)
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
	r.ensureLayout()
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
	if len(text) > r.maxLine() {
		text = lines.WithoutHole(text)
	}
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

// settleAndPop ends a Scan. It completes the times of the event, which is that of record,
// after showing the clock later records if it wants them.
func (r *Reader) settleAndPop(record *join.Record) bool {
	a := &r.assembler
	if a.clock.WantsEvidence(a.writerOf(record), a.timesOf(record), record.Offset) && r.reach() > 0 {
		r.lookAhead(record)
		a.writerOf(record).LookedAhead()
		a.decode(record) // again, since the event and the Decoder have served for the others
	}
	a.settle(record)
	a.joiner.Pop()
	return true
}
