package timeline

import (
	"math"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/logfile"
)

// A run is a process as one scanner sees it. Those of one process in several parts of
// a log become one in identify.
type run struct {
	fact.Process
	sender *senderState
	log    *Log

	series      string // the same for the rotated files of a log
	part, order int    // its place in the log

	named     fact.Role // by its container, its unit or its file
	bystander bool      // that name shows that it is no part of the control plane
	// opening is set from the first line of a start to the one that names the version.
	opening     bool
	noted       bool // it has facts
	firstRecord time.Time
	copied      fact.Period // of the lines that another log has too

	name      string // of the member of etcd
	reads     readQueue
	endpoints []string
}

// isBystander reports whether r's lines are to be ignored. They can overrule its name.
func (r *run) isBystander() bool { return r.bystander && r.Roles == 0 }

// isProgramsRecord reports whether e is in a known format that is not the kernel's.
func isProgramsRecord(e *kubelog.Event) bool {
	return e.Format != kubelog.FormatPlain && e.Format != k3slog.FormatDmesg
}

func (r *run) saw(e *kubelog.Event, guessedZone bool) {
	r.Extend(e.Time)
	if !isProgramsRecord(e) {
		return
	}
	r.Records++
	if e.Level >= kubelog.LevelError {
		r.Errors++
	}
	r.GuessedZone = guessedZone
	if r.firstRecord.IsZero() {
		r.firstRecord = e.Time
	}
	r.sender.sketch.add(e)
}

// serves notes a line that only an etcd server writes.
func (r *run) serves(at time.Time) {
	r.Roles |= fact.Etcd
	if !r.Started.IsZero() && at.Before(r.Started) && r.Started.Sub(at) < time.Second {
		at = r.Started // 3.4 cuts the times of raft's lines to whole seconds
	}
	r.Serving.Extend(at)
}

// A sender is an origin, whatever its process id and its stream.
type sender struct{ source, host, program, pod, container string }

func senderOf(o kubelog.Origin) sender {
	return sender{o.Source, o.Host, o.Program, o.Pod, o.Container}
}

// A senderState is what is kept of a sender across its runs.
type senderState struct {
	sketch   sketch
	arrivals arrivalCounter
	copies   []fact.Period
	inCopy   bool // another log has the event at hand
}

// senders sorts the events of one part of a log into runs. An origin has one latest run, and
// all runs of a sender share its state.
type senders struct {
	part   *logfile.Part
	copies map[sender][]fact.Period // what other logs have too

	run    *run           // of the event at hand
	origin kubelog.Origin // of the event before
	runs   []*run
	latest map[kubelog.Origin]*run
	states map[sender]*senderState
}

// maxRuns is for one part of a log. Beyond it, the runs of a sender are taken for one.
const maxRuns = 1024

// selectRun makes the run that wrote e the one at hand.
func (s *senders) selectRun(e *kubelog.Event) {
	if s.run == nil || !e.Origin.Equal(&s.origin) {
		s.origin = e.Origin
		s.run = s.runOf(e.Origin)
	}
}

func (s *senders) runOf(o kubelog.Origin) *run {
	o.Stream = ""
	if r := s.latest[o]; r != nil {
		return r
	}
	if len(s.runs) >= maxRuns {
		o.PID = 0
	}
	if len(s.runs) >= 2*maxRuns {
		o = kubelog.Origin{Source: o.Source}
	}
	if r := s.latest[o]; r != nil {
		return r
	}
	return s.begin(o)
}

// begin returns a new run.
func (s *senders) begin(o kubelog.Origin) *run {
	who := senderOf(o)
	if s.states[who] == nil {
		s.states[who] = &senderState{copies: s.copies[who], sketch: sketch{limit: math.MaxUint64}}
	}
	r := &run{Process: fact.Process{Origin: o}, sender: s.states[who], series: s.part.Log.Series, part: s.part.Index, order: len(s.runs)}
	r.named, r.bystander = roleByName(o)
	s.runs = append(s.runs, r)
	s.latest[o] = r
	return r
}
