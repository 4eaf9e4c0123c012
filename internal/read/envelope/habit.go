package envelope

import "slices"

// maxHabits is how many habits are kept. With one more, all are forgotten.
const maxHabits = 4096

// A shape is a hash of a prefix, but for its times, its numbers and the width of its
// gaps, and of what stands outside it on the line. It is stored with a Memory, so it
// is FNV-1a and has no random seed.
type shape int64

func (s shape) withByte(c byte) shape { return (s ^ shape(c)) * 0x100000001b3 }

// with adds a piece.
func (s shape) with(kind piece, text []byte) shape {
	s = s.withByte(byte(kind))
	switch {
	case kind == pieceSign && text[0] == '-': // for grep, a colon on a context line
		s = s.withByte(':')
	case kind == pieceSign, kind == pieceName:
		for _, c := range text {
			s = s.withByte(c)
		}
	}
	return s
}

// outerShape returns the shape that a prefix of Text adds to: who the envelopes have
// named, and the prefixes that came off. So one sender's habits are not another's, and
// a habit applies once to a line.
func (l *Line) outerShape() shape {
	s := l.shape ^ (0xcbf29ce484222325 - 1<<64)
	if l.From == nil {
		return s
	}
	for _, name := range l.From.strings() {
		for i := range len(*name) {
			s = s.withByte((*name)[i])
		}
		s = s.withByte(0)
	}
	return s
}

// A habit is a prefix that has stood before a record, so that later lines lose it
// even without one.
type habit struct {
	shape  shape
	gap    int // the fewest blanks that have followed it; any more are an indent
	pieces int
}

// A habitList is a habit and all that were learned before it. It never changes, so
// a Memory holds any number of habits in one pointer. The empty list is nil.
type habitList struct {
	habit
	older *habitList
	count int
}

func (h *habitList) with(newest habit) habitList {
	if h == nil {
		return habitList{newest, nil, 1}
	}
	return habitList{newest, h, h.count + 1}
}

func (h *habitList) oldestFirst() (all []habit) {
	for ; h != nil; h = h.older {
		all = append(all, h.habit)
	}
	slices.Reverse(all)
	return all
}

// A habitIndex is a cache for the habitList in a Line's Memory.
type habitIndex struct {
	of         *habitList
	mostPieces int                      // of any habit
	gaps       map[shape]int            // exactly the habits in of
	lists      map[habitList]*habitList // so that learning the same again allocates nothing
}

func (x *habitIndex) rebuild(list *habitList) {
	if list == x.of {
		return
	}
	x.of = list
	x.mostPieces = 0
	clear(x.gaps)
	for ; list != nil; list = list.older {
		x.add(list.habit)
	}
}

// add reports whether h was news.
func (x *habitIndex) add(h habit) bool {
	if gap, known := x.gaps[h.shape]; known && gap <= h.gap {
		return false
	}
	if x.gaps == nil {
		x.gaps = map[shape]int{}
	}
	x.gaps[h.shape] = h.gap
	x.mostPieces = max(x.mostPieces, h.pieces)
	return true
}

// learn adds h to the Memory.
func (l *Line) learn(h habit) {
	x := &l.habitIndex
	if x.of != nil && x.of.count == maxHabits {
		x.rebuild(nil)
	}
	if x.add(h) {
		x.of = x.shared(x.of.with(h))
		l.memory.habits = x.of
	}
}

// shared returns the address of a habitList that equals list.
func (x *habitIndex) shared(list habitList) *habitList {
	if known := x.lists[list]; known != nil {
		return known
	}
	if x.lists == nil || len(x.lists) == maxHabits {
		x.lists = map[habitList]*habitList{}
	}
	made := new(habitList)
	*made = list
	x.lists[list] = made
	return made
}
