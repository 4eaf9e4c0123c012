package diagnosis

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// episodeGap is the quiet that ends an episode.
const episodeGap = time.Second

// An Episode is a stretch of trouble.
type Episode struct {
	Finding
	Start, End time.Time
	Symptoms   timeline.Facts
	// EtcdRequests and APIRequests count the slow ones, and Failures the calls that
	// were refused or got no answer.
	EtcdRequests, APIRequests, Failures int
	Max                                 time.Duration
	Harm                                time.Duration
}

func episodes(t *timeline.Timeline) (all []*Episode) {
	var e *Episode
	for _, f := range t.Facts {
		if !f.Kind.IsSymptom() {
			continue
		}
		if e == nil || f.Start.Sub(e.End) >= episodeGap {
			e = &Episode{Start: f.Start, End: f.End}
			all = append(all, e)
		}
		e.add(f)
	}
	return all
}

func (e *Episode) add(f *timeline.Fact) {
	e.Symptoms = append(e.Symptoms, f)
	if f.End.After(e.End) {
		e.End = f.End
	}
	e.Max = max(e.Max, f.Took)
	e.Harm += harm(timeline.Facts{f})
	switch f.Kind {
	case timeline.EtcdRequest:
		e.EtcdRequests += f.Count
	case timeline.APIRequest:
		e.APIRequests += f.Count
	case timeline.EtcdFailure, timeline.APITimeout, timeline.WebhookFailed:
		e.Failures += f.Count
	case timeline.NoSpace:
		if f.Error != "" { // by its client; every member logs the same write again
			e.Failures += f.Count
		}
	}
}

// isNeverRoutine reports whether e is trouble, however short.
func (e *Episode) isNeverRoutine() bool {
	lockLost := slices.ContainsFunc(e.Symptoms, func(f *timeline.Fact) bool { return f.Kind == timeline.LockLost })
	return lockLost || e.Cause == Quota || e.Cause == LeaderLoss || e.Cause == Network || e.Cause == ExpensiveReads && e.Symptoms.Count() > 2
}

// harm returns the time that was lost, with a second for each symptom that has none.
func harm(symptoms timeline.Facts) (d time.Duration) {
	for _, f := range symptoms {
		d += cmp.Or(f.Total, time.Duration(f.Count)*time.Second)
	}
	return d
}
