package envelope

import "github.com/kubelog/kubelog/internal/read/codec"

// A Memory is all that earlier lines have taught a Guesser. Two Guessers with the same
// Memory read the next line alike, whatever is in their caches.
//
// It is small and comparable, and what it points to never changes, so a copy stays
// valid. The zero Memory is that of the start of a source.
type Memory struct {
	section  *SharedNames // who a heading said that the lines below it are from
	indent   entryIndent
	mark     string // the paste mark of the last record,
	markFrom *SharedNames
	prefixes *prefixList
	prefixed bool // no bare record has come since the last line that started with a known prefix
	unpadded bool // see unpad
}

// InSection reports whether a heading has named the sender of the lines that come next.
func (m Memory) InSection() bool { return m.section != nil }

// Memory returns what the lines so far have taught g.
func (g *Guesser) Memory() Memory { return g.memory }

// SetMemory lets g go on as the Guesser that m is from would.
func (g *Guesser) SetMemory(m Memory) {
	g.memory = m
	g.known.rebuild(m.prefixes)
	g.lastPeeled = nil
	g.lastFirst = 0
}

// Reset forgets what earlier lines taught, and keeps the caches.
func (g *Guesser) Reset() { g.SetMemory(Memory{}) }

// Code writes or reads m.
func (m *Memory) Code(to *codec.Codec) {
	codeShared(&m.section, to)
	codec.Int(to, &m.indent.width)
	to.Require(m.indent.width >= 0)
	codeShared(&m.indent.from, to)
	codec.Int(to, &m.indent.pid)
	to.String(&m.mark)
	codeShared(&m.markFrom, to)
	to.Bool(&m.prefixed)
	to.Bool(&m.unpadded)

	prefixes := m.prefixes.oldestFirst()
	codec.Slice(to, &prefixes, maxKnownPrefixes, (*knownPrefix).code)
	if to.Reads() {
		m.prefixes = nil
		for _, p := range prefixes {
			list := m.prefixes.with(p)
			m.prefixes = &list
		}
	}
}

func (p *knownPrefix) code(to *codec.Codec) {
	codec.Int(to, &p.shape)
	codec.Int(to, &p.gap)
	codec.Int(to, &p.tokens)
	to.Require(0 <= p.gap && p.gap <= maxPrefix)
}

// Code writes or reads n.
func (n *Names) Code(to *codec.Codec) {
	for _, name := range n.strings() {
		to.String(name)
	}
	codec.Int(to, &n.PID)
}

func codeShared(s **SharedNames, to *codec.Codec) {
	present := *s != nil
	to.Bool(&present)
	if !present {
		return
	}
	if to.Reads() {
		*s = new(SharedNames)
	}
	(*s).Code(to)
}
