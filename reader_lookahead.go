package kubelog

import (
	"io"

	"github.com/kubelog/kubelog/internal/read/join"
)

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
			r.lookahead.reach = DefaultLookahead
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
	if joined || r.lookahead.live || r.lines.Err() != nil {
		return joined
	}
	r.lookahead.live = r.fill()
	return true
}
