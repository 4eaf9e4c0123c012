package kubelog

import (
	"io"

	"github.com/kubelog/kubelog/internal/read/carrier"
	"github.com/kubelog/kubelog/internal/read/clock"
	"github.com/kubelog/kubelog/internal/read/join"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A head is what a Reader finds out at the start of a source: whether that has a carrier,
// and which way its lines run.
//
// While it is busy, lines are joined one at a time, and a Checkpoint starts again from the
// first. For a plain log that ends within a few lines, and with a carrier it never does.
type head struct {
	busy     bool
	carrier  carrier.Stage
	surveyed bool // carrier has seen the first bytes, or cannot
	order    order
	// orderAtStart is what order was when the first line was joined. A Reader that
	// starts from there again must change its mind at the same line.
	orderAtStart order
	poll         join.Poll

	// resumingFrom is set during Resume, until a line has text that the source lacked then.
	resumingFrom *place

	probe *Reader // reads the first lines before its owner does
	peek  peek
}

// An order is the way in which the lines of a source run. Checkpoints store the numbers.
type order uint8

const (
	unasked order = iota
	polling       // oldest first until the lines show otherwise
	oldestFirst
	newestFirst
)

const (
	// probeBytes is the most that a Reader reads ahead to learn the order.
	probeBytes = 128 << 10
	// The lead that settles the order, while events wait for that and while they don't.
	leadInProbe, leadInPassing = 16, 6
)

// NewestFirst reports whether the source lists its newest line first, as most viewers do.
// The Reader still joins each record's lines, in the order in which they were written.
// Events come in the order of the source, with the Line and Offset of their topmost line.
//
// With a lookahead (see [Options]) the answer stands once Scan has returned an event. Without
// one, or once the source has been idle, it turns true after some four times that each
// fall. The lines before those have then been joined as if they were oldest first.
func (r *Reader) NewestFirst() bool { return r.head.order == newestFirst }

// startHead expects the first line of a source.
func (r *Reader) startHead(known order) {
	r.head.carrier.Reset(r.maxLine())
	r.head.surveyed = false
	r.head.poll = join.Poll{}
	r.head.orderAtStart = known
	r.setOrder(known)
}

// skipHead expects a later line of a source that has no carrier.
func (r *Reader) skipHead(known order) {
	r.head.carrier.Stop()
	r.head.surveyed = true
	r.head.orderAtStart = known
	r.setOrder(known)
}

// endHead stops looking for a carrier and for the order.
func (r *Reader) endHead() {
	r.head.carrier.Stop()
	r.setOrder(max(r.head.order, oldestFirst))
}

func (r *Reader) setOrder(o order) {
	r.head.order = o
	r.head.busy = o <= polling || r.head.carrier.Active()
	r.assembler.joiner.SetNewestFirst(o == newestFirst)
	r.assembler.clock.SetNewestFirst(o == newestFirst)
}

// joinInHead is joinBuffered while the head is busy.
func (r *Reader) joinInHead() (joined bool) {
	a, h := &r.assembler, &r.head
	if h.order == unasked {
		h.orderAtStart = r.orderAhead()
		r.setOrder(h.orderAtStart)
	}
	line, ok := r.nextInHead()
	if !ok {
		return false
	}
	if from := h.resumingFrom; from != nil && 0 < from.endedAt && from.endedAt < line.End {
		a.joiner.Retake(&from.bookmark, line.Offset)
		h.resumingFrom = nil
	}
	a.number = line.Number
	text, at := r.place(line.Text, line.Offset)
	at.NoRestart = true
	if line.Cut {
		at.Damage = join.Cut
	}
	a.joiner.Add(text, at)
	if h.carrier.Chosen() {
		a.joiner.CopyBorrowed() // the next entry takes the place of this one
	}
	if h.order == polling {
		r.pollLine(line.Offset)
	}
	h.busy = h.order == polling || h.carrier.Active()
	return true
}

// survey shows the carrier the first bytes that are within reach, once.
func (r *Reader) survey() {
	h := &r.head
	if !h.surveyed && r.reach() > 0 {
		size := min(r.reach(), carrier.SurveyBytes)
		text := r.unreadUpTo(size)
		h.carrier.Survey(text[:min(len(text), size)])
	}
	h.surveyed = true
}

// unreadUpTo returns the unread text, which has size bytes or more unless the source has
// ended or is idle.
func (r *Reader) unreadUpTo(size int) []byte {
	text, _ := r.lines.Unread()
	for len(text) < size && r.lines.Err() == nil && !r.lookahead.live {
		r.lookahead.live = r.fill()
		text, _ = r.lines.Unread()
	}
	return text
}

func (r *Reader) nextInHead() (line carrier.Line, ok bool) {
	if r.head.carrier.Active() {
		return r.head.carrier.Next(&r.lines)
	}
	if !r.lines.Ready() {
		return line, false
	}
	line.Number = r.assembler.number + 1
	line.Text, line.Offset = r.lines.Next()
	return line, true
}

// pollLine counts what the line that was just joined says about the order.
func (r *Reader) pollLine(offset int64) {
	a, poll := &r.assembler, &r.head.poll
	poll.Lines++
	if record := a.joiner.StartedAt(offset); record != nil {
		frame := a.decoder.Frame(record.Text())
		own := clock.Moment{Lacks: stamp.NoTime}
		// The first line of a block may be damaged without the others.
		if record.Received.Lacks == stamp.NoTime && (frame.Part == join.Whole || frame.Part == join.Open) {
			a.decode(record)
			own = a.timesOf(record).Own
		}
		poll.Count(record, frame, own)
	}
	lead := leadInPassing
	if _, probing := r.src.(*peek); probing {
		lead = leadInProbe
	}
	switch {
	case !poll.Over(lead):
	case poll.NewestFirst():
		r.setOrder(newestFirst)
	default:
		r.setOrder(oldestFirst)
	}
}

// orderAhead returns the order of the lines within reach.
func (r *Reader) orderAhead() order {
	if r.reach() < 0 {
		return polling
	}
	probe := r.probeAhead(min(r.reach(), probeBytes))
	switch {
	case probe.head.order == polling && r.lookahead.live:
		return polling
	case probe.head.poll.NewestFirst():
		return newestFirst
	}
	return oldestFirst
}

// probeAhead returns another Reader, which has gone through as much of the next size bytes
// as it takes to learn their order and their carrier. r can still read them.
func (r *Reader) probeAhead(size int) *Reader {
	h := &r.head
	h.peek = peek{reader: r, size: size}
	if h.probe == nil {
		h.probe = NewReader(nil, r.assembler.decoder.Decoder, &r.assembler.opts)
	}
	probe, joiner := h.probe, &h.probe.assembler.joiner
	probe.Reset(&h.peek)
	probe.setOrder(polling)
	r.survey()
	probe.head.carrier.SurveyLike(&h.carrier)
	probe.head.surveyed = true
	for probe.err == nil && probe.head.busy && (probe.head.order == polling || !probe.head.carrier.Chosen()) {
		probe.advance()
		for joiner.Ready() {
			joiner.Pop()
		}
	}
	return probe
}

// hasCarrierAhead reports whether the next lines are those of a carrier, or are JSON that ends
// too soon to tell.
func (r *Reader) hasCarrierAhead() bool {
	ahead := &r.probeAhead(probeBytes).head.carrier
	text, _ := r.lines.Unread()
	isJSON := word.HasPrefix(text, "[") || word.HasPrefix(text, "{")
	return ahead.Chosen() || (ahead.Active() && isJSON)
}

// hasSafeOffsets reports whether r would read a line the same after skipping to it.
func (r *Reader) hasSafeOffsets() bool {
	h := &r.head
	if h.carrier.Chosen() || h.order == newestFirst {
		return false
	}
	if !h.busy {
		return true
	}
	ahead := &r.probeAhead(probeBytes).head
	carried := h.carrier.Active() && ahead.carrier.Chosen()
	turned := h.order != oldestFirst && ahead.poll.NewestFirst()
	return !carried && !turned
}

// A peek is the next bytes of a Reader's source, which stay in that Reader's buffer. It ends
// early if the source is idle.
type peek struct {
	reader    *Reader
	pos, size int
}

func (p *peek) Read(b []byte) (int, error) {
	const step = 4 << 10 // most logs show their order within that
	text := p.reader.unreadUpTo(min(p.pos+1, p.size))
	end := min(len(text), p.size, p.pos+step)
	if end <= p.pos {
		return 0, io.EOF
	}
	n := copy(b, text[p.pos:end])
	p.pos += n
	return n, nil
}
