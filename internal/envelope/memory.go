package envelope

import (
	"encoding/binary"
	"errors"
)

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

// AppendBinary appends m in a form that has no version of its own: whoever stores
// it gives it one. The error is always nil.
func (m Memory) AppendBinary(b []byte) ([]byte, error) {
	b = appendSender(b, m.section)
	b = appendNumber(b, m.hanging.width)
	b = appendSender(b, m.hanging.from)
	b = appendString(b, m.mark)
	b = appendSender(b, m.markFrom)
	b = appendBool(b, m.unpadded)
	habits := m.habits.oldestFirst()
	b = appendNumber(b, len(habits))
	for _, h := range habits {
		b = appendNames(b, &h.outer)
		b = appendNumber(b, h.guess)
		b = appendString(b, h.prefix)
	}
	return b, nil
}

// UnmarshalBinary reads what AppendBinary wrote.
func (m *Memory) UnmarshalBinary(b []byte) error {
	in := input{rest: b}
	var read Memory
	read.section = in.sender()
	read.hanging.width = in.number()
	read.hanging.from = in.sender()
	read.mark = in.string()
	read.markFrom = in.sender()
	read.unpadded = in.number() != 0
	for n := min(in.number(), maxHabits); n > 0 && !in.damaged; n-- {
		read.habits = read.habits.with(habit{outer: in.names(), guess: in.number(), prefix: in.string()})
	}
	if in.damaged || len(in.rest) > 0 {
		return errors.New("what was learned of envelopes is damaged")
	}
	*m = read
	return nil
}

func appendNumber(b []byte, n int) []byte { return binary.AppendVarint(b, int64(n)) }

func appendString(b []byte, s string) []byte { return append(appendNumber(b, len(s)), s...) }

func appendBool(b []byte, set bool) []byte {
	if set {
		return appendNumber(b, 1)
	}
	return appendNumber(b, 0)
}

func appendNames(b []byte, n *Names) []byte {
	for _, s := range n.strings() {
		b = appendString(b, *s)
	}
	return appendNumber(b, n.PID)
}

func appendSender(b []byte, s *Sender) []byte {
	b = appendBool(b, s != nil)
	if s == nil {
		return b
	}
	return appendNames(b, &s.Names)
}

// An input is an encoded Memory. Once it is damaged, it yields zeros.
type input struct {
	rest    []byte
	damaged bool
}

func (in *input) number() int {
	n, size := binary.Varint(in.rest)
	if size <= 0 || n < 0 || int64(int(n)) != n {
		*in = input{damaged: true}
		return 0
	}
	in.rest = in.rest[size:]
	return int(n)
}

func (in *input) string() string {
	n := in.number()
	if n > len(in.rest) {
		*in = input{damaged: true}
		return ""
	}
	s := string(in.rest[:n])
	in.rest = in.rest[n:]
	return s
}

func (in *input) names() (n Names) {
	for _, s := range n.strings() {
		*s = in.string()
	}
	n.PID = in.number()
	return n
}

func (in *input) sender() *Sender {
	if in.number() == 0 {
		return nil
	}
	return &Sender{Names: in.names()}
}
