package report

import (
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

type layer struct {
	Name  string `json:"name"`
	Count int    `json:"slow_requests"`
	latency
	Steps     []share `json:"steps,omitempty"`
	Resources []share `json:"resources,omitempty"`
	Clients   []share `json:"clients,omitempty"`
}

// A load is of all requests in the audit log.
type load struct {
	Count   int `json:"requests"`
	Untimed int `json:"untimed,omitzero"` // of those, how many have no duration, and so no part in the latency
	latency
	Users     []share `json:"users,omitempty"`
	Clients   []share `json:"clients,omitempty"`
	Resources []share `json:"resources,omitempty"`
}

type latency struct {
	P50 time.Duration `json:"p50_ns,omitzero"`
	P90 time.Duration `json:"p90_ns,omitzero"`
	P99 time.Duration `json:"p99_ns,omitzero"`
	Max time.Duration `json:"max_ns,omitzero"`
}

type share struct {
	Name  string        `json:"name"`
	Count int           `json:"count"`
	Time  time.Duration `json:"time_ns"`
	Share float64       `json:"share"` // of the time
}

// topShares is how many of each are reported.
const topShares = 5

func layers(t *timeline.Timeline) (all []layer) {
	add := func(name string, l *timeline.Layer) {
		if l.Count > 0 {
			all = append(all, layer{
				Name: name, Count: l.Count, latency: latencyOf(l),
				Steps: shares(l.Steps.ByTime(topShares), l.Steps), Resources: commonest(l.Resources), Clients: commonest(l.Clients),
			})
		}
	}
	add("etcd", &t.Etcd)
	add("apiserver", &t.API)
	add("audit", &t.Audited)
	add("kine", &t.SQL)
	return all
}

func loadOf(l *timeline.Load) *load {
	if l.Count+l.Untimed == 0 {
		return nil
	}
	return &load{l.Count + l.Untimed, l.Untimed, latencyOf(&l.Layer), commonest(l.Users), commonest(l.Clients), commonest(l.Resources)}
}

func latencyOf(l *timeline.Layer) latency {
	q := l.Quantiles(0.5, 0.9, 0.99)
	return latency{q[0], q[1], q[2], l.Max}
}

func commonest(t timeline.Tally) []share { return shares(t.ByCount(topShares), t) }

func shares(top []timeline.Share, of timeline.Tally) (list []share) {
	whole := max(of.Time(), 1)
	for _, s := range top {
		list = append(list, share{s.Name, s.Count, s.Time, float64(s.Time) / float64(whole)})
	}
	return list
}
