package timeline

import (
	"sync"
	"time"

	"github.com/kubelog/kubelog/etcdlog"
)

// maxFacts is how many are kept apart, at about 250 bytes each.
const maxFacts = 120_000

// A store holds the facts of all logs. When it is full, it counts facts that are
// alike and start in the same stretch of time as one, and makes the stretch
// four times as long whenever it fills again. What comes out does not depend on the order in
// which the facts came in.
type store struct {
	limit       int
	keepDetails bool

	mu      sync.Mutex
	facts   Facts
	grain   time.Duration
	alike   map[likeness]*Fact
	details detailHeap
}

// A likeness is what the rules need to tell facts apart. It has no padding, which
// makes it quick to hash.
type likeness struct {
	stretch int64
	process *Process
	peer    etcdlog.MemberID
	kind    Kind
	wait    Wait
	marks   [6]bool
}

const (
	// firstGrain leaves episodes exactly as they were.
	firstGrain = time.Second
	lastGrain  = firstGrain << 26
)

// add stores a copy of f.
func (s *store) add(f *Fact) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.Detail != nil {
		s.details.add(f.Detail)
	}
	if s.grain != 0 {
		if like := s.alike[s.likeness(f)]; like != nil {
			like.absorb(f)
			return
		}
	}
	kept := new(Fact)
	*kept = *f
	if s.facts = append(s.facts, kept); s.grain != 0 {
		s.alike[s.likeness(f)] = kept
	}
	for len(s.facts) > s.limit && s.grain < lastGrain {
		s.coarsen()
	}
}

func (s *store) likeness(f *Fact) likeness {
	return likeness{f.Start.Unix() / int64(s.grain/time.Second), f.Process, f.Peer, f.Kind, f.Wait, [6]bool{f.Bulk, f.Retried, f.guessedZone}}
}

func (s *store) coarsen() {
	if s.grain == 0 {
		s.alike = make(map[likeness]*Fact, s.limit)
	}
	clear(s.alike)
	s.grain = max(4*s.grain, firstGrain)
	kept := s.facts[:0]
	for _, f := range s.facts {
		key := s.likeness(f)
		if like := s.alike[key]; like != nil {
			like.absorb(f)
		} else {
			s.alike[key], kept = f, append(kept, f)
		}
	}
	clear(s.facts[len(kept):])
	s.facts = kept
}

// absorb makes f stand for g too.
func (f *Fact) absorb(g *Fact) {
	count, total, start, end := f.Count+g.Count, add(f.Total, g.Total), f.Start, f.End
	if g.Start.Before(start) {
		start = g.Start
	}
	if g.End.After(end) {
		end = g.End
	}
	object := f.Object
	if object != g.Object { // or one key would seem to have had them all
		object = ""
	}
	if g.Took > f.Took || g.Took == f.Took && g.Line < f.Line {
		*f = *g
	}
	f.Count, f.Total, f.Start, f.End, f.Object = count, total, start, end, object
}
