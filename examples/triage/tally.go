package main

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/internal/cli"
	"github.com/kubelog/kubelog/logfile"
)

// count tallies the events of logs from a level on. Each part gets a tally of its
// own, so the cores share nothing until a part is done.
//
// All text in a report comes from the events that are redacted here, before anything is
// cut out of them.
func count(ctx context.Context, logs *logfile.Set, level kubelog.Level) (*tally, error) {
	var mu sync.Mutex
	total := newTally()
	err := logs.Each(ctx, func(part *logfile.Part) error {
		t := newTally()
		var redactor kubelog.Redactor
		var pattern []byte
		for e := range part.Events() {
			t.see(e)
			if e.Level >= level {
				e = redactor.Redact(e)
				pattern = e.AppendPattern(pattern[:0])
				t.kind(pattern).add(e, part.Log)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		total.merge(t)
		return nil
	})
	return total, err
}

// maxKinds bounds the memory of a tally. Real bundles have a few hundred.
const maxKinds = 10_000

// A tally is what some events came to.
type tally struct {
	Events     int64 `json:"events"`
	Damaged    int64 `json:"damaged,omitzero"`
	Unlevelled int64 `json:"without_level,omitzero"`
	// Forgotten counts the events of the kinds that had to make room.
	Forgotten int64           `json:"forgotten,omitzero"`
	Assumed   kubelog.Assumed `json:"assumed,omitzero"`
	period
	cli.Skipped

	kinds map[string]*kind // by pattern
}

func newTally() *tally { return &tally{kinds: map[string]*kind{}} }

// see notes an event of any level.
func (t *tally) see(e *kubelog.Event) {
	t.Events++
	if e.Err != nil {
		t.Damaged++
	}
	if e.Level == kubelog.LevelUnknown {
		t.Unlevelled++
	}
	t.Assumed |= e.Assumed
	t.include(e.Time)
}

// kind returns the kind that has this pattern. Only a new one allocates.
func (t *tally) kind(pattern []byte) *kind {
	k := t.kinds[string(pattern)]
	if k == nil {
		if len(t.kinds) == maxKinds {
			t.forgetRareKinds()
		}
		k = &kind{Pattern: string(pattern)}
		t.kinds[k.Pattern] = k
	}
	return k
}

// forgetRareKinds makes room, so that a frequent kind is found however late it starts.
func (t *tally) forgetRareKinds() {
	for _, k := range t.ranked()[maxKinds/2:] {
		t.Forgotten += k.Count
		delete(t.kinds, k.Pattern)
	}
}

func (t *tally) merge(u *tally) {
	t.Events += u.Events
	t.Damaged += u.Damaged
	t.Unlevelled += u.Unlevelled
	t.Forgotten += u.Forgotten
	t.Assumed |= u.Assumed
	t.include(u.First)
	t.include(u.Last)
	for pattern, k := range u.kinds {
		t.kind([]byte(pattern)).merge(k)
	}
}

// ranked returns the kinds, most frequent first.
func (t *tally) ranked() []*kind {
	return slices.SortedFunc(maps.Values(t.kinds), func(a, b *kind) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(b.Level, a.Level), cmp.Compare(a.Pattern, b.Pattern))
	})
}
