package join

import (
	"cmp"
	"slices"

	"github.com/kubelog/kubelog/internal/read/codec"
	"github.com/kubelog/kubelog/internal/read/envelope"
)

// A Bookmark lets another Joiner go on after the last record that one has popped.
//
// It holds no text and no open record. It names a Restart, from which the lines are added
// again. They are then joined as they were before, and the records up to Popped are
// dropped. What joining depends on besides the lines is in the Bookmark too.
//
// Lines and records are known by their offsets, so each line that is given to Add must
// have a greater one than the line before.
type Bookmark struct {
	Restart
	Popped int64 // the offset of that record, or less than Restart.Offset for none

	closings []closing
	splits   []senderSplit
}

// A Restart is a line that no record reaches over: from there on, the lines are joined
// alike whether or not those before it were added.
type Restart struct {
	Number, Offset int64
	Memory         envelope.Memory // as it was before that line
}

// A closing is a record that was closed by a pause or the end of the input, and not by a line.
type closing struct {
	record, after int64  // the offsets of that record, and of the last line that had arrived
	state         state  // that it was in
	damage        Damage // that it got, if that was partial
}

type senderSplit struct {
	envelope.Names
	cause Damage
	age   int // in later splits
}

// RestartSpacing is the least number of bytes between two Restarts, and so about how much
// is read again. It is a variable for tests, whose logs are short.
var RestartSpacing int64 = 32 << 10

// maxClosings bounds the closings since the last Restart. It takes records that overlap
// without end to reach it, and then the oldest are forgotten.
const maxClosings = 4096

// progress is what a Joiner notes for its Bookmark.
type progress struct {
	restart Restart
	popped  int64 // the offset of the last record that was popped, or -1
	reach   int64 // the offset of the last line that any of those has taken or been asked about

	// A candidate is the first line of a waiting record. When that is popped, it becomes
	// the restart, unless an earlier record has reached over it.
	candidates  []Restart
	candidateAt int64 // the offset from which the next candidate is due

	closings []closing // since the restart, in order
	replay   []closing // those of a Bookmark that are still to be repeated
}

// Restart forgets all lines, and expects the one that r names next.
func (j *Joiner) Restart(r Restart) {
	j.line.SetMemory(r.Memory)
	j.likeLast = false
	j.queue.reset()
	j.senders.reset(&j.queue)
	j.partials = 0
	j.held = 0
	j.lastLine = -1
	j.progress = progress{
		restart: r, popped: -1, reach: -1, candidateAt: r.Offset + RestartSpacing,
		candidates: j.progress.candidates[:0], closings: j.progress.closings[:0],
	}
}

// Memory returns what the lines so far have taught the envelopes.
func (j *Joiner) Memory() envelope.Memory { return j.line.Memory() }

// nominate makes the line that was just added a candidate, if it has started a record.
func (j *Joiner) nominate(r Restart) {
	last := j.queue.end.prev
	if last.state != unused && last.Offset == r.Offset && j.partials == 0 {
		last.cleanup |= passCandidate
		j.progress.candidates = append(j.progress.candidates, r)
		j.progress.candidateAt = r.Offset + RestartSpacing
	}
}

// passCandidate is called when the record of the first candidate is popped.
func (p *progress) passCandidate() {
	if next := p.candidates[0]; p.reach < next.Offset {
		p.restart = next
		p.closings = slices.DeleteFunc(p.closings, func(c closing) bool { return c.record < next.Offset })
	}
	p.candidates = slices.Delete(p.candidates, 0, 1)
}

// noteClosing notes that r is being closed after lastLine, with no line as the cause.
func (p *progress) noteClosing(r *Record, damage Damage, lastLine int64) {
	if lastLine < 0 { // the lines came through AddFrom, and cannot be added again
		return
	}
	if len(p.closings) == maxClosings {
		p.closings = slices.Delete(p.closings, 0, maxClosings/2)
	}
	p.closings = append(p.closings, closing{r.Offset, lastLine, r.state, damage})
	p.candidateAt = 0 // which keeps this list short
}

// PoppedLastLine reports whether the last line given to Add is in a record that was popped.
func (j *Joiner) PoppedLastLine() bool {
	return j.lastLine >= 0 && j.progress.reach >= j.lastLine
}

// Bookmark returns the place after the last record that was popped.
func (j *Joiner) Bookmark() Bookmark {
	p := &j.progress
	b := Bookmark{Restart: p.restart, Popped: p.popped}
	for _, c := range slices.Concat(p.closings, p.replay) {
		if c.record <= p.reach { // a later record may as well get all its lines
			b.closings = append(b.closings, c)
		}
	}
	for _, s := range j.senders.all {
		if cause := j.senders.splitOf(s); cause != Intact {
			b.splits = append(b.splits, senderSplit{s.Names, cause, int(j.senders.splits - s.splitSerial)})
		}
	}
	slices.SortFunc(b.splits, func(a, b senderSplit) int { return cmp.Compare(a.age, b.age) })
	return b
}

// Replay starts on b. The caller adds the lines from b.Restart on and pops records until
// Replayed, and then calls EndReplay.
func (j *Joiner) Replay(b *Bookmark) {
	j.Restart(b.Restart)
	j.progress.replay = b.closings
}

// Replayed reports whether all records up to b.Popped have been popped.
func (j *Joiner) Replayed(b *Bookmark) bool {
	if b.Popped < b.Offset {
		return true
	}
	return j.lastLine >= b.Popped && (j.Empty() || j.queue.first.Offset > b.Popped)
}

// Retake is for a replay that has come to text which its source lacked when b was taken. The
// line at offset is the first with any, so it must reach a record that is not dropped, even if
// a part of it has been popped before.
func (j *Joiner) Retake(b *Bookmark, offset int64) {
	b.Popped = min(b.Popped, offset-1)
	j.progress.replay = nil
	j.interrupt(SplitByPause, func(r *Record) bool { return r.Offset <= b.Popped })
}

// EndReplay restores what the records before b.Restart have left behind.
func (j *Joiner) EndReplay(b *Bookmark) {
	t := &j.senders
	t.splits += 2 * maxSplits // those of the replay are now too old
	for _, split := range b.splits {
		s := t.named(split.Names)
		s.split = split.cause
		s.splitSerial = t.splits - uint64(split.age)
	}
}

// repeatClosings closes the records that were closed after the last line when it first came.
func (j *Joiner) repeatClosings() {
	p := &j.progress
	for len(p.replay) > 0 && p.replay[0].after <= j.lastLine {
		c := p.replay[0]
		p.replay = p.replay[1:]
		j.interrupt(c.damage, func(r *Record) bool { return r.Offset == c.record && r.state == c.state })
	}
}

// Code writes or reads b. This is part of a stored format: a change needs a new version of
// kubelog.Checkpoint.
func (b *Bookmark) Code(to *codec.Codec) {
	codec.Int(to, &b.Number)
	codec.Int(to, &b.Offset)
	codec.Int(to, &b.Popped)
	to.Require(b.Offset >= 0)

	b.Memory.Code(to)

	codec.Slice(to, &b.closings, 2*maxClosings, func(c *closing, to *codec.Codec) {
		codec.Int(to, &c.record)
		codec.Int(to, &c.after)
		codec.Int(to, &c.state)
		codec.Int(to, &c.damage)
		to.Require(c.damage == Intact || c.damage == Unfinished || c.damage == SplitByPause)
	})
	codec.Slice(to, &b.splits, maxSplits, func(s *senderSplit, to *codec.Codec) {
		s.Code(to)
		codec.Int(to, &s.cause)
		codec.Int(to, &s.age)
		to.Require((s.cause == SplitByLimit || s.cause == SplitByPause) && 0 <= s.age && s.age < maxSplits)
	})
}
