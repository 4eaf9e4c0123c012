package report

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
)

// An errorKind is the failures, or the errors that no record knows, that read alike.
type errorKind struct {
	Pattern string    `json:"pattern"`
	Count   int       `json:"count"`
	Start   time.Time `json:"start,omitzero"`
	End     time.Time `json:"end,omitzero"`
	Source  string    `json:"source,omitempty"`
	Line    int64     `json:"line"` // of the first

	facts fact.Facts
}

// maxErrorKinds is how many are reported.
const maxErrorKinds = 10

func isError(f *fact.Fact) bool {
	switch f.Kind {
	case fact.StrangeError, fact.OtherError, fact.DialFailed:
		return true
	}
	class := f.Kind.Traits().Class
	return class == fact.Failure || class == fact.Fault
}

// errorKinds returns the commonest kinds of errors.
func (r *Report) errorKinds() (kinds []errorKind) {
	byPattern := fact.GroupBy(r.timeline.Facts.Where(isError), func(f *fact.Fact) string {
		if f.Kind == fact.LeaseTimeout {
			return say(f, "a request for a lease")
		}
		return say(f, "a request")
	})
	for pattern, facts := range byPattern {
		period := facts.Period()
		kinds = append(kinds, errorKind{pattern, facts.Count(), r.local(period.Start), r.local(period.End), facts[0].Process.Source, facts[0].Line, facts})
	}
	slices.SortFunc(kinds, func(a, b errorKind) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Pattern, b.Pattern)) })
	return kinds[:min(len(kinds), maxErrorKinds)]
}
