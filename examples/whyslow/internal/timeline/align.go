package timeline

import (
	"maps"
	"slices"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
)

// A Move is a correction to the times of a log whose zone had to be guessed.
type Move struct {
	Source string
	By     time.Duration
}

// align puts right a zone that was borrowed or assumed, as when etcd logs in UTC
// from a container and the apiserver in local time. A request ends within milliseconds
// in both logs and in the audit log, which shows the true difference.
func (t *Timeline) align() {
	if !slices.ContainsFunc(t.Processes, func(p *fact.Process) bool { return p.GuessedZone && p.Is(fact.APIServer|fact.Etcd) }) {
		return
	}
	isGuessed := func(f *fact.Fact) bool { return f.GuessedZone }
	etcd := t.Facts.Of(fact.EtcdRequest)
	served := t.Facts.Of(fact.TracedRequest, fact.LeaseTimeout, fact.Abandoned, fact.StorageFailed)
	guessed := map[string]fact.Facts{}
	for _, f := range served.Where(isGuessed) {
		guessed[f.Process.Source] = append(guessed[f.Process.Source], f)
	}
	if len(guessed) > 0 {
		known := append(t.Facts.Of(fact.AuditedRequest, fact.RequestFailed).Where(func(f *fact.Fact) bool { return !f.GuessedZone }), etcd...).Ends()
		for _, source := range slices.Sorted(maps.Keys(guessed)) {
			// The controllers beside an apiserver have its zone, and no requests to show that.
			t.move(bestShift(guessed[source].Ends(), known), func(p *fact.Process) bool {
				return p.Source == source || len(guessed) == 1 && p.Is(fact.Controllers)
			})
		}
	}
	// Or it is etcd that has no zone, and the apiserver that has one.
	t.move(bestShift(etcd.Where(isGuessed).Ends(), served.Ends()), func(p *fact.Process) bool { return p.Is(fact.Etcd) })
}

// bestShift returns the quarter hours to add to ends for them to meet others. It is
// 0 unless that is beyond doubt.
func bestShift(ends, others []time.Time) (best time.Duration) {
	const quarter, farthest, tried = 15 * time.Minute, 26 * time.Hour, 200
	matches := func(shift time.Duration) (n int) {
		const slack = 25 * time.Millisecond
		for i := 0; i < len(ends); i += 1 + len(ends)/tried {
			at := ends[i].Add(shift)
			if j, _ := slices.BinarySearchFunc(others, at.Add(-slack), time.Time.Compare); j < len(others) && others[j].Sub(at) < slack {
				n++
			}
		}
		return n
	}
	most := max(2, 2*matches(0), min(len(ends), len(others), tried)/4)
	for shift := -farthest; shift <= farthest; shift += quarter {
		if n := matches(shift); n > most {
			best = shift
			most = n
		}
	}
	return best
}

func (t *Timeline) move(by time.Duration, moves func(*fact.Process) bool) {
	if by == 0 {
		return
	}
	shift := func(times ...*time.Time) {
		for _, at := range times {
			if !at.IsZero() {
				*at = at.Add(by)
			}
		}
	}
	for _, f := range t.Facts {
		if f.GuessedZone && moves(f.Process) {
			shift(&f.Start, &f.End)
		}
	}
	for _, p := range t.Processes {
		if !p.GuessedZone || !moves(p) {
			continue
		}
		shift(&p.Start, &p.End, &p.Started, &p.Serving.Start, &p.Serving.End)
		if m := (Move{p.Source, by}); !slices.Contains(t.Moved, m) {
			t.Moved = append(t.Moved, m)
		}
	}
}
