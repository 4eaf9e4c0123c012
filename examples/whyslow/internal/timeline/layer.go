package timeline

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"golang.org/x/exp/stats"
)

// A Layer sums up the slow requests of etcd, of the apiserver or of kine.
type Layer struct {
	Count int
	Max   time.Duration
	// Steps is where the time went; Resources and Clients are who waited.
	Steps, Resources, Clients Tally

	sample sample
}

func (l *Layer) count(f *Fact) {
	l.Count++
	l.Max = max(l.Max, f.Took)
	l.Resources.add(f.Resource, f.Took)
	l.Clients.add(f.Client, f.Took)
	l.sample.add(draw{f.Took, luck(f)})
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
	luck int
}

const maxDraws = 1 << 17

// luck is n or more for one in 2ⁿ lines.
func luck(f *Fact) int {
	const golden = 0x9e3779b97f4a7c15
	x := uint64(f.Line+f.End.Unix()) * golden
	return bits.LeadingZeros64((x ^ x>>32) * golden)
}

func (s *sample) add(d draw) {
	if d.luck >= s.leastLuck {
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

// A Tally counts and times things by name.
type Tally map[string]*Share

// A Share is one name's part of a Tally.
type Share struct {
	Name  string
	Count int
	Time  time.Duration
}

// maxNames is how many a Tally keeps apart.
const maxNames = 4096

func (t *Tally) add(name string, d time.Duration) {
	if name != "" {
		t.merge(Share{name, 1, plausible(d)})
	}
}

func (t *Tally) merge(s Share) {
	sum := (*t)[s.Name]
	if sum == nil {
		if *t == nil {
			*t = Tally{}
		}
		if len(*t) >= maxNames {
			s.Name = "others"
		}
		if sum = (*t)[s.Name]; sum == nil {
			sum = &Share{Name: s.Name}
			(*t)[s.Name] = sum
		}
	}
	sum.Count, sum.Time = sum.Count+s.Count, add(sum.Time, s.Time)
}

func (t *Tally) include(other Tally) {
	for _, s := range other {
		t.merge(*s)
	}
}

// ByCount returns the n shares with the highest counts.
func (t Tally) ByCount(n int) []Share { return t.top(n, func(s Share) int64 { return int64(s.Count) }) }

// ByTime returns the n shares with the most time.
func (t Tally) ByTime(n int) []Share { return t.top(n, func(s Share) int64 { return int64(s.Time) }) }

func (t Tally) top(n int, size func(Share) int64) (shares []Share) {
	for _, s := range t {
		shares = append(shares, *s)
	}
	slices.SortFunc(shares, func(a, b Share) int { return cmp.Or(cmp.Compare(size(b), size(a)), cmp.Compare(a.Name, b.Name)) })
	return shares[:min(n, len(shares))]
}

// Time returns the time of all shares.
func (t Tally) Time() (d time.Duration) {
	for _, s := range t {
		d += s.Time
	}
	return d
}
