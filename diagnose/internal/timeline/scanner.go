package timeline

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/diagnose/internal/fact"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/logfile"
	"github.com/kubelog/kubelog/trace"
)

// A scanner turns the events of one part of a log into facts. It counts each event, and hands
// it to the scanner for its topic. All of those share its recorder.
type scanner struct {
	recorder

	events, damaged, duplicates int64
	assumed                     kubelog.Assumed // for any event

	etcd       etcdScanner
	traces     traceScanner
	requests   requestScanner
	kubernetes kubernetesScanner
	machine    machineScanner
	lifecycle  lifecycleScanner
	node       nodeScanner
	complaints complaintScanner
	watcher    Watcher
}

// tools is what a scanner leaves to that of a later part: it has grown, and has learned
// names, but changes no result.
type tools struct {
	redactor kubelog.Redactor
	records  k3slog.Records
	audit    klog.Audit
	key      etcdlog.Key
	object   klog.Object
	joiner   *etcdlog.Joiner
	joinsFor *etcdScanner // which gets the joiner's requests
	loops    loopFinder

	senders
	batch []fact.Fact           // not yet in the store of rare facts
	flood [fact.Kinds]fact.Fact // the latest of each kind that floods, not yet in their store
	textCache
}

func newTools() *tools {
	t := &tools{textCache: textCache{interned: map[string]string{}}}
	t.senders = senders{latest: map[kubelog.Origin]*run{}, states: map[sender]*senderState{}}
	t.joiner = etcdlog.NewJoiner(func(r *etcdlog.SlowRequest) { t.joinsFor.etcdRequest(r) })
	return t
}

func newScanner(c *collection, part *logfile.Part) *scanner {
	s := &scanner{recorder: recorder{all: c}}
	s.tools, _ = c.spareTools.Get().(*tools)
	if s.tools == nil {
		s.tools = newTools()
	}
	s.part = part
	s.copies = c.left
	r := &s.recorder
	s.etcd = etcdScanner{recorder: r, held: heldLines{}, members: map[etcdlog.MemberID]bool{}, removed: map[etcdlog.MemberID]bool{}}
	s.traces = traceScanner{recorder: r}
	s.requests = requestScanner{recorder: r}
	s.kubernetes = kubernetesScanner{r}
	s.machine = machineScanner{recorder: r}
	s.lifecycle = lifecycleScanner{recorder: r}
	s.node = nodeScanner{recorder: r}
	s.complaints = complaintScanner{recorder: r}
	s.watcher = c.watch(part)
	s.joinsFor = &s.etcd
	s.loops.reset(c.details)
	return s
}

func (s *scanner) event(e *kubelog.Event) {
	s.events++
	s.assumed |= e.Assumed
	if e.Err != nil {
		s.damaged++
	}
	s.selectRun(e)
	s.run.sender.advance(e.Time)
	if s.run.sender.inCopy {
		s.duplicates++
		s.run.copied.Extend(e.Time)
		return
	}
	s.run.noteSilence(e.Time)
	mayHaveFacts := true
	if e.Format == klog.FormatAudit {
		mayHaveFacts = s.requests.countRequest(e)
	} else if s.run.isBystander() {
		mayHaveFacts = s.mayOverruleName(e)
	}
	if mayHaveFacts {
		// Events are redacted here and not on the way out, because the part of an error that a
		// report quotes may lack what shows it to be secret.
		s.read(s.redactor.Redact(e))
	}
	s.run.saw(e, guessesZone(e))
	if isProgramsRecord(e) {
		s.latestTime = e.Time
	}
}

// mayOverruleName reports whether a bystander's event could show it to be a program of the cluster, or tell of a pod. Most lines
// of a bundle cannot, and are spared the search for secrets.
func (s *scanner) mayOverruleName(e *kubelog.Event) bool {
	record, _ := s.records.Parse(e)
	s.run.learnRole(e, record)
	if record != nil || !s.run.isBystander() {
		return true
	}
	s.watcher.See(e, nil) // for its time
	return s.run.Program == "systemd" || startsWith(e.Message, containerdStarts, crioStarts, kineStarts)
}

// read finds the facts in e. A record with a bad value counts with what could be read.
func (s *scanner) read(e *kubelog.Event) {
	if e.Format == klog.FormatAudit {
		_ = s.audit.Parse(e)
		s.record = &s.audit
		s.requests.auditEvent(e, &s.audit)
		return
	}
	s.record = nil
	if err := s.joiner.Add(e); err != kubelog.ErrFormat { // it comes back in etcdRequest
		s.run.ranAsEtcd(e.Time)
		s.run.served(e.Time)
		if s.all.details {
			s.etcd.held.add(e)
		}
		return
	}
	s.record, _ = s.records.Parse(e)
	s.watcher.See(e, s.record)
	s.run.learnRole(e, s.record)
	if t, ok := s.record.(*trace.Trace); ok {
		if startsWith(e.Message, "Trace") {
			s.traces.tracedRequest(e, t)
			return
		}
		s.record = nil // that of etcd's read loop, which is no request
	}
	notesBefore := s.notes
	w, isComplaint := s.complaints.classify(e)
	s.fault = fact.NoKind
	if w != nil && w.kind != fact.NoKind {
		s.fault = w.kind
		s.complaints.fault(e, w)
	} else {
		s.readTopic(e)
	}
	s.lifecycle.read(e)
	if isComplaint && s.notes == notesBefore {
		s.complaints.unexplained(e, w)
	}
	if !s.run.isBystander() {
		s.loops.see(e, s.record)
	}
}

// readTopic gives the record at hand to the scanner that knows it.
func (s *scanner) readTopic(e *kubelog.Event) {
	switch r := s.record.(type) {
	case nil:
		s.untypedLine(e)
	case *klog.HTTPRequest:
		s.requests.httpLine(e, r)
	default: // each passes over the records of the others
		s.etcd.read(e)
		s.kubernetes.read(e)
		s.machine.read(e)
		s.node.read(e)
	}
}

// leaveTools empties the tools for the next scanner.
func (s *scanner) leaveTools() {
	clear(s.latest)
	clear(s.states)
	s.senders = senders{latest: s.latest, states: s.states}
	s.all.spareTools.Put(s.tools)
}

// guessesZone reports whether neither e's own log nor a flag gave its zone.
func guessesZone(e *kubelog.Event) bool { return e.Assumed&kubelog.AssumedZone != 0 }
