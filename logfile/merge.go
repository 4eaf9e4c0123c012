package logfile

import (
	"cmp"
	"container/heap"
	"errors"
	"fmt"
	"slices"
	"time"
)

// ErrOverlap is wrapped by the error that a merge ends with if more logs covered one
// moment than it has memory for. All events were delivered, but some too late.
var ErrOverlap = errors.New("too many logs overlap to merge them all at once")

// An input is a log, or a part of one, as a merge sees it.
type input interface {
	// advance goes to the next event. at is its time, or that of the last that had one.
	advance() (at time.Time, ok bool)
	memory() int
	close() error
}

// A merger puts the events of several logs in the order of their times. Each log keeps
// its own order, and is open only while the output passes through it.
type merger[I input] struct {
	open       func(rank int) I
	maxMemory  int  // about how much the logs that are open together may take
	early      int  // how many logs are opened before their turn
	oneAtATime bool // and so not by time

	waiting []*lane[I] // by their start
	active  laneHeap[I]
	memory  int       // of the active lanes
	now     time.Time // of the last event
	late    int       // logs that had to wait for memory
}

type lane[I input] struct {
	start  time.Time
	rank   int       // counts the calls of add, and settles ties
	time   time.Time // of the next event
	memory int       // the most that it has held
	input  I
	opened bool
}

func (a *lane[I]) compare(b *lane[I]) int { return cmp.Or(a.time.Compare(b.time), a.rank-b.rank) }

// add announces an input whose first time is start.
func (m *merger[I]) add(start time.Time) {
	m.waiting = append(m.waiting, &lane[I]{start: start, rank: len(m.waiting), time: start})
}

// run calls emit with the input that has the next event, and fail with each error,
// until one of them returns false.
func (m *merger[I]) run(emit func(I) bool, fail func(error) bool) {
	slices.SortFunc(m.waiting, (*lane[I]).compare)
	defer m.close()
	for len(m.active)+len(m.waiting) > 0 {
		var err error
		if m.nextIsDue() {
			err = m.admit()
		} else {
			m.now = m.active[0].time
			if !emit(m.active[0].input) {
				return
			}
			err = m.advance()
		}
		if err != nil && !fail(err) {
			return
		}
	}
	if m.late > 0 && !m.oneAtATime {
		fail(fmt.Errorf("%w: %d began late, so their events are out of order", ErrOverlap, m.late))
	}
}

func (m *merger[I]) nextIsDue() bool {
	if len(m.active) == 0 {
		return true
	}
	hasRoom := m.memory < m.maxMemory && !m.oneAtATime
	return len(m.waiting) > 0 && hasRoom && m.waiting[0].compare(m.active[0]) < 0
}

// hasOneLeft reports whether all further events are from the input that emit has got.
func (m *merger[I]) hasOneLeft() bool { return len(m.active) == 1 && len(m.waiting) == 0 }

// admit makes the first waiting log active.
func (m *merger[I]) admit() error {
	for _, l := range m.waiting[:min(len(m.waiting), 1+m.early)] {
		if !l.opened {
			l.input = m.open(l.rank)
			l.opened = true
		}
	}
	l := m.waiting[0]
	m.waiting[0] = nil
	m.waiting = m.waiting[1:]
	at, ok := l.input.advance()
	if !ok {
		return l.input.close()
	}
	l.time = later(l.time, at)
	if l.time.Before(m.now) && l.start.Before(m.now) {
		m.late++
	}
	m.account(l)
	heap.Push(&m.active, l)
	return nil
}

// advance moves the earliest lane on.
func (m *merger[I]) advance() error {
	l := m.active[0]
	at, ok := l.input.advance()
	if !ok {
		m.memory -= l.memory
		heap.Pop(&m.active)
		return l.input.close()
	}
	if !at.IsZero() {
		l.time = at
	}
	if len(m.waiting) > 0 {
		m.account(l)
	}
	if len(m.active) > 1 {
		heap.Fix(&m.active, 0)
	}
	return nil
}

func (m *merger[I]) account(l *lane[I]) {
	grown := max(l.input.memory()-l.memory, 0)
	l.memory += grown
	m.memory += grown
}

func (m *merger[I]) close() {
	for _, l := range slices.Concat(m.active, m.waiting) {
		if l.opened {
			_ = l.input.close() // nobody is listening
		}
	}
}

// A laneHeap has the lane with the earliest event on top.
type laneHeap[I input] []*lane[I]

func (h laneHeap[I]) Len() int           { return len(h) }
func (h laneHeap[I]) Less(i, j int) bool { return h[i].compare(h[j]) < 0 }
func (h laneHeap[I]) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *laneHeap[I]) Push(l any)        { *h = append(*h, l.(*lane[I])) }

func (h *laneHeap[I]) Pop() any {
	last := len(*h) - 1
	l := (*h)[last]
	*h = slices.Delete(*h, last, last+1)
	return l
}
