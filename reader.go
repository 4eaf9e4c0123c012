package kubelog

import (
	"io"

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
// A Reader does its own buffering, and is not safe for concurrent use.
type Reader struct {
	assembler Assembler
	scout     scout
	src       io.Reader
	err       error
	lines     lines.Splitter
}

// NewReader returns a Reader of src. The packages etcdlog, klog and k3slog each
// have a NewReader that brings their Decoder.
func NewReader(src io.Reader, d Decoder, opts *Options) *Reader {
	r := new(Reader)
	r.assembler.init(d, opts)
	r.assembler.reader = r
	r.Reset(src)
	return r
}

// Reset starts afresh on src, with the same Decoder and Options. It keeps the
// memory that r has grown.
func (r *Reader) Reset(src io.Reader) {
	r.src, r.err = src, nil
	r.assembler.reset()
	r.scout.reset()
	r.lines.Reset(src)
}

// Scan advances to the next event. It returns false when the input has ended or
// failed, and all that was read before has been returned. A damaged record does
// not stop it: see Event.Err.
func (r *Reader) Scan() bool { return r.assembler.next() }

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

// read takes lines until a record is complete, and reports whether one is.
func (r *Reader) read() bool {
	a := &r.assembler
	for ; ; a.relieve() {
		switch {
		case a.queue.ready():
			return true
		case r.lines.Ready():
			if !a.steady || !r.readUsual() {
				a.read(r.lines.Next())
			}
		case r.err != nil:
			return false
		default:
			r.fill()
		}
	}
}

// fill reads more input, or closes the open records if there is none.
func (r *Reader) fill() {
	a := &r.assembler
	if r.err = r.lines.Err(); r.err != nil {
		a.closeOpen(false)
		return
	}
	a.queue.copyBorrowed()
	r.lines.Shorten(a.opts.MaxRecordBytes + envelopeRoom)
	if idle := r.lines.Fill(ErrIdle); idle && !r.lines.Ready() {
		a.closeOpen(true)
	}
}

// read takes the next line of a stream, whatever it is.
func (a *Assembler) read(line []byte, offset int64) {
	a.number, a.offset = a.number+1, offset
	limit := a.opts.MaxRecordBytes + envelopeRoom
	if a.cut = len(line) > limit; a.cut {
		line = line[:limit]
	}
	a.line.Begin(trimLineEnd(line))
	a.steady = a.unwrap(0) && a.line.Steady() && a.partials == 0 && !a.cut
}
