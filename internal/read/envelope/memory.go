package envelope

import "github.com/kubelog/kubelog/internal/read/codec"

// A Memory is all that earlier lines have taught a Line. Two Lines with the same
// Memory read the next line alike, whatever is in their caches.
//
// It is small and comparable, and what it points to never changes, so a copy stays
// valid. The zero Memory is that of the start of a source.
type Memory struct {
	section  *Sender // who a heading said that the lines below it are from
	hanging  hang
	mark     string // the paste mark of the last record,
	markFrom *Sender
	habits   *habitList
	prefixed bool // no bare record has come since the last line that started with a habit
	unpadded bool // see unpad
}

// InSection reports whether a heading has named the sender of the lines that come next.
func (m Memory) InSection() bool { return m.section != nil }

// Memory returns what the lines so far have taught l.
func (l *Line) Memory() Memory { return l.memory }

// SetMemory lets l go on as the Line that m is from would.
func (l *Line) SetMemory(m Memory) {
	l.memory = m
	l.habitIndex.rebuild(m.habits)
	l.lastPeeled = nil
	l.lastFirst = 0
}

// Reset forgets what earlier lines taught, and keeps the caches.
func (l *Line) Reset() { l.SetMemory(Memory{}) }

// Code writes or reads m.
func (m *Memory) Code(to *codec.Codec) {
	codeSender(&m.section, to)
	codec.Int(to, &m.hanging.width)
	to.Require(m.hanging.width >= 0)
	codeSender(&m.hanging.from, to)
	codec.Int(to, &m.hanging.pid)
	to.String(&m.mark)
	codeSender(&m.markFrom, to)
	to.Bool(&m.prefixed)
	to.Bool(&m.unpadded)

	habits := m.habits.oldestFirst()
	codec.Slice(to, &habits, maxHabits, (*habit).code)
	if to.Reads() {
		m.habits = nil
		for _, h := range habits {
			list := m.habits.with(h)
			m.habits = &list
		}
	}
}

func (h *habit) code(to *codec.Codec) {
	codec.Int(to, &h.shape)
	codec.Int(to, &h.gap)
	codec.Int(to, &h.pieces)
	to.Require(0 <= h.gap && h.gap <= maxPrefix)
}

// Code writes or reads n.
func (n *Names) Code(to *codec.Codec) {
	for _, name := range n.strings() {
		to.String(name)
	}
	codec.Int(to, &n.PID)
}

func codeSender(s **Sender, to *codec.Codec) {
	present := *s != nil
	to.Bool(&present)
	if !present {
		return
	}
	if to.Reads() {
		*s = new(Sender)
	}
	(*s).Code(to)
}
