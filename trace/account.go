package trace

import (
	"slices"
	"sort"
	"time"

	"github.com/kubelog/kubelog/internal/record/arena"
)

// account sets each span's End and Own.
//
// Printed durations overlap in two ways: a step covers the nested traces that ran
// during it, and a webhook's trace stands beside the storage trace that was
// waiting for it. Both are settled by giving each instant to the trace that
// started last, and within a trace to its step.
func (t *Trace) account(a *arena.Arena) {
	root := &t.Spans[0]
	if root.Start.IsZero() {
		t.accountUntimed()
		return
	}
	root.End = root.Start.Add(root.Duration)
	verbose := t.verbose()
	for i := len(t.Spans) - 1; i > 0; i-- {
		s := &t.Spans[i]
		if s.Kind == KindStep {
			s.End = s.Start.Add(s.Duration)
		} else if s.End.IsZero() {
			s.End = t.leafEnd(i, verbose)
		}
		// A nested trace ends with its last child, as far as the log tells.
		if parent := &t.Spans[s.Parent]; s.Parent > 0 && s.End.After(parent.End) {
			parent.End = s.End
		}
	}

	covered := arena.PoolOf[interval](a).Make(len(t.Spans))
	for i := len(t.Spans) - 1; i >= 0; i-- {
		owner := &t.Spans[i]
		if owner.Kind == KindStep {
			continue
		}
		for j := i + 1; j < len(t.Spans) && t.Spans[j].Depth > owner.Depth; j++ {
			if s := &t.Spans[j]; s.Parent == i && s.Kind == KindStep {
				covered = t.claim(s, covered)
			}
		}
		covered = t.claim(owner, covered)
	}
}

const (
	// maxSearched is how many spans each way leafEnd looks at, which keeps a block of
	// nothing but such traces linear.
	maxSearched = 64
	// rounding is what two times that are printed in milliseconds can be off by.
	rounding = 2 * time.Millisecond
	// printThreshold is how long a nested trace must take to be printed, unless the
	// verbosity is 4 or more.
	printThreshold = 500 * time.Millisecond
)

// leafEnd estimates the end of the nested trace i, which printed no children.
// It was over when the step that waited for it ended, and when the next step of
// a trace around it began or ended.
func (t *Trace) leafEnd(i int, verbose bool) time.Time {
	s := &t.Spans[i]
	length, shortest := s.Duration, printThreshold
	if verbose || s.Duration < printThreshold {
		shortest = 0
	}
	// A step can seem to begin too early: it counts from the end of the trace that
	// started last, which may be a quick webhook beside this one.
	cut := func(edge time.Time, least time.Duration) {
		if since := edge.Sub(s.Start); since >= least-rounding {
			length = min(length, max(since, 0))
		}
	}
	for j := i - 1; j > max(0, i-maxSearched); j-- {
		// Traces of the same name are webhooks that were called side by side.
		if step := &t.Spans[j]; step.Kind == KindStep && step.Start.Sub(s.Start) <= rounding && !t.Spans[step.Parent].Name.Equal(s.Name) {
			cut(step.Start.Add(step.Duration), max(shortest, 3*rounding))
		}
	}
	depth := s.Depth
	for j := i + 1; j < min(len(t.Spans), i+maxSearched); j++ {
		next := &t.Spans[j]
		depth = min(depth, next.Depth)
		if next.Kind == KindStep && next.Depth == depth {
			cut(next.Start, shortest)
			cut(next.End, shortest)
			break
		}
	}
	return s.Start.Add(length)
}

// verbose reports whether the trace shows a step that took no time, as it does
// only when it shows everything.
func (t *Trace) verbose() bool {
	return slices.ContainsFunc(t.Spans, func(s Span) bool { return s.Kind == KindStep && s.Duration == 0 })
}

// accountUntimed is account for a trace without a start. Then only the steps of
// the innermost traces are sure not to overlap.
func (t *Trace) accountUntimed() {
	left := max(t.Spans[0].Duration, 0)
	for i := len(t.Spans) - 1; i > 0; i-- {
		if s := &t.Spans[i]; s.Kind == KindStep {
			s.Own = max(s.Duration, 0)
			if t.Spans[0].Duration > 0 {
				s.Own = min(s.Own, left)
				left -= s.Own
			}
		}
	}
	t.Spans[0].Own = left
}

// An interval is a time since the root's start.
type interval struct{ from, to time.Duration }

// claim gives s the part of its time that no span has claimed yet. It returns covered, which is
// the sorted times that have been claimed, with that of s.
func (t *Trace) claim(s *Span, covered []interval) []interval {
	start := t.Spans[0].Start
	// Rounding to milliseconds can push a span over the ends of the root.
	want := interval{max(between(start, s.Start), 0), min(between(start, s.End), t.Spans[0].Duration)}
	if want.to <= want.from {
		return covered
	}
	first := sort.Search(len(covered), func(i int) bool { return covered[i].to >= want.from })
	merged, last := want, first
	for s.Own = want.to - want.from; last < len(covered) && covered[last].from <= want.to; last++ {
		taken := covered[last]
		s.Own -= min(taken.to, want.to) - max(taken.from, want.from)
		merged = interval{min(merged.from, taken.from), max(merged.to, taken.to)}
	}
	return slices.Replace(covered, first, last, merged)
}

// between is to.Sub(from) without its costly check for centuries.
func between(from, to time.Time) time.Duration {
	return time.Duration((to.Unix()-from.Unix())*1e9 + int64(to.Nanosecond()-from.Nanosecond()))
}
