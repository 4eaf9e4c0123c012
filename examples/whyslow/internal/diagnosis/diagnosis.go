// Package diagnosis groups the symptoms on a timeline into episodes, and finds
// the cause of each with the table in rules.go.
package diagnosis

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// A Diagnosis is the verdict on all logs, and the episodes that it rests on.
type Diagnosis struct {
	Finding
	Episodes []*Episode // in time order
	// Caveats are what the logs cannot show.
	Caveats []string
}

// A Finding is a cause, and the grounds for it.
type Finding struct {
	Cause      Cause
	Confidence Confidence
	Summary    string  // one sentence
	Also       []Cause // what the logs cannot rule out; at most two
	Culprit    string
	Missing    string // the log that would say more
	Evidence   []Evidence
}

// Evidence is the slowest of some facts that point the same way.
type Evidence struct {
	*timeline.Fact
	Among int
}

// Diagnose explains t.
func Diagnose(t *timeline.Timeline) *Diagnosis {
	c := newCluster(t)
	d := &Diagnosis{Episodes: episodes(t)}
	d.Episodes = slices.DeleteFunc(d.Episodes, func(e *Episode) bool { return scene{c, e}.isPlanned() })
	explained := map[*Episode]bool{}
	for _, e := range Worst(d.Episodes, maxExplained) {
		explained[e] = true
	}
	for _, e := range d.Episodes {
		if e.Finding = explain(scene{c, e}); !explained[e] {
			e.Evidence = nil
		}
	}
	spread(d.Episodes)
	if d.Finding = verdict(c, d.Episodes); d.Cause == None {
		d.Caveats = c.caveats()
	}
	return d
}

// maxExplained is how many episodes keep their evidence.
const maxExplained = 1000

// Worst returns the n episodes that did the most harm, in time order.
func Worst(all []*Episode, n int) []*Episode {
	all = slices.Clone(all)
	slices.SortStableFunc(all, func(a, b *Episode) int { return cmp.Compare(b.Harm, a.Harm) })
	all = all[:min(n, len(all))]
	slices.SortFunc(all, func(a, b *Episode) int { return a.Start.Compare(b.Start) })
	return all
}

// spread lets an episode that shows little take the cause of a clear one beside
// it. A fault that goes on leaves its mark only now and then.
func spread(episodes []*Episode) {
	const reach = 10 * time.Second
	for _, direction := range []iter.Seq2[int, *Episode]{slices.All(episodes), slices.Backward(episodes)} {
		var from *Episode
		for _, e := range direction {
			switch {
			case e.Confidence >= Likely && e.Cause != Webhook && e.Cause != Quota: // those slow nothing else
				from = e
			case e.Confidence == Possible && from != nil && max(e.Start.Sub(from.End), from.Start.Sub(e.End)) < reach:
				e.Cause, e.Summary, e.Also, e.Culprit, e.Missing = from.Cause, from.Summary, from.Also, from.Culprit, ""
			}
		}
	}
}

// verdict returns the clearest finding of the cause that did the most harm.
func verdict(c *cluster, episodes []*Episode) Finding {
	troubled := slices.DeleteFunc(slices.Clone(episodes), func(e *Episode) bool { return scene{c, e}.isStartUp() })
	if isTrifle(troubled) {
		return c.quiet(len(episodes) > 0)
	}
	harm := map[Cause]float64{}
	cause := troubled[0].Cause
	for _, e := range troubled {
		if harm[e.Cause] += e.Harm.Seconds(); harm[e.Cause] > harm[cause] {
			cause = e.Cause
		}
	}
	troubled = slices.DeleteFunc(troubled, func(e *Episode) bool { return e.Cause != cause })
	clearest := slices.MaxFunc(troubled, func(a, b *Episode) int {
		return cmp.Or(cmp.Compare(a.Confidence, b.Confidence), cmp.Compare(a.Harm, b.Harm))
	})
	if len(clearest.Evidence) == 0 { // it was not among the worst
		return explain(scene{c, clearest})
	}
	return clearest.Finding
}

// isTrifle reports whether the episodes are no more than any cluster has: one
// hiccup of under half a second, or a few requests of under a second.
func isTrifle(episodes []*Episode) bool {
	var symptoms int
	var longest time.Duration
	for _, e := range episodes {
		if e.isNeverRoutine() {
			return false
		}
		symptoms += e.Symptoms.Count()
		longest = max(longest, e.End.Sub(e.Start), e.Max)
	}
	return len(episodes) <= 1 && longest < 500*time.Millisecond && symptoms < 50 || symptoms < 4 && longest < time.Second
}
