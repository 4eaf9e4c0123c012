package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/page"
	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// errorSeries counts each kind of error over time. A bin is as wide as the widest fact
// that stands for several, or their rate would seem higher than it was.
func (m pageMaker) errorSeries() (all []page.Series) {
	for _, kind := range m.Errors {
		s := page.Series{Name: kind.Pattern, Step: time.Second, Example: m.point(kind.facts[0])}
		for _, f := range kind.facts {
			if f.Count > 1 {
				s.Step = max(s.Step, (f.End.Sub(f.Start) - f.Took).Round(time.Second))
			}
		}
		for _, f := range kind.facts {
			s.Bins = append(s.Bins, page.Bin{Start: f.End.Truncate(s.Step), Count: f.Count})
		}
		all = append(all, s)
	}
	return all
}

// rateSeries counts the requests of the busiest clients over time.
func rateSeries(load *timeline.Load) (all []page.Series) {
	const most = 20
	bins := map[string][]page.Bin{}
	totals := map[string]int{}
	for b, count := range load.Rates {
		client := withoutVersion(b.Client)
		bins[client] = append(bins[client], page.Bin{Start: time.Unix(b.Start, 0), Count: count})
		totals[client] += count
	}
	clients := slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Or(totals[b]-totals[a], cmp.Compare(a, b)) })
	for _, client := range clients[:min(len(clients), most)] {
		all = append(all, page.Series{Name: client, Step: load.Step, Bins: bins[client]})
	}
	return all
}
