// Package report shows a diagnosis: on a screen, as JSON, or as a page.
package report

import (
	"cmp"
	"fmt"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/diagnosis"
	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// A Report is all that whyslow has to say, but for its episodes, which can be too
// many to hold twice. docs/whyslow.md describes the keys.
type Report struct {
	Cause      diagnosis.Cause   `json:"cause"`
	Summary    string            `json:"summary"`
	Confidence string            `json:"confidence"`
	Also       []diagnosis.Cause `json:"also_possible,omitempty"`
	Culprit    string            `json:"culprit,omitempty"`
	Missing    string            `json:"missing,omitempty"`
	Evidence   []evidence        `json:"evidence,omitempty"`
	Next       []string          `json:"next,omitempty"`
	Notes      []string          `json:"notes,omitempty"`

	Logs         int   `json:"logs"`
	Skipped      int   `json:"skipped"`
	Events       int64 `json:"events"`
	Damaged      int64 `json:"damaged"`
	SlowRequests int   `json:"slow_requests"`

	Layers  []layer  `json:"layers,omitempty"`
	Repeats []repeat `json:"repeats,omitempty"`

	timeline *timeline.Timeline
	episodes []*diagnosis.Episode
	zone     *time.Location // in which people are shown times
}

type evidence struct {
	Source string `json:"source,omitempty"`
	Line   int64  `json:"line"`
	Why    string `json:"why"`
}

type episode struct {
	Start           time.Time       `json:"start,omitzero"`
	End             time.Time       `json:"end,omitzero"`
	Cause           diagnosis.Cause `json:"cause"`
	Culprit         string          `json:"culprit,omitempty"`
	SlowRequests    int             `json:"slow_requests"`
	SlowAPIRequests int             `json:"slow_api_requests"`
	Failures        int             `json:"failures"`
	Max             time.Duration   `json:"max_ns"`
	Evidence        []evidence      `json:"evidence,omitempty"`
}

type layer struct {
	Name      string        `json:"name"`
	Count     int           `json:"slow_requests"`
	P50       time.Duration `json:"p50_ns"`
	P90       time.Duration `json:"p90_ns"`
	P99       time.Duration `json:"p99_ns"`
	Max       time.Duration `json:"max_ns"`
	Steps     []share       `json:"steps,omitempty"`
	Resources []share       `json:"resources,omitempty"`
	Clients   []share       `json:"clients,omitempty"`
}

type share struct {
	Name  string        `json:"name"`
	Count int           `json:"count"`
	Time  time.Duration `json:"time_ns"`
	Share float64       `json:"share"` // of the time
}

type repeat struct {
	Message   string  `json:"msg"`
	Count     int     `json:"count"`
	PerSecond float64 `json:"per_second"`
	Source    string  `json:"source,omitempty"`
	Line      int64   `json:"line"`
}

// New returns the report of d, which is of t. skipped is how many files were no logs.
func New(t *timeline.Timeline, d *diagnosis.Diagnosis, skipped int) *Report {
	r := &Report{
		Cause: d.Cause, Summary: d.Summary, Confidence: d.Confidence.String(), Also: d.Also,
		Culprit: d.Culprit, Missing: d.Missing, Next: d.Checks(), Notes: d.Caveats,
		Logs: t.Logs, Skipped: skipped, Events: t.Events, Damaged: t.Damaged, SlowRequests: t.Etcd.Count,
		timeline: t, episodes: d.Episodes, zone: time.UTC,
	}
	if len(t.Facts) > 0 {
		r.zone = cmp.Or(t.Of(timeline.EtcdRequest).Slowest(), t.Facts.Slowest()).End.Location()
	}
	r.Evidence = r.evidence(d.Evidence)
	r.addLayer("etcd", &t.Etcd)
	r.addLayer("apiserver", &t.API)
	r.addLayer("kine", &t.SQL)
	for _, l := range t.Loops {
		r.Repeats = append(r.Repeats, repeat{l.Message, l.Count, l.PerSecond(), l.Source, l.Line})
	}
	for _, m := range t.Moved {
		r.Notes = append(r.Notes, fmt.Sprintf("%s has no zone. Its times were moved by %s, where its requests meet those of the other logs.", t.Short(m.Source), m.By))
	}
	if t.Grain > time.Second {
		r.Notes = append(r.Notes, fmt.Sprintf("There is so much trouble that episodes less than %s apart may be shown as one.", t.Grain))
	}
	return r
}

func (r *Report) addLayer(name string, l *timeline.Layer) {
	const shown = 5
	if l.Count == 0 {
		return
	}
	q := l.Quantiles(0.5, 0.9, 0.99)
	r.Layers = append(r.Layers, layer{
		Name: name, Count: l.Count, P50: q[0], P90: q[1], P99: q[2], Max: l.Max,
		Steps:     shares(l.Steps.ByTime(shown), l.Steps.Time()),
		Resources: shares(l.Resources.ByCount(shown), l.Resources.Time()),
		Clients:   shares(l.Clients.ByCount(shown), l.Clients.Time()),
	})
}

func shares(top []timeline.Share, whole time.Duration) (list []share) {
	for _, s := range top {
		list = append(list, share{s.Name, s.Count, s.Time, float64(s.Time) / float64(max(whole, 1))})
	}
	return list
}

func (r *Report) evidence(all []diagnosis.Evidence) (list []evidence) {
	for _, e := range all {
		why := r.describe(e.Fact)
		if e.Among > 1 {
			why += fmt.Sprintf(" (1 of %s)", thousands(e.Among))
		}
		list = append(list, evidence{e.Process.Source, e.Line, why})
	}
	return list
}

func (r *Report) episode(e *diagnosis.Episode) episode {
	return episode{
		Start: r.local(e.Start), End: r.local(e.End), Cause: e.Cause, Culprit: e.Culprit,
		SlowRequests: e.EtcdRequests, SlowAPIRequests: e.APIRequests, Failures: e.Failures,
		Max: e.Max, Evidence: r.evidence(e.Evidence),
	}
}

// local returns t in the report's zone, or zero if RFC 3339 cannot write it.
func (r *Report) local(t time.Time) time.Time {
	if t = t.In(r.zone); t.Year() <= 1 || t.Year() > 9999 {
		return time.Time{}
	}
	return t
}
