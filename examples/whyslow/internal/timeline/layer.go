package timeline

import (
	"math/bits"
	"slices"
	"time"

	"golang.org/x/exp/stats"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
)

// A Layer sums up the requests that one kind of log tells of.
type Layer struct {
	Count int
	Max   time.Duration
	// Steps is where the time went; Resources and Clients are who waited.
	Steps, Resources, Clients Tally

	sample sample
}

func (l *Layer) count(f *fact.Fact) {
	l.add(fact.Plausible(f.Took), f.Line, f.End)
	l.Resources.add(f.Resource, f.Took)
	l.Clients.add(f.Client, f.Took)
}

// add counts a request that ended on a line at some time.
func (l *Layer) add(took time.Duration, line int64, end time.Time) {
	l.Count++
	l.Max = max(l.Max, took)
	l.sample.add(draw{took, bits.LeadingZeros64(scramble(uint64(line + end.Unix())))})
}

func (l *Layer) include(other *Layer) {
	l.Count += other.Count
	l.Max = max(l.Max, other.Max)
	l.Steps.include(other.Steps)
	l.Resources.include(other.Resources)
	l.Clients.include(other.Clients)
	l.sample.include(&other.sample)
}

// Quantiles returns those of the requests' durations. There must be some.
func (l *Layer) Quantiles(qs ...float64) []time.Duration {
	values := []float64{float64(l.Max)}
	if len(l.sample.draws) > 0 {
		values = values[:0]
	}
	for _, d := range l.sample.draws {
		values = append(values, float64(d.took))
	}
	var found []time.Duration
	for _, v := range stats.Quantiles(values, qs...) {
		found = append(found, time.Duration(v))
	}
	return found
}

// A sample holds all durations, or if they are too many those with the most luck.
// Unlike a reservoir, that is the same in every run.
type sample struct {
	draws     []draw
	leastLuck int
}

type draw struct {
	took time.Duration
	luck int // n or more for one in 2ⁿ
}

const maxDraws = 1 << 14

// scramble returns a number that looks random, and is the same in every run.
func scramble(x uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	x *= golden
	return (x ^ x>>32) * golden
}

func (s *sample) add(d draw) {
	if d.luck >= s.leastLuck {
		if len(s.draws) == cap(s.draws) { // in fewer steps than append takes, which saves 2% on an audit log
			s.draws = slices.Grow(s.draws, min(7*len(s.draws), maxDraws-len(s.draws))+1)
		}
		s.draws = append(s.draws, d)
	}
	for len(s.draws) > maxDraws {
		s.demand(s.leastLuck + 1)
	}
}

func (s *sample) demand(luck int) {
	if luck > s.leastLuck {
		s.leastLuck = luck
		s.draws = slices.DeleteFunc(s.draws, func(d draw) bool { return d.luck < luck })
	}
}

func (s *sample) include(other *sample) {
	s.demand(other.leastLuck)
	for _, d := range other.draws {
		s.add(d)
	}
}
