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
// All text in a report comes from the events that [counter.classify] redacts, before anything is
// cut out of them. The other events only add to a count.
func count(ctx context.Context, logs *logfile.Set, level kubelog.Level) (*tally, error) {
	var mu sync.Mutex
	total := newTally()
	err := logs.Each(ctx, func(part *logfile.Part) error {
		c := counter{tally: newTally(), log: part.Log, programOfFile: programOfFile(part.Log)}
		for e := range part.Events() {
			c.add(e, level)
		}
		mu.Lock()
		defer mu.Unlock()
		total.merge(c.tally)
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

	kinds map[string][]*kind // by pattern
	size  int                // of all those lists
}

func newTally() *tally { return &tally{kinds: map[string][]*kind{}} }

// see notes an event of any level.
func (t *tally) see(e *kubelog.Event, level kubelog.Level) {
	t.Events++
	if e.Err != nil {
		t.Damaged++
	}
	if level == kubelog.LevelUnknown {
		t.Unlevelled++
	}
	t.Assumed |= e.Assumed
	t.include(e.Time)
}

// maxVariants is how many kinds a pattern can have. Any more are one, without a program or a reason.
const maxVariants = 64

// knownKind returns the kind that has this pattern and variant, or nil.
func (t *tally) knownKind(pattern []byte, v variant) *kind {
	for _, k := range t.kinds[string(pattern)] {
		if k.variant == v {
			return k
		}
	}
	return nil
}

// kind is knownKind, but starts a kind that is new.
func (t *tally) kind(pattern []byte, v variant) *kind {
	if k := t.knownKind(pattern, v); k != nil {
		return k
	}
	if len(t.kinds[string(pattern)]) >= maxVariants && v != (variant{}) {
		return t.kind(pattern, variant{})
	}
	if t.size == maxKinds {
		t.forgetRareKinds()
	}
	k := &kind{Pattern: string(pattern), variant: v}
	t.kinds[k.Pattern] = append(t.kinds[k.Pattern], k)
	t.size++
	return k
}

// forgetRareKinds makes room, so that a frequent kind is found however late it starts.
func (t *tally) forgetRareKinds() {
	ranked := t.ranked()
	clear(t.kinds)
	t.size = maxKinds / 2
	for _, k := range ranked[:t.size] {
		t.kinds[k.Pattern] = append(t.kinds[k.Pattern], k)
	}
	for _, k := range ranked[t.size:] {
		t.Forgotten += k.Count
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
	for _, k := range u.all() {
		t.kind([]byte(k.Pattern), k.variant).merge(k)
	}
}

func (t *tally) all() []*kind { return slices.Concat(slices.Collect(maps.Values(t.kinds))...) }

// ranked returns the kinds, most frequent first.
func (t *tally) ranked() []*kind {
	return slices.SortedFunc(slices.Values(t.all()), func(a, b *kind) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(b.Level, a.Level), cmp.Compare(a.Pattern, b.Pattern),
			cmp.Compare(a.Program, b.Program), cmp.Compare(a.Reason, b.Reason))
	})
}
