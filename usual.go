package kubelog

import (
	"cmp"
	"slices"

	"github.com/kubelog/kubelog/internal/simd"
)

// readUsual is the fast path of Reader.read. It takes a batch of lines, for as long
// as they are in the same envelope as the one before, or like it in none, and the
// Decoder knows them. Assembler.read and Assembler.join are its slow path. It
// reports whether it took any.
//
// It goes on past the first complete record, since the processor predicts a run of
// framing and a run of decoding better than their mix.
func (r *Reader) readUsual() bool {
	a, l, q := &r.assembler, &r.assembler.line, &r.assembler.queue
	window, ends, start, offset := r.lines.Batch()
	ends = a.withinLimits(ends, start, offset)
	taken := len(ends)
	for i, end := range ends {
		text, s := window[start:end], a.base
		if len(text) == 0 || text[len(text)-1] == '\r' {
			taken = i
			break
		}
		if l.Enveloped() {
			if !l.BeginAgain(text) {
				taken = i
				break
			}
			if text, s = l.Text, a.recentStream(); s == nil {
				s = a.stream()
			}
		}
		f := a.decoder.Frame(text)
		if f.Part == PartUnknown {
			taken = i
			break
		}
		a.number++
		a.offset, start = offset+int64(start), int(end)+1
		if f.Part > PartOpen || s.block != nil {
			if l.Text = text; !a.growBlock(s, f) {
				a.join(s, f)
			}
			continue
		}

		next := q.push()
		q.bytes += len(text)
		before := s.open
		if before == nil {
			before = next // no branch, which in a mixed log could not be predicted
		}
		before.state, next.flags, s.closedEarly = closed, flags{}, false
		next.size, next.line, next.offset, next.state, next.lacks = len(text), a.number, a.offset, closed, l.Lacks
		next.text, next.stream, next.err, next.received = text, s, nil, l.Time
		if f.Part == PartWhole {
			next = nil
		} else {
			next.state = open
		}
		s.open = next
	}
	r.lines.Take(taken)
	a.steady = taken == len(ends)
	return taken > 0
}

// growBlock is the fast path of join, for the next line of a block that is still in
// the input. It reports whether the line in hand was that.
func (a *Assembler) growBlock(s *stream, f Frame) bool {
	b, text := s.block, a.line.Text
	if f.Part < PartMiddle || b == nil || b != s.open || s.blockID != f.ID || s.blockFormat != f.Format || b.owned || b.full {
		return false
	}
	size := len(b.text) + len("\n") + len(text)
	if size > min(cap(b.text), a.opts.MaxRecordBytes) || len(text) == 0 || &b.text[:size][size-len(text)] != &text[0] {
		return false
	}
	a.queue.bytes += size - len(b.text)
	b.text, b.size, b.idle, b.afterBlank = b.text[:size], size, false, false
	if f.Part == PartLast {
		s.close(b)
	}
	return true
}

// withinLimits returns those of a batch of lines that can be taken without a look at
// the limits. They are also within what the lookahead sees, so that no result
// depends on where a batch ends.
func (a *Assembler) withinLimits(ends []uint16, start int, offset int64) []uint16 {
	q, room := &a.queue, min(simd.Window, a.opts.MaxRecordBytes)
	if reach := cmp.Or(a.opts.Lookahead, defaultLookahead); reach > 0 && q.count == 0 {
		room = min(room, reach)
	} else if reach > 0 {
		room = int(max(min(int64(room), q.first.offset+int64(reach)-offset-int64(start)), 0))
	}
	if q.bytes+room > leastWaitingBytes {
		return nil
	}
	ends = ends[:max(min(len(ends), a.opts.MaxOpenRecords-q.count), 0)]
	if len(ends) == 0 || int(ends[len(ends)-1]) < start+room {
		return ends
	}
	n, _ := slices.BinarySearch(ends, uint16(start+room))
	return ends[:n]
}
