package timeline

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// requests returns n slow requests, one every 100 ms, that took from 1 to 1000 ms.
func requests(n int) []Fact {
	p, facts := new(Process), make([]Fact, n)
	for i := range facts {
		start, took := time.Unix(1e9, 0).Add(time.Duration(i)*100*time.Millisecond), time.Duration(1+i*7%1000)*time.Millisecond
		facts[i] = Fact{Wait: Wait(i % 2), Count: 1, Start: start, End: start.Add(took), Took: took, Total: took, Process: p, Line: int64(i + 1), Object: strconv.Itoa(i % 3)}
	}
	return facts
}

func TestAFullStoreKeepsTheSums(t *testing.T) {
	fill := func(facts []Fact) Facts {
		s := store{limit: 100}
		for i := range facts {
			s.add(&facts[i])
			require.LessOrEqual(t, len(s.facts), s.limit)
		}
		slices.SortFunc(s.facts, (*Fact).compare)
		return s.facts
	}
	facts := requests(10_000)
	kept := fill(facts)
	assert.Equal(t, 10_000, kept.Count())
	assert.Equal(t, 5000, kept.Waiting(WaitRaft).Count())
	assert.Equal(t, 5005*time.Second, kept.Total())
	assert.Equal(t, time.Second, kept.Slowest().Took)
	assert.Empty(t, kept[0].Object)
	assert.Greater(t, kept.Moments(), 1000, "a long trickle must not look like one pause")

	slices.Reverse(facts)
	assert.Equal(t, kept, fill(facts), "the order makes no difference")
}

func TestTheSlowestKeepTheirDetail(t *testing.T) {
	s, raw := store{limit: maxFacts, keepDetails: true}, strings.Repeat("x", maxRaw)
	for _, f := range requests(5000) {
		f.Detail = &Detail{Raw: raw, worth: worth(&f)}
		s.add(&f)
	}
	kept := s.facts.Where(func(f *Fact) bool { return f.Detail.Raw != "" })
	assert.LessOrEqual(t, len(kept)*maxRaw, maxDetails)
	assert.Len(t, kept.Where(func(f *Fact) bool { return f.Took > 800*time.Millisecond }), 1000)
}

func TestQuantilesOfMoreThanFit(t *testing.T) {
	var halves [2]Layer
	for i, f := range requests(3 * maxDraws) {
		halves[i%2].count(&f)
	}
	whole := &halves[0]
	whole.include(&halves[1])
	assert.Equal(t, 3*maxDraws, whole.Count)
	assert.LessOrEqual(t, len(whole.sample.draws), maxDraws)
	q := whole.Quantiles(0.5, 0.99)
	assert.InEpsilon(t, 0.5, q[0].Seconds(), 0.02)
	assert.InEpsilon(t, 0.99, q[1].Seconds(), 0.02)
}
