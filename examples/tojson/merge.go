package main

import (
	"bufio"
	"container/heap"
	"context"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/kubelog/kubelog/examples/internal/input"
)

// mergeMemory is about how much the logs that are open together may take.
const mergeMemory = 128 << 20

// A merger prints the events of several logs in the order of their times. Each
// log keeps its own order, and is open only while the output passes through it.
type merger struct {
	waiting []*feed // by their Start
	open    feedHeap
	memory  int // of the open feeds

	errs []error
	late int // logs that had to wait for memory
}

func (m *merger) merge(ctx context.Context, logs []*input.Log, w io.Writer, memory int) {
	for i, l := range logs {
		m.waiting = append(m.waiting, &feed{log: l, rank: i, time: l.Start})
	}
	slices.SortFunc(m.waiting, (*feed).compare)
	out := bufio.NewWriterSize(w, 64<<10)
	var now time.Time
	for len(m.open)+len(m.waiting) > 0 {
		if len(m.open) == 0 || len(m.waiting) > 0 && m.memory < memory && m.waiting[0].compare(m.open[0]) < 0 {
			m.admit(ctx, now)
			continue
		}
		f := m.open[0]
		now = f.time
		m.memory -= f.batch.memory
		if err := f.writeEvent(out); err != nil {
			break
		}
		if f.advance() {
			m.memory += f.batch.memory
			heap.Fix(&m.open, 0)
		} else {
			m.errs = append(m.errs, f.batch.err)
			heap.Pop(&m.open)
		}
	}
	m.errs = append(m.errs, out.Flush())
}

// admit opens the next log, and has those after it begin to decode.
func (m *merger) admit(ctx context.Context, now time.Time) {
	for _, f := range m.waiting[:min(len(m.waiting), runtime.GOMAXPROCS(0), 4)] {
		f.start(ctx)
	}
	f := m.waiting[0]
	m.waiting[0], m.waiting = nil, m.waiting[1:]
	if f.time.Before(now) {
		m.late++
	}
	if !f.advance() {
		m.errs = append(m.errs, f.batch.err)
		return
	}
	m.memory += f.batch.memory
	heap.Push(&m.open, f)
}

// A feedHeap has the feed with the earliest event on top.
type feedHeap []*feed

func (h feedHeap) Len() int           { return len(h) }
func (h feedHeap) Less(i, j int) bool { return h[i].compare(h[j]) < 0 }
func (h feedHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *feedHeap) Push(f any)        { *h = append(*h, f.(*feed)) }

func (h *feedHeap) Pop() any {
	last := len(*h) - 1
	f := (*h)[last]
	*h = slices.Delete(*h, last, last+1)
	return f
}
