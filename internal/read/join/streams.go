package join

import (
	"iter"
	"maps"

	"github.com/kubelog/kubelog/internal/read/envelope"
)

const (
	// maxSplits is how many of the latest splits are remembered.
	maxSplits = 64
	// maxQuietStreams is how many Streams without a waiting record are kept, and how many
	// Programs without a Stream.
	maxQuietStreams = 4096
)

// streams is the table of Streams. It holds every Stream that has a waiting record or a
// split that is remembered. Any other is as good as new, so forgetting it changes nothing,
// and its memory is used again.
type streams struct {
	programs map[Sender]*Program
	byPID    map[process]*Stream
	all      []*Stream // those in byPID, and beyond its length the unused
	limit    int       // of all, at which the quiet Streams are forgotten

	nameless *Stream // of the zero Sender
	outer    *Stream // of the last AddFrom
	splits   uint64

	// recent spares most lines the hashing of a Sender.
	recent [64]recentProgram
}

type process struct {
	program *Program
	pid     int
}

// A recentProgram is where an envelope's sender leads from an outer one.
type recentProgram struct {
	base, program *Program
	from          *envelope.SharedNames
}

func (t *streams) reset() {
	if t.programs == nil {
		t.programs = map[Sender]*Program{}
		t.byPID = map[process]*Stream{}
	}
	t.keepOnly(func(*Stream) bool { return false })
	t.nameless = t.add(t.programOf(Sender{}), 0)
	t.outer = t.nameless
}

// Programs returns those that j knows, in no order.
func (j *Joiner) Programs() iter.Seq[*Program] { return maps.Values(j.streams.programs) }

// pid returns the process id of the line in hand.
func (j *Joiner) pid(base *Stream) int {
	if j.line.PID == 0 && j.line.From.Program == "" {
		return base.PID
	}
	return j.line.PID
}

// stream returns the Stream of the line in hand.
func (j *Joiner) stream(base *Stream) *Stream {
	from := j.line.From
	if from == nil {
		return base
	}
	j.makeRoomForStream()
	recent, pid := j.streams.recentOf(from), j.pid(base)
	if recent.from != from || recent.base != base.Program {
		*recent = recentProgram{base.Program, j.streams.programOf(base.Program.With(from.Names)), from}
	}
	if s := recent.program.latest; s != nil && s.PID == pid {
		return s
	}
	return j.streams.streamOf(recent.program, pid)
}

func (t *streams) recentOf(from *envelope.SharedNames) *recentProgram {
	return &t.recent[from.Serial%uint(len(t.recent))]
}

func (j *Joiner) outerStream(sender *Sender) *Stream {
	if j.streams.outer.sender() != *sender {
		j.streams.outer = j.streamOf(*sender)
	}
	return j.streams.outer
}

func (s *Stream) sender() Sender {
	sender := s.Program.Sender
	sender.PID = s.PID
	return sender
}

func (j *Joiner) streamOf(sender Sender) *Stream {
	j.makeRoomForStream()
	return j.streams.streamOf(j.streams.programOf(sender), sender.PID)
}

func (t *streams) programOf(sender Sender) *Program {
	sender.PID = 0
	p := t.programs[sender]
	if p == nil {
		p = &Program{Sender: sender}
		t.programs[sender] = p
	}
	return p
}

func (t *streams) streamOf(p *Program, pid int) *Stream {
	p.latest = t.byPID[process{p, pid}]
	if p.latest == nil {
		p.latest = t.add(p, pid)
	}
	return p.latest
}

func (t *streams) add(p *Program, pid int) *Stream {
	n := len(t.all)
	if n < cap(t.all) && t.all[:n+1][n] != nil {
		t.all = t.all[:n+1]
	} else {
		t.all = append(t.all, new(Stream))
	}
	s := t.all[n]
	*s = Stream{Program: p, PID: pid, Notes: p.Notes}
	t.byPID[process{p, pid}] = s
	return s
}

// makeRoomForStream forgets the quiet Streams if there are too many.
func (j *Joiner) makeRoomForStream() {
	t := &j.streams
	if len(t.all) < t.limit {
		return
	}
	for r := j.queue.first; r != j.queue.end; r = r.next {
		r.Stream.waits = true
	}
	t.keepOnly(func(s *Stream) bool { return s.waits || s == t.nameless || s == t.outer || t.splitOf(s) != Intact })
}

// keepOnly forgets the other Streams, and their Programs too if those are many.
func (t *streams) keepOnly(keep func(*Stream) bool) {
	clear(t.byPID)
	kept := 0
	for i, s := range t.all {
		s.Program.latest = nil
		if keep(s) {
			s.waits = false
			t.byPID[process{s.Program, s.PID}] = s
			t.all[i], t.all[kept] = t.all[kept], t.all[i]
			kept++
		}
	}
	t.all = t.all[:kept]
	t.limit = maxQuietStreams + 2*kept
	if len(t.programs) < maxQuietStreams {
		return
	}
	clear(t.programs)
	clear(t.recent[:])
	for _, s := range t.all {
		t.programs[s.Program.Sender] = s.Program
	}
}

func (t *streams) noteSplit(s *Stream, cause Damage) {
	t.splits++
	s.split = cause
	s.splitSerial = t.splits
}

// splitOf returns the cause of s's split, or Intact.
func (t *streams) splitOf(s *Stream) Damage {
	if t.splits-s.splitSerial >= maxSplits {
		return Intact
	}
	return s.split
}
