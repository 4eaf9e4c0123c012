package join

import (
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/lines"
	"github.com/kubelog/kubelog/internal/stamp"
)

// ExpectsAlike reports whether AddAlike is worth a try.
func (j *Joiner) ExpectsAlike() bool { return j.likeLast && !fastpath.Disabled }

// AddAlike is the fast path of Add, for when ExpectsAlike. It takes the lines of a batch
// for as long as they are in the same envelope as the one before, or like it in none, and
// the Framer knows them. The first has the given number. It returns how many it took.
//
// It goes on past the first complete record, since the processor predicts a run of framing
// and a run of decoding better than their mix.
func (j *Joiner) AddAlike(b *lines.Batch, number int64) (taken int) {
	l, q := &j.line, &j.queue
	if len(b.Text) > j.limits.RecordBytes || q.bytes+len(b.Text) > leastWaitingBytes || b.Offset >= j.progress.candidateAt {
		return 0
	}
	start := b.Start
	for i, end := range b.Ends {
		text, s := b.Text[start:end], j.streams.nameless
		if len(text) == 0 || text[len(text)-1] == '\r' {
			return j.giveUp(i)
		}
		if l.Enveloped() {
			if alike := l.BeginFast(text); !alike {
				return j.giveUp(i)
			}
			text = l.Text
			s = j.streams.recentOf(s, l.From)
			if s == nil {
				s = j.stream(j.streams.nameless)
			}
		}
		f := j.framer.Frame(text)
		if f.Part == Unknown {
			return j.giveUp(i)
		}
		offset := b.Offset + int64(start)
		j.progress.lastLine = offset
		if f.Part <= Open && s.block == nil && !q.full() {
			r := q.push(len(text))
			r.start(s, text, number+int64(i), offset)
			r.Received.Lacks = l.Lacks
			if l.Lacks != stamp.NoTime {
				r.Received.Time = l.Time
			}
			s.beginLine(r, f.Part)
		} else if grown := j.growBlock(s, f, text); !grown {
			l.Text = text
			j.joinKnown(s, f, &Place{Number: number + int64(i), Offset: offset})
		}
		if q.count > j.limits.OpenRecords {
			j.enforceLimits()
		}
		start = int(end) + 1
	}
	return len(b.Ends)
}

// giveUp leaves the next line to Add.
func (j *Joiner) giveUp(taken int) int {
	j.likeLast = false
	return taken
}

// beginLine is the rest of Joiner.begin for a line that is Whole or Open, in a Stream that
// has no block. It has no branch, which in a mixed log could not be predicted.
func (s *Stream) beginLine(r *Record, part Part) {
	before := s.open
	if before == nil {
		before = r
	}
	before.state = closed
	s.last = r
	r.state = closed + state(part-Whole)
	if part == Whole {
		r = nil
	}
	s.open = r
}

// growBlock is joinKnown for the next line of a block, if that follows it in the input too.
// Otherwise it changes nothing.
func (j *Joiner) growBlock(s *Stream, f Frame, text []byte) (grown bool) {
	b := s.block
	if f.Part < Middle || b == nil || b != s.open || s.blockID != f.ID || s.blockFormat != f.Format ||
		b.full || len(b.text)+len(text) >= j.limits.RecordBytes || !b.borders("\n", text) {
		return false
	}
	b.size = len(b.text) + len("\n") + len(text)
	b.text = b.text[:b.size]
	j.queue.bytes += len("\n") + len(text)
	b.reachTo(j.progress.lastLine)
	b.idle = false
	b.afterBlank = false
	if f.Part == Last {
		s.close(b)
	}
	return true
}
