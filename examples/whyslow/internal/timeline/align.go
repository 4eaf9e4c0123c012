package timeline

import (
	"maps"
	"slices"
	"time"
)

// A Move is a correction to the times of a log whose zone had to be guessed.
type Move struct {
	Source string
	By     time.Duration
}

// align puts right a zone that was borrowed or assumed, as when etcd logs in UTC
// from a container and the apiserver in local time. A request that waited for etcd
// ends within milliseconds in both logs, which shows the true difference.
func (t *Timeline) align() {
	etcd := t.Facts.Where(func(f *Fact) bool { return f.Kind == EtcdRequest })
	waited := t.Facts.Where(func(f *Fact) bool { return f.Kind == APIRequest && f.Wait == WaitEtcd })
	guessed := map[string]Facts{}
	for _, f := range waited.Where(func(f *Fact) bool { return f.guessedZone }) {
		guessed[f.Process.Source] = append(guessed[f.Process.Source], f)
	}
	etcdEnds := etcd.ends()
	for _, source := range slices.Sorted(maps.Keys(guessed)) {
		t.move(bestShift(guessed[source].ends(), etcdEnds), func(p *Process) bool { return p.Source == source })
	}
	// Or it is etcd that has no zone, and the apiserver that has one.
	etcd = etcd.Where(func(f *Fact) bool { return f.guessedZone })
	t.move(bestShift(etcd.ends(), waited.ends()), func(p *Process) bool { return p.IsEtcd && p.guessedZone })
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
			best, most = shift, n
		}
	}
	return best
}

func (t *Timeline) move(by time.Duration, moves func(*Process) bool) {
	if by == 0 {
		return
	}
	for _, f := range t.Facts {
		if f.guessedZone && moves(f.Process) {
			f.Start, f.End = f.Start.Add(by), f.End.Add(by)
		}
	}
	for _, p := range t.Processes {
		if !moves(p) {
			continue
		}
		if p.guessedZone {
			p.First, p.Last = p.First.Add(by), p.Last.Add(by)
		}
		if m := (Move{p.Source, by}); !slices.Contains(t.Moved, m) {
			t.Moved = append(t.Moved, m)
		}
	}
}
