package timeline

import (
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/logfile"
	"github.com/kubelog/kubelog/trace"
)

// A scanner turns the events of one part of a log into facts.
type scanner struct {
	all  *collection // of which it uses only the stores, and what never changes
	part *logfile.Part

	events, damaged, duplicates int64
	assumed                     kubelog.Assumed // for any event
	etcd, api, audited, sql     Layer
	load                        loadCounter
	loops                       loopFinder
	members, removed            map[etcdlog.MemberID]bool
	senders

	*tools
	record kubelog.Record   // of the event at hand; may be nil
	held   map[int64]string // the lines that the joiner holds, if details are kept

	flood [fact.Kinds]fact.Fact // the latest of each kind that floods, not yet in their store

	latestTime time.Time // of the last event with a header
}

// tools is what a scanner leaves to that of a later part: it has grown, and has learned
// names, but changes no result.
type tools struct {
	user *scanner

	redactor kubelog.Redactor
	records  k3slog.Records
	audit    klog.Audit
	trace    trace.Trace
	key      etcdlog.Key
	object   klog.Object
	joiner   *etcdlog.Joiner

	batch   []fact.Fact // not yet in the store of rare facts
	words   map[string]string
	scratch []byte
}

func newTools() *tools {
	t := &tools{words: map[string]string{}}
	t.joiner = etcdlog.NewJoiner(func(r *etcdlog.SlowRequest) { t.user.etcdRequest(r) })
	return t
}

func newScanner(c *collection, part *logfile.Part) *scanner {
	s := &scanner{
		all: c, part: part, held: map[int64]string{},
		members: map[etcdlog.MemberID]bool{}, removed: map[etcdlog.MemberID]bool{},
	}
	s.tools, _ = c.spareTools.Get().(*tools)
	if s.tools == nil {
		s.tools = newTools()
	}
	s.user = s
	s.loops.keepsLines = c.details
	return s
}

func (s *scanner) event(e *kubelog.Event) {
	s.events++
	s.assumed |= e.Assumed
	if e.Err != nil {
		s.damaged++
	}
	s.turnTo(e)
	if s.run.trail.isCopy(e) {
		s.duplicates++
		s.run.copied.Extend(e.Time)
		return
	}
	mayHaveFacts := true
	if e.Format == klog.FormatAudit {
		mayHaveFacts = s.countRequest(e)
	}
	if mayHaveFacts {
		// Events are redacted here and not on the way out, because the part of an error that a
		// report quotes may lack what shows it to be secret.
		s.read(s.redactor.Redact(e))
	}
	s.run.saw(e, guessesZone(e))
	if e.Format != kubelog.FormatPlain {
		s.latestTime = e.Time
	}
}

// read finds the facts in e. A record with a bad value counts with what could be read.
func (s *scanner) read(e *kubelog.Event) {
	if e.Format == klog.FormatAudit {
		_ = s.audit.Parse(e)
		s.record = &s.audit
		s.auditEvent(e, &s.audit)
		return
	}
	s.record = nil
	if s.joiner.Add(e) != kubelog.ErrFormat { // it comes back in etcdRequest
		s.run.serves(e.Time)
		if s.all.details {
			s.hold(e)
		}
		return
	}
	s.record, _ = s.records.Parse(e)
	s.run.learnRole(e)
	if startsWith(e.Message, "Trace") && s.trace.Parse(e) != kubelog.ErrFormat {
		s.tracedRequest(e, &s.trace)
		return
	}
	if !s.etcdRecord(e) && !s.kubernetesRecord(e) && !s.machineRecord(e) && s.record == nil {
		s.untypedLine(e)
	}
	s.lifecycle(e)
	if !s.run.isBystander() {
		s.loops.see(e, s.record)
	}
}

// note keeps a fact that e reports, which ended when e was logged.
func (s *scanner) note(e *kubelog.Event, f fact.Fact) {
	if s.run.isBystander() {
		return
	}
	s.run.noted = true
	f.Process = &s.run.Process
	f.Line = e.Line
	f.End = e.Time
	if f.End.IsZero() { // as in a panic
		f.End = s.run.End
	}
	// A journal's times may be cut to whole seconds, while the program's own are not.
	if f.Op == byOnlooker && s.latestTime.Truncate(time.Second).Equal(f.End) {
		f.End = s.latestTime
	}
	f.GuessedZone = guessesZone(e)
	s.keep(&f, func() *fact.Detail { return s.detail(e, &f) })
}

// keep completes f from its End and its Took, and stores a copy.
func (s *scanner) keep(f *fact.Fact, detail func() *fact.Detail) {
	f.Count = 1
	f.Took = fact.Plausible(f.Took)
	f.Total = f.Took
	if !f.End.IsZero() {
		f.Start = f.End.Add(-f.Took)
	}
	floods, latest := f.Kind.Traits().Floods, &s.flood[f.Kind]
	if floods && latest.Count > 0 && likenessOf(f, time.Second) == likenessOf(latest, time.Second) {
		latest.Absorb(f)
		return
	}
	if s.all.details && s.all.kept.wants(f) {
		f.Detail = detail()
		s.all.kept.add(f)
	}
	if floods {
		s.storeFlood(f.Kind)
		*latest = *f
		return
	}
	const batchSize = 64 // so that the cores seldom wait for the store
	s.batch = append(s.batch, *f)
	if len(s.batch) == batchSize {
		s.all.rare.add(s.batch)
		s.batch = s.batch[:0]
	}
}

func (s *scanner) storeFlood(k fact.Kind) {
	if s.flood[k].Count > 0 {
		s.all.floods.add(s.flood[k : k+1])
	}
}

// finish stores what is still held, and gives up the tools.
func (s *scanner) finish() {
	s.joiner.Flush()
	s.all.rare.add(s.batch)
	for k := range fact.Kinds {
		s.storeFlood(k)
	}
	s.batch = s.batch[:0]
	s.user = nil
	s.all.spareTools.Put(s.tools)
	s.tools = nil
}

// guessesZone reports whether neither e's own log nor a flag gave its zone.
func guessesZone(e *kubelog.Event) bool { return e.Assumed&kubelog.AssumedZone != 0 }
