package timeline

import (
	"bytes"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
)

// etcdEvent takes e if it is a line of etcd, or of its client within another program.
func (s *scanner) etcdEvent(e *kubelog.Event, record kubelog.Record) (taken bool) {
	switch r := record.(type) {
	case *etcdlog.Raft:
		s.raftStep(e, r)
	case *etcdlog.Peer:
		s.peerNews(e, r)
	case *etcdlog.Startup:
		s.startupStep(e, r)
	case *etcdlog.SlowFdatasync:
		s.note(e, Fact{Kind: SlowSync, Took: r.Took})
	case *etcdlog.LateHeartbeat:
		if !s.process(e.Origin).reads.heldUpRaft(e.Time) {
			s.note(e, Fact{Kind: LateHeartbeat, Took: 2*r.Interval + r.Exceeded})
		}
	case *etcdlog.SlowReadIndex:
		if r.Action == etcdlog.ReadIndexOutOfDate {
			s.process(e.Origin).reads.stale(e.Time)
		} else {
			s.note(e, Fact{Kind: ReadIndexWait, Took: r.Timeout})
		}
	case *etcdlog.Alarm:
		if r.Kind == etcdlog.AlarmNoSpace && r.Action != etcdlog.AlarmDisarmed {
			s.note(e, Fact{Kind: NoSpace})
		}
	case *etcdlog.SlowApply:
		if !containsAny(r.Error, "no space") { // from 3.6, the only sign in etcd's log
			return false
		}
		s.note(e, Fact{Kind: NoSpace})
	case *etcdlog.Defrag:
		if r.Finished {
			s.note(e, Fact{Kind: Defrag, Took: r.Took})
		}
	case *etcdlog.ClientRetry:
		s.failedCall(e, r)
		return true
	case *etcdlog.Compaction:
	default:
		switch {
		case startsWith(e.Message, "timed out sending read state"):
			s.process(e.Origin).reads.gaveUp(e.Time)
		case startsWith(e.Message, "received signal; shutting down", "received terminated signal", "received interrupt signal"):
			s.note(e, Fact{Kind: Stopped})
			s.process(e.Origin).stopping = true
		default:
			return false
		}
	}
	s.process(e.Origin).spoke(e.Time, s.guessesZone(e))
	return true
}

func startsWith(text []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix {
			return true
		}
	}
	return false
}

// What makes a range a bulk read.
const (
	bulkBytes = 1 << 20
	bulkKeys  = 1000
)

// etcdRequest takes a slow request, once the joiner has all its lines.
func (s *scanner) etcdRequest(r *etcdlog.SlowRequest) {
	f := Fact{
		Kind: EtcdRequest, Wait: etcdWait(r), End: r.End, Took: r.Took,
		Process: s.process(r.Origin), Line: r.Line(),
		Op: string(r.Request.Op), Resource: r.Request.Key.Resource, Object: clip(r.Request.Key.Raw, maxText),
		Error: s.word(r.Error), Bytes: r.Response.Size,
	}
	f.guessedZone = f.Process.guessedZone
	// The count in request stats is of the keys that match, not of those read.
	many := r.Response.Count >= bulkKeys && r.Request.Limit == 0 && !r.Request.CountOnly
	f.Bulk = len(r.Request.RangeEnd) > 0 && (f.Bytes >= bulkBytes || many)
	for _, step := range r.Steps {
		s.etcd.Steps.add(step.Name, step.Took)
	}
	if s.store.keepDetails {
		f.Detail = s.requestDetail(r, &f)
	}
	s.keep(&f)
}

// etcdWait tells where a request was held up. The member's own work takes
// microseconds, so any that shows says more than a longer wait beside it.
func etcdWait(r *etcdlog.SlowRequest) Wait {
	var raft, store time.Duration
	for _, step := range r.Steps {
		if step.Name == "process raft request" || strings.HasPrefix(step.Name, "agreement among raft nodes") {
			raft += step.Took
		} else {
			store += step.Took
		}
	}
	switch {
	case store >= r.Took/5 && store > 0:
		return WaitStore
	case raft >= r.Took/2:
		return WaitRaft
	case r.TraceLine != 0:
		return WaitNowhere
	case r.ApplyLine != 0 && r.Request.Op != etcdlog.OpRange:
		return WaitStore // a write is applied after the cluster has agreed
	}
	return WaitUnknown
}

// failedCall takes a call that etcd's client gave up on. Calls that their own
// caller cancelled, or that asked for a compacted revision, are routine.
func (s *scanner) failedCall(e *kubelog.Event, r *etcdlog.ClientRetry) {
	reason := []byte(r.Error)
	if _, desc, ok := bytes.Cut(reason, []byte("desc = ")); ok {
		reason = desc
	}
	switch code := string(r.Code); {
	case bytes.Contains(reason, []byte("database space exceeded")):
		s.clientSawNoSpace = true
		s.note(e, Fact{Kind: NoSpace, Error: s.word(reason)})
	case code == "DeadlineExceeded", code == "Unavailable", code == "ResourceExhausted":
		s.note(e, Fact{Kind: EtcdFailure, Error: s.word(reason)})
	}
}
