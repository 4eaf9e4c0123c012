package join

import "github.com/kubelog/kubelog/internal/read/envelope"

const (
	// maxSplits is how many of the latest splits are remembered.
	maxSplits = 64
	// maxQuietSenders is how many Senders without a waiting record are kept.
	maxQuietSenders = 4096
)

// senders is the table of Senders. It holds every Sender that has a waiting record or a
// split that is remembered. Any other is as good as new, so forgetting it changes nothing,
// and its memory is used again.
type senders struct {
	byNames map[envelope.Names]*Sender
	all     []*Sender // those in byNames, and beyond its length the unused
	limit   int       // of all, at which the quiet Senders are forgotten
	waiting *queue

	nameless *Sender // of the zero Names
	outer    *Sender // of the last AddFrom
	splits   uint64

	// recent spares most lines the hashing of their Names.
	recent [64]recentSender
}

// A recentSender is where the names and the process id on a line lead from an outer Sender.
type recentSender struct {
	from         *envelope.SharedNames
	pid          int
	base, sender *Sender
}

func (t *senders) reset(waiting *queue) {
	if t.byNames == nil {
		t.byNames = map[envelope.Names]*Sender{}
	}
	t.waiting = waiting
	t.keepOnly(func(*Sender) bool { return false })
	t.nameless = t.named(envelope.Names{})
	t.outer = t.nameless
}

// of returns the Sender of a line, whose envelopes add their names to those of base.
func (t *senders) of(line *envelope.Contents, base *Sender) *Sender {
	if s := t.recentOf(line, base); s != nil {
		return s
	}
	s := t.named(base.Names.With(line.Names()))
	recent := &t.recent[line.From.Serial%uint(len(t.recent))]
	if s.Writer == nil && recent.from == line.From && recent.base == base {
		s.Writer = recent.sender.Writer // the processes of a program share one
	}
	*recent = recentSender{line.From, line.PID, base, s}
	return s
}

// recentOf returns the Sender of a line if a recent line had it, or else nil. It is small enough
// to be inlined.
func (t *senders) recentOf(line *envelope.Contents, base *Sender) *Sender {
	if line.From == nil {
		return base
	}
	recent := &t.recent[line.From.Serial%uint(len(t.recent))]
	if recent.from == line.From && recent.pid == line.PID && recent.base == base {
		return recent.sender
	}
	return nil
}

// outerNamed returns the Sender for a line of AddFrom, which mostly has the names of the one before.
func (t *senders) outerNamed(names *envelope.Names) *Sender {
	if t.outer.Names != *names {
		t.outer = t.named(*names)
	}
	return t.outer
}

// named returns the Sender with these names. It may forget the quiet ones.
func (t *senders) named(names envelope.Names) *Sender {
	if s := t.byNames[names]; s != nil {
		return s
	}
	if len(t.all) >= t.limit {
		t.forgetQuiet()
	}
	n := len(t.all)
	if n < cap(t.all) && t.all[:n+1][n] != nil {
		t.all = t.all[:n+1]
	} else {
		t.all = append(t.all, new(Sender))
	}
	s := t.all[n]
	*s = Sender{Names: names}
	t.byNames[names] = s
	return s
}

func (t *senders) forgetQuiet() {
	for r := t.waiting.first; r != t.waiting.end; r = r.next {
		r.Sender.waits = true
	}
	t.keepOnly(func(s *Sender) bool { return s.waits || s == t.nameless || s == t.outer || t.splitOf(s) != Intact })
}

// keepOnly forgets the other Senders.
func (t *senders) keepOnly(keep func(*Sender) bool) {
	clear(t.byNames)
	clear(t.recent[:])
	kept := 0
	for i, s := range t.all {
		if keep(s) {
			s.waits = false
			t.byNames[s.Names] = s
			t.all[i], t.all[kept] = t.all[kept], t.all[i]
			kept++
		}
	}
	t.all = t.all[:kept]
	t.limit = maxQuietSenders + 2*kept
}

func (t *senders) noteSplit(s *Sender, cause Damage) {
	t.splits++
	s.split = cause
	s.splitSerial = t.splits
}

// splitOf returns the cause of s's split, or Intact.
func (t *senders) splitOf(s *Sender) Damage {
	if t.splits-s.splitSerial >= maxSplits {
		return Intact
	}
	return s.split
}
