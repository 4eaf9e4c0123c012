package kubelog

import (
	"github.com/kubelog/kubelog/internal/read/join"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A layout is the part of a Plan that a Reader needs before it joins the first line.
// The zero layout has not been surveyed.
type layout struct {
	order     order
	wrapWidth int  // at which a terminal has wrapped the lines, or 0
	carried   bool // the source has a carrier
	// mayBeCarried is set if it starts with JSON, of which too little was seen to tell.
	mayBeCarried bool
}

// An order is the way in which the lines of a source run. Checkpoints store the numbers.
type order uint8

const (
	unsurveyed order = iota
	voting           // oldest first until the lines show otherwise
	oldestFirst
	newestFirst
)

func orderOf(v *join.Vote) order {
	if v.NewestFirst() {
		return newestFirst
	}
	return oldestFirst
}

const (
	// The first leastHead bytes show whether lines are wrapped, and mostly all else too.
	leastHead, mostHead = 8 << 10, 128 << 10
	// leadInSurvey is the lead that ends a vote for which the events wait.
	leadInSurvey = 16
)

// ensureLayout surveys a source of which no line has been joined.
func (r *Reader) ensureLayout() {
	if r.head.order == unsurveyed {
		r.startHead(r.surveyLayout(r.reach()))
	}
}

// surveyLayout finds the layout in the first bytes of the source, up to reach. It leaves them
// unread, and the head in need of startHead.
func (r *Reader) surveyLayout(reach int) layout {
	if reach < 0 {
		return layout{order: voting}
	}
	h := &r.head
	reach = min(reach, mostHead)
	size := min(reach, leastHead)
	text := r.unreadUpTo(size)
	l := layout{order: voting, wrapWidth: h.carrier.WrapWidth(text)}
	isJSON := word.HasPrefix(text, "[") || word.HasPrefix(text, "{")
	for {
		r.startHead(l)
		r.lines.Preview(size, r.tryHead)
		if r.headIsClear() || size == reach || len(text) < size {
			break
		}
		size = min(4*size, reach)
		text = r.unreadUpTo(size)
	}
	l.carried = h.carrier.Chosen()
	l.mayBeCarried = isJSON && h.carrier.Undecided()
	if h.vote.Over(leadInSurvey) || !r.lookahead.live { // or else the vote goes on as lines come
		l.order = orderOf(&h.vote)
	}
	return l
}

// tryHead joins lines until they have shown the layout, and then forgets them.
func (r *Reader) tryHead() {
	a := &r.assembler
	for !r.headIsClear() {
		line, ok := r.nextLine()
		if !ok {
			break
		}
		r.joinLine(line)
		if !r.head.vote.Over(leadInSurvey) {
			r.countVote(line.Offset)
		}
		for a.joiner.Ready() {
			a.joiner.Pop()
		}
	}
	a.joiner.Reset()
	a.number = 0
}

func (r *Reader) headIsClear() bool {
	return r.head.vote.Over(leadInSurvey) && !r.head.carrier.Undecided()
}

// unreadUpTo returns the next size bytes, or fewer if the source has ended or is idle.
func (r *Reader) unreadUpTo(size int) []byte {
	text, _ := r.lines.Unread()
	for len(text) < size && r.lines.Err() == nil && !r.lookahead.live {
		r.lookahead.live = r.lines.Fill(ErrIdle)
		text, _ = r.lines.Unread()
	}
	return text[:min(len(text), size)]
}
