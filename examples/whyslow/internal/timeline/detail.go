package timeline

import (
	"container/heap"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/trace"
)

const (
	maxDetails = 12 << 20 // bytes in all
	maxRaw     = 8 << 10  // bytes of one record
	maxSpans   = 128
)

// A Detail is what a person wants to see of a fact. It is emptied if slower facts
// need the room.
type Detail struct {
	Raw   string
	Spans []Span

	worth time.Duration
}

// A Span is a bar in the waterfall of a request.
type Span struct {
	Name              string
	Depth             int
	Offset, Took, Own time.Duration // Offset is from the start of the request
}

func (d *Detail) size() int { return 100 + len(d.Raw) + 100*len(d.Spans) }

// worth ranks a fact for keeping its detail. Raft's events are few and telling.
func worth(f *Fact) time.Duration {
	if f.Kind.IsRequest() {
		return f.Took
	}
	return f.Took + time.Second
}

func (s *store) wantsDetail(f *Fact) bool {
	if !s.keepDetails {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return worth(f) > s.details.dropped
}

// detail returns that of a fact which e alone reports.
func (s *scanner) detail(e *kubelog.Event, f *Fact) *Detail {
	d := &Detail{Raw: clip(e.Raw, maxRaw), worth: worth(f)}
	switch f.Kind {
	case SQL: // the arguments can be a whole Secret
		d.Raw = clip(s.statement, maxRaw)
	case APIRequest:
		d.Spans = s.waterfall(&s.trace)
	}
	return d
}

func (s *scanner) waterfall(t *trace.Trace) (spans []Span) {
	for _, span := range t.Spans[:min(len(t.Spans), maxSpans)] {
		bar := Span{Name: s.word(span.Name), Depth: span.Depth, Took: span.Duration, Own: span.Own}
		if !span.Start.IsZero() {
			bar.Offset, bar.Took = span.Start.Sub(t.Spans[0].Start), span.End.Sub(span.Start)
		}
		spans = append(spans, bar)
	}
	return spans
}

// hold keeps a line until the joiner yields its request.
func (s *scanner) hold(e *kubelog.Event) { s.held[e.Line] = clip(e.Raw, maxRaw/4) }

// requestDetail releases the lines of r. etcd does not say when its steps ran, so
// they are laid end to end.
func (s *scanner) requestDetail(r *etcdlog.SlowRequest, f *Fact) *Detail {
	lines := make([]string, 0, 3)
	for _, line := range [...]int64{r.ApplyLine, r.TraceLine, r.StatsLine} {
		if raw, ok := s.held[line]; ok {
			lines = append(lines, raw)
			delete(s.held, line)
		}
	}
	if !s.store.wantsDetail(f) {
		return nil
	}
	d := &Detail{Raw: strings.Join(lines, "\n"), Spans: []Span{{Name: f.Op, Took: r.Took}}, worth: worth(f)}
	var offset time.Duration
	for _, step := range r.Steps {
		d.Spans = append(d.Spans, Span{Name: step.Name, Depth: 1, Offset: offset, Took: step.Took, Own: step.Took})
		offset += step.Took
	}
	d.Spans[0].Own = max(r.Took-offset, 0)
	return d
}

// A detailHeap has the detail of least worth on top.
type detailHeap struct {
	all     []*Detail
	size    int
	dropped time.Duration // the worth of the last that had to go
}

func (h *detailHeap) add(d *Detail) {
	heap.Push(h, d)
	for h.size += d.size(); h.size > maxDetails; {
		least := heap.Pop(h).(*Detail)
		h.size -= least.size()
		h.dropped, *least = least.worth, Detail{}
	}
}

func (h *detailHeap) Len() int           { return len(h.all) }
func (h *detailHeap) Less(i, j int) bool { return h.all[i].worth < h.all[j].worth }
func (h *detailHeap) Swap(i, j int)      { h.all[i], h.all[j] = h.all[j], h.all[i] }
func (h *detailHeap) Push(d any)         { h.all = append(h.all, d.(*Detail)) }

func (h *detailHeap) Pop() any {
	d := h.all[len(h.all)-1]
	h.all = h.all[:len(h.all)-1]
	return d
}
