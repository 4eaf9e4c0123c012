package follow

import (
	"errors"
	"fmt"
	"time"

	"github.com/kubelog/kubelog"
)

// A closing says which of the last records a pass takes for complete.
type closing int

const (
	closeNothing closing = iota
	closeRecords         // all but a line, or an entry of an export, that lacks its end
	closeAll
	closeForGood // closeAll, in a pass that no interrupt stops
)

// A pass reads a text from its checkpoint to the end of one copy.
type pass struct {
	*follower
	text   *text
	reader *kubelog.Reader
	source *source
}

// read makes a pass.
func (f *follower) read(t *text, from *textCopy, c closing) {
	defer from.rest()
	f.catalog.nameAfter(t, from)
	f.unsaved = true
	p := &pass{follower: f, text: t, reader: t.log.Reader()}
	p.source = &source{copy: from, closing: c, checkpoint: p.reader.Checkpoint}

	start := time.Now()
	err := p.source.resume(p.reader, t.checkpoint)
	switch {
	case p.source.rewritten:
		p.lookForCopy()
	case errors.Is(err, kubelog.ErrOtherSource) && t.isWhole(from):
		f.fail(from.name(), fmt.Errorf("it has been changed in the middle, so it is read again from its start: %w", err))
		t.position = position{unread: true}
	case errors.Is(err, kubelog.ErrOtherSource): // the copy ends too soon after the checkpoint
		from.unusable = true
	case err != nil:
		p.failCopy(err)
	default:
		// Other texts get their turn, unless resuming is so dear that it would dominate.
		p.yieldEvents(time.Now().Add(max(time.Second, 10*time.Since(start))))
	}
}

func (p *pass) yieldEvents(turnEnds time.Time) {
	t, r := p.text, p.reader
	var held []*kubelog.Event
	for r.Scan() {
		e := r.Event()
		p.source.pauses = 0
		if e.Offset < t.leftAt {
			continue
		}
		if p.source.holding {
			held = append(held, e.Clone())
			continue
		}
		t.held = nil
		t.unread = true
		t.hasYielded = true
		if wanted := t.log.Accept(e); wanted {
			p.emit(e, nil)
		}
		if p.left {
			t.leftAt = e.Offset
			p.unsaved = true
			return
		}
		interrupted := p.ctx.Err() != nil && p.source.closing != closeForGood
		due := p.saveDue.Load() || interrupted
		// A record that a pause has closed could grow if it were read again, so it needs a checkpoint.
		if due || p.source.mayHaveClosed {
			t.checkpoint = r.Checkpoint()
			t.yielded = min(e.Offset+int64(len(e.Raw))+1, p.source.offset) // or further, with envelopes
			p.unsaved = true
		}
		if !due {
			continue
		}
		p.deliver()
		if interrupted || p.left || time.Now().After(turnEnds) {
			return
		}
	}
	p.conclude(held)
}

// conclude notes how far a pass came that read all there was.
func (p *pass) conclude(held []*kubelog.Event) {
	t, s := p.text, p.source
	if len(held) > 0 && (len(t.held) == 0 || t.held[0].Offset != held[0].Offset) {
		t.heldSince = time.Now()
	}
	t.held = held
	t.afterHeld = p.reader.Checkpoint()
	t.checkpoint = t.afterHeld
	if s.holding {
		t.checkpoint = s.beforeHeld
	}
	t.onlyFragment = s.closing == closeRecords
	t.yielded = s.offset
	t.unread = s.offset < t.size
	p.unsaved = true
	switch {
	case s.err != nil:
		p.failCopy(s.err)
	case s.rewritten:
		p.lookForCopy()
	}
}

// lookForCopy is for a file that was rewritten under a pass.
func (p *pass) lookForCopy() {
	p.catalog.makePending(p.source.copy.file)
	p.catalog.watcher.List()
}

func (p *pass) failCopy(err error) {
	p.fail(p.source.copy.name(), err)
	p.source.copy.unusable = true
}
