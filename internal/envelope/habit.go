package envelope

import "slices"

// maxHabits is how many habits are kept. With one more, all are forgotten.
const maxHabits = 4096

// A habit is a prefix that has stood before a record, so that later lines lose it
// even without one.
type habit struct {
	outer  Names // who the envelopes around the prefix named
	guess  int   // index in guesses
	prefix string
}

// A habitList is a habit and all that were learned before it. It never changes, so
// a Memory holds any number of habits in one pointer. The empty list is nil.
type habitList struct {
	habit
	older *habitList
}

func (h *habitList) with(newest habit) *habitList { return &habitList{newest, h} }

func (h *habitList) oldestFirst() (all []habit) {
	for ; h != nil; h = h.older {
		all = append(all, h.habit)
	}
	slices.Reverse(all)
	return all
}

// A habitIndex is a cache for the habitList in a Line's Memory.
type habitIndex struct {
	of    *habitList
	known map[habit]bool           // exactly the habits in of
	lists map[habitList]*habitList // so that learning the same again allocates nothing
}

func (x *habitIndex) rebuild(list *habitList) {
	if list == x.of {
		return
	}
	x.of = list
	clear(x.known)
	for ; list != nil; list = list.older {
		x.add(list.habit)
	}
}

func (x *habitIndex) add(h habit) {
	if x.known == nil {
		x.known = map[habit]bool{}
	}
	x.known[h] = true
}

// hasHabit reports whether the sender so far has put prefix before a record.
func (l *Line) hasHabit(guess int, prefix []byte) bool {
	return l.habitIndex.known[habit{l.names(), guess, string(prefix)}]
}

// learnHabit adds h, which must be new, to the Memory.
func (l *Line) learnHabit(h habit) {
	x := &l.habitIndex
	if len(x.known) == maxHabits {
		x.rebuild(nil)
	}
	if x.lists == nil || len(x.lists) == maxHabits {
		x.lists = map[habitList]*habitList{}
	}
	key := habitList{h, x.of}
	if x.lists[key] == nil {
		x.lists[key] = x.of.with(h)
	}
	x.of = x.lists[key]
	x.add(h)
	l.memory.habits = x.of
}
