package timeline

import (
	"strings"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/diagnose/internal/fact"
	"github.com/kubelog/kubelog/etcdlog"
)

// An etcdScanner finds the facts in the records of etcd's server. A run that has written one
// has the role of etcd from then on.
type etcdScanner struct {
	*recorder
	slow             Layer
	held             heldLines                 // if details are kept
	members, removed map[etcdlog.MemberID]bool // at most maxMembers each
}

// read takes the record at hand if it is one of etcd's server.
func (s *etcdScanner) read(e *kubelog.Event) {
	if r, ok := s.record.(*etcdlog.Startup); ok && r.Action == etcdlog.StartupBegan {
		s.start(e, fact.Etcd)
	}
	before := s.run.Roles
	s.run.Roles |= fact.Etcd // so that its facts count, whatever it is called
	switch r := s.record.(type) {
	case *etcdlog.Raft:
		s.raftStep(e, r)
	case *etcdlog.Peer:
		s.peerStep(e, r)
	case *etcdlog.Startup:
		s.startupStep(e, r)
	case *etcdlog.SlowFdatasync:
		s.note(e, fact.Fact{Kind: fact.SlowSync, Took: r.Took})
	case *etcdlog.LateHeartbeat:
		if !s.run.reads.heldUpRaft(e.Time) {
			s.note(e, fact.Fact{Kind: fact.LateHeartbeat, Took: 2*r.Interval + r.Exceeded})
		}
	case *etcdlog.SlowReadIndex:
		s.readIndex(e, r)
	case *etcdlog.Alarm:
		s.alarm(e, r)
	case *etcdlog.SlowApply:
		if containsAny(r.Error, "no space") { // from 3.6, the only sign in etcd's log
			s.note(e, fact.Fact{Kind: fact.NoSpace, Error: alarmIsOn})
		}
	case *etcdlog.DataFault:
		s.dataFault(e, r)
	case *etcdlog.Defrag:
		if r.Finished {
			s.note(e, fact.Fact{Kind: fact.Defrag, Took: r.Took})
		}
	case *etcdlog.Compaction, *etcdlog.Snapshot:
		s.run.served(e.Time)
	default:
		s.run.Roles = before
		return
	}
	s.run.ranAsEtcd(e.Time)
}

const alarmIsOn = "the NOSPACE alarm is on"

func (s *etcdScanner) alarm(e *kubelog.Event, r *etcdlog.Alarm) {
	switch {
	case r.Action == etcdlog.AlarmDisarmed:
	case r.Kind == etcdlog.AlarmNoSpace:
		s.note(e, fact.Fact{Kind: fact.NoSpace, Error: alarmIsOn})
	case r.Kind == etcdlog.AlarmCorrupt:
		s.note(e, fact.Fact{Kind: fact.DataDamage, Peer: r.Member, Error: "the CORRUPT alarm is on"})
	}
}

// dataFault passes over what etcd only warns of: it then falls back on an older snapshot.
func (s *etcdScanner) dataFault(e *kubelog.Event, r *etcdlog.DataFault) {
	invalid := r.Action == etcdlog.DataOpenFailed && containsAny(r.Error, "invalid database", "checksum", "crc mismatch", "file not found", "file size too small")
	switch {
	case isOutOfSpace(e, r.Error):
		s.outOfSpace(e, r.Error)
	case e.Level >= kubelog.LevelError && (r.Action == etcdlog.DataDamaged || invalid):
		s.note(e, fact.Fact{Kind: fact.DataDamage, Error: s.quote(e)})
	}
}

func (s *etcdScanner) readIndex(e *kubelog.Event, r *etcdlog.SlowReadIndex) {
	if r.Action == etcdlog.ReadIndexOutOfDate {
		s.run.reads.stale(e.Time)
	} else {
		s.note(e, fact.Fact{Kind: fact.ReadIndexWait, Took: r.Timeout})
	}
}

// What makes a range a bulk read.
const (
	bulkBytes = 1 << 20
	bulkKeys  = 1000
)

// etcdRequest takes a slow request, once the joiner has all its lines.
func (s *etcdScanner) etcdRequest(r *etcdlog.SlowRequest) {
	from := s.run
	if !r.Origin.Equal(&s.origin) {
		from = s.runOf(r.Origin)
	}
	from.noted = true
	raft, store := timeInSteps(r)
	wait := etcdWait(r, raft, store)
	f := fact.Fact{
		Kind: fact.EtcdRequest, Wait: wait, AlsoRaft: wait == fact.WaitStore && raft > store && store > 0, End: r.End, Took: r.Took,
		Process: &from.Process, Line: r.Line(), GuessedZone: from.GuessedZone,
		Op: string(r.Request.Op), Resource: r.Request.Key.Resource, Object: s.intern(r.Request.Key.Raw),
		Error: s.intern(r.Error), Bytes: r.Response.Size,
	}
	// The count in request stats is of the keys that match, not of those read.
	many := r.Response.Count >= bulkKeys && r.Request.Limit == 0 && !r.Request.CountOnly
	f.Bulk = len(r.Request.RangeEnd) > 0 && (f.Bytes >= bulkBytes || many)
	for _, step := range r.Steps {
		s.slow.Steps.add(step.Name, step.Took)
	}
	lines := s.held.release(r)
	s.keep(&f, func() *fact.Detail { return requestDetail(r, lines) })
	s.slow.count(&f)
}

// timeInSteps returns how long the steps of a request waited for raft, and how long the others took.
func timeInSteps(r *etcdlog.SlowRequest) (raft, store time.Duration) {
	for _, step := range r.Steps {
		if step.Name == "process raft request" || strings.HasPrefix(step.Name, "agreement among raft nodes") {
			raft += step.Took
		} else {
			store += step.Took
		}
	}
	return raft, store
}

// etcdWait tells where a request was held up, given its timeInSteps. The member's own work takes
// microseconds, so any that shows says more than a longer wait beside it.
func etcdWait(r *etcdlog.SlowRequest, raft, store time.Duration) fact.Wait {
	switch {
	case store >= r.Took/5 && store > 0:
		return fact.WaitStore
	case raft >= r.Took/2:
		return fact.WaitRaft
	case r.TraceLine != 0:
		return fact.WaitNowhere
	case r.ApplyLine != 0 && r.Request.Op != etcdlog.OpRange:
		return fact.WaitStore // a write is applied after the cluster has agreed
	}
	return fact.WaitUnknown
}
