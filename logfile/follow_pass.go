package logfile

import (
	"bytes"
	"errors"
	"io"
	"math"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

// readTracks makes a pass over each track that has something to yield.
func (f *follower) readTracks() {
	newest := map[string]*track{}
	for _, t := range f.tracks {
		newest[t.log.Series] = t
	}
	behind := map[string]bool{} // the series whose older texts are not all read
	for _, t := range f.tracks {
		if !t.readable() || behind[t.log.Series] || f.ctx.Err() != nil {
			continue
		}
		superseded := newest[t.log.Series] != t
		if t.unread || len(t.held) > 0 {
			f.readTrack(t, superseded)
		}
		if t.unread && t.readable() {
			behind[t.log.Series] = true
			f.wakeAt(time.Now())
		}
		finished := superseded && !t.unread && len(t.held) == 0
		f.unsaved = f.unsaved || finished != t.finished
		t.finished = finished
	}
}

func (f *follower) readTrack(t *track, superseded bool) {
	file := t.copies[0].file
	isQuiet := f.waited(file.Changed.Add(quiet))
	// One sender's open record must not hold up the others in a busy file for ever.
	overdue := t.holdsLines() && f.waited(t.heldSince.Add(4*quiet))
	movedOn := superseded || file.Replaced || rotationOf(file).Retired()
	switch {
	case file.packed, isQuiet && movedOn:
		f.pass(t, closeAll)
	case (isQuiet || superseded || overdue) && (t.unread || t.holdsLines()):
		f.pass(t, closeLines)
		if t.readable() && !t.unread && t.yielded < t.size {
			f.pass(t, closeNothing) // to hold the line that has no end yet
		}
	case t.unread:
		f.pass(t, closeNothing)
	}
}

// drain yields the open records, for a loop that no later one will go on from.
func (f *follower) drain() {
	const little = 64 << 10
	f.draining = true
	for _, t := range f.tracks {
		if t.unread && t.readable() && !t.copies[0].file.packed && t.size-t.yielded < little {
			f.pass(t, closeAll)
		}
		f.yieldHeld(t)
	}
}

// A closing says which of the last records a pass takes for complete.
type closing int

const (
	closeNothing closing = iota
	closeLines           // all but a line that has no end yet
	closeAll
)

// A pass reads a track from its checkpoint to the end of what has been written. It is the
// source of the Reader that does so.
//
// If the last records are not to be closed, it takes its checkpoint before the Reader gives
// them up, and from then on the events are only held.
type pass struct {
	*follower
	track   *track
	copy    *textCopy
	closing closing

	offset    int64
	end       int64 // of what may be read for now
	size      int64 // of the text
	resumed   bool
	idled     bool
	holding   bool
	rewritten bool // the file no longer has the text
}

func (f *follower) pass(t *track, c closing) {
	p := &pass{follower: f, track: t, copy: t.copies[0], closing: c}
	defer p.copy.rest()
	p.measure()
	t.unread = false
	f.unsaved = true
	if p.size < t.yielded { // a copy that was made before the end
		p.abandon()
		return
	}
	start := time.Now()
	err := f.readerFor(t.log).Resume(p, t.checkpoint)
	switch {
	case p.rewritten:
		p.lookForCopy()
	case err != nil:
		if !p.copy.short || !errors.Is(err, kubelog.ErrOtherSource) {
			f.emit(nil, named(t.log.Name, err))
		}
		p.abandon()
	default:
		p.resumed = true
		// Other logs get their turn, unless resuming is so dear that it would dominate.
		p.read(time.Now().Add(max(time.Second, 10*time.Since(start))))
	}
}

// measure sets the size, and the end that goes with the closing.
func (p *pass) measure() {
	t := p.track
	if p.copy.file.packed {
		p.size = math.MaxInt64
		p.end = math.MaxInt64
		return
	}
	t.noteSize(p.copy.file.Size)
	p.size = p.copy.file.Size
	p.end = p.size
	if p.closing != closeAll {
		p.end = lastLineEnd(p.copy.text, t.linesEnd, p.size)
	}
}

// lastLineEnd returns the offset after the last newline between from and to, or else from.
func lastLineEnd(text io.ReaderAt, from, to int64) int64 {
	var buf [4 << 10]byte
	for end := to; end > from; {
		start := max(from, end-int64(len(buf)))
		n, _ := text.ReadAt(buf[:end-start], start) // Read meets any error again
		if i := bytes.LastIndexByte(buf[:n], '\n'); i >= 0 {
			if i+1 < n && buf[i+1] == 0 { // UTF-16
				i++
			}
			return start + int64(i) + 1
		}
		end = start
	}
	return from
}

func (p *pass) read(turnEnds time.Time) {
	t, r := p.track, p.reader
	var held []*kubelog.Event
	delivered := 0 // since the checkpoint
	for r.Scan() {
		e := r.Event()
		t.log.completeOrigin(&e.Origin)
		if p.holding {
			held = append(held, e.Clone())
			continue
		}
		t.held = nil
		p.yieldEvent(t, e)
		if p.left {
			p.takeBack(delivered)
			return
		}
		delivered++
		if !p.draining && (p.saveDue.Load() || p.ctx.Err() != nil) {
			delivered = 0
			t.checkpoint = r.Checkpoint()
			t.yielded = min(e.Offset+int64(len(e.Raw))+1, p.offset) // or further, with envelopes
			p.unsaved = true
			p.pause()
			if p.ctx.Err() != nil || time.Now().After(turnEnds) {
				t.unread = true
				return
			}
		}
	}
	p.conclude(held)
}

// takeBack moves the checkpoint over so many events, and not over the one after them. That is
// far cheaper than a checkpoint before each.
func (p *pass) takeBack(delivered int) {
	p.resumed = false
	p.track.unread = true
	p.unsaved = true
	if p.set.opts.StateFile == "" || delivered == 0 || p.reader.Resume(p, p.track.checkpoint) != nil {
		return
	}
	for range delivered {
		p.reader.Scan()
	}
	if !p.rewritten && p.reader.Err() == nil {
		p.track.checkpoint = p.reader.Checkpoint()
	}
}

// conclude notes how far a pass came that read all there was.
func (p *pass) conclude(held []*kubelog.Event) {
	t := p.track
	if !p.holding {
		t.checkpoint = p.reader.Checkpoint()
		t.linesEnd = p.offset
	}
	if !t.holdsLines() {
		t.heldSince = time.Now()
	}
	t.held = held
	t.yielded = p.offset
	t.size = max(t.size, p.offset)
	p.unsaved = true
	p.wakeAt(time.Now()) // to see when the held ones are due
	switch err := p.reader.Err(); {
	case p.rewritten:
		p.lookForCopy()
	case err != nil:
		p.emit(nil, named(t.log.Name, err))
		t.ignored = true
	case p.copy.short && p.closing == closeAll && t.yielded < t.size:
		p.abandon()
	}
}

func (p *pass) lookForCopy() {
	p.detach(p.copy.file)
	p.watcher.List()
}

// abandon ends a track whose copy has nothing more to give.
func (p *pass) abandon() {
	p.finish(p.track)
	p.track.ignored = true
}

func (p *pass) Read(buf []byte) (int, error) {
	if p.offset >= p.end && p.resumed && p.closing == closeNothing && !p.holding {
		if !p.idled { // which ends a lookahead, so that all complete records come out first
			p.idled = true
			return 0, kubelog.ErrIdle
		}
		p.track.linesEnd = p.end
		p.hold()
		p.end = p.size
	}
	if p.offset >= p.end || p.rewritten {
		return 0, io.EOF
	}
	n, err := p.copy.text.ReadAt(buf[:min(int64(len(buf)), p.end-p.offset)], p.offset)
	// Asked after reading, since these may be the bytes of the next text already.
	if !p.copy.file.packed && !p.copy.short && p.track.compare(p.copy) != same {
		p.rewritten = true
		p.hold()
		return 0, io.EOF
	}
	p.offset += int64(n)
	if n > 0 {
		return n, nil
	}
	return 0, err
}

func (p *pass) hold() {
	if p.resumed && !p.holding {
		p.track.checkpoint = p.reader.Checkpoint()
		p.holding = true
	}
}

func (p *pass) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekStart:
		p.offset = offset
	case io.SeekCurrent:
		p.offset += offset
	default:
		return p.offset, errors.ErrUnsupported
	}
	return p.offset, nil
}

// A readerKey is what tells the options of two logs apart, but for their names.
type readerKey struct {
	year      int
	zone      string
	assumedAt time.Time
}

func (f *follower) readerFor(l *Log) *kubelog.Reader {
	key := readerKey{year: l.options.Year, assumedAt: l.assumedAt}
	if l.Borrowed&kubelog.AssumedZone != 0 {
		key.zone = time.Time{}.In(l.options.Location).Format("-07:00:00")
	}
	if f.reader == nil || key != f.readerKey {
		f.reader = k3slog.NewReader(nil, &l.options)
		f.readerKey = key
	}
	f.reader.SetSource(l.Name)
	return f.reader
}

func (f *follower) yieldEvent(t *track, e *kubelog.Event) {
	if !e.Time.IsZero() {
		t.time = e.Time
		t.log.noteLatest(e)
	}
	if f.set.opts.inWindow(t.time) {
		f.emit(e, nil)
	}
}

func (f *follower) yieldHeld(t *track) {
	for _, e := range t.held {
		f.yieldEvent(t, e)
	}
	t.held = nil
}
