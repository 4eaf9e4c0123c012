package timeline

import (
	"slices"
	"sort"
	"time"
)

// Facts is a list of facts in the order of their starts. Its methods are the
// words in which the rules of a diagnosis are written.
type Facts []*Fact

// Between returns the facts that start from one time to another.
func (fs Facts) Between(from, to time.Time) Facts {
	fs = fs[sort.Search(len(fs), func(i int) bool { return !fs[i].Start.Before(from) }):]
	return fs[:sort.Search(len(fs), func(i int) bool { return fs[i].Start.After(to) })]
}

// Where returns the facts for which keep is true.
func (fs Facts) Where(keep func(*Fact) bool) (kept Facts) {
	for _, f := range fs {
		if keep(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

// Waiting returns the requests that spent their time in one of waits.
func (fs Facts) Waiting(waits ...Wait) Facts {
	return fs.Where(func(f *Fact) bool { return slices.Contains(waits, f.Wait) })
}

// Count returns how many things the facts stand for.
func (fs Facts) Count() (n int) {
	for _, f := range fs {
		n += f.Count
	}
	return n
}

// Total returns the sum of their durations.
func (fs Facts) Total() (d time.Duration) {
	for _, f := range fs {
		d = add(d, f.Total)
	}
	return d
}

// Slowest returns the first of the facts that took longest, or nil.
func (fs Facts) Slowest() (slowest *Fact) {
	for _, f := range fs {
		if slowest == nil || f.Took > slowest.Took {
			slowest = f
		}
	}
	return slowest
}

// Most returns the value of by that most facts have, and those facts. It passes
// over the empty value.
func (fs Facts) Most(by func(*Fact) string) (value string, having Facts) {
	counts := map[string]int{}
	for _, f := range fs {
		if v := by(f); v != "" {
			if counts[v] += f.Count; counts[v] > counts[value] {
				value = v
			}
		}
	}
	return value, fs.Where(func(f *Fact) bool { return value != "" && by(f) == value })
}

// Moments returns at how many separate moments the facts ended. Requests that one
// pause held up all end together.
func (fs Facts) Moments() int {
	const together = 100 * time.Millisecond
	ends := fs.ends()
	n := 0
	for i := 0; i < len(ends); n++ {
		for first := ends[i]; i < len(ends) && ends[i].Sub(first) < together; {
			i++
		}
	}
	for _, f := range fs { // one that stands for many may have ended at many
		if f.Count > 1 {
			n += min(f.Count-1, int((f.End.Sub(f.Start)-f.Took)/(5*together)))
		}
	}
	return n
}

func (fs Facts) ends() []time.Time {
	ends := make([]time.Time, len(fs))
	for i, f := range fs {
		ends[i] = f.End
	}
	slices.SortFunc(ends, time.Time.Compare)
	return ends
}

// plausible keeps a duration from a log between none and a day.
func plausible(d time.Duration) time.Duration { return min(max(d, 0), 24*time.Hour) }

// add stops at a decade, so that no log can make a few such sums overflow.
func add(a, b time.Duration) time.Duration { return min(a+b, 10*365*24*time.Hour) }
