package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
)

// A fault is the episodes that have one cause.
type fault struct {
	cause    Cause
	episodes []*Episode
	harm     time.Duration
}

// findings returns the verdict, and then a finding for each further fault.
func (c *cluster) findings(episodes []*Episode) (findings []Finding) {
	if len(c.Clusters) > 1 {
		findings = append(findings, Finding{
			Cause: Unknown, When: c.covered(),
			Summary: fmt.Sprintf("These logs are of %d different clusters, which have no one verdict: give each a run of its own.", len(c.Clusters)),
		})
	}
	for i, f := range faults(Serious(episodes)) {
		if i == 0 || isSerious(f.episodes) {
			findings = append(findings, c.finding(f))
		}
	}
	if len(findings) == 0 {
		findings = append(findings, c.allClear(len(episodes) > 0))
	}
	return findings
}

// faults returns the faults that serious episodes show, the worst first.
func faults(episodes []*Episode) (all []*fault) {
	proven := map[Cause]bool{}
	for _, e := range episodes {
		if e.Confidence >= Likely {
			proven[e.Cause] = true
		}
	}
	for _, e := range episodes {
		cause := e.Cause
		// Between a disk and a CPU, the guess goes to what another episode has proven.
		isMereGuess := e.Confidence == Guessed && cause != Unknown && !proven[cause]
		if isMereGuess && len(e.Also) > 0 && proven[e.Also[0]] {
			cause = e.Also[0]
		}
		i := slices.IndexFunc(all, func(f *fault) bool { return f.cause == cause })
		if i < 0 {
			i = len(all)
			all = append(all, &fault{cause: cause})
		}
		all[i].episodes = append(all[i].episodes, e)
		all[i].harm = fact.Add(all[i].harm, e.Harm)
	}
	slices.SortStableFunc(all, func(a, b *fault) int { return cmp.Compare(b.weight(), a.weight()) })
	return all
}

// weight is the harm, of which unexplained harm counts only in part. It is usually the same
// fault at a time that some log does not cover, so it leads only if it is far greater.
func (f *fault) weight() time.Duration {
	const far = 4
	if f.cause == Unknown {
		return f.harm / far
	}
	return f.harm
}

// finding returns the finding of the fault's clearest episode, with the worst lines of them all.
func (c *cluster) finding(f *fault) Finding {
	found := slices.MaxFunc(f.episodes, byClarity).Finding
	if found.Missing == "" {
		found.Missing = c.missing(rowOf(found.Cause).needs, found.When)
	}
	found.Evidence = slices.Clone(found.Evidence)
	for _, e := range f.episodes {
		found.When.Include(e.Period)
		for _, other := range e.Evidence {
			i := slices.IndexFunc(found.Evidence, func(own Evidence) bool { return own.Kind == other.Kind && own.Wait == other.Wait })
			if i >= 0 && other.Took > found.Evidence[i].Took && (other.Kind == fact.SlowSync || e.Culprit == found.Culprit) {
				found.Evidence[i] = other
			}
		}
	}
	return found
}

// allClear returns the finding for logs that show no trouble. It takes logs that
// could have shown some.
func (c *cluster) allClear(hasMinorEpisodes bool) Finding {
	if !c.has(fact.Servers) {
		return Finding{
			Cause: Unknown, Missing: "the logs of etcd and kube-apiserver",
			Summary: "These logs show nothing slow, but they are not the ones that would.",
		}
	}
	if c.Load.Untimed > c.Load.Count && !c.has(fact.Servers&^fact.Audit) {
		return Finding{
			Cause: Unknown, Missing: "the log of kube-apiserver", When: c.covered(),
			Summary: "The audit log shows no lasting failure, but it has no durations, and so cannot show whether anything was slow.",
		}
	}
	if p := c.mostlyErrors(); p != nil {
		own := slices.Concat(c.Of(fact.StrangeError), c.Of(fact.OtherError)).Where(func(f *fact.Fact) bool { return f.Process == p })
		return Finding{
			Cause: Unknown, When: p.Period, Evidence: citePatterns(own), Missing: "more of that log, from before the errors began",
			Summary: fmt.Sprintf("The log of %s has little but errors, and whyslow does not know what they come from.", p.Name),
		}
	}
	f := Finding{Cause: None, Confidence: Likely, Summary: "Nothing was slow, and no request failed.", When: c.covered()}
	if hasMinorEpisodes {
		f.Summary = "Nothing was wrong beyond a hiccup, or the work of stopping and starting."
	}
	f.Missing = c.missing(fact.Etcd|fact.APIServer, f.When)
	if f.Missing != "" {
		f.Confidence = Possible
	}
	return f
}
