package etcdlog

import (
	"sync"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A SlowFdatasync is a write to the raft log that took the disk over a second.
//
//	"msg":"slow fdatasync","took":"1.2s","expected-duration":"1s"
//	sync duration of 1.2s, expected less than 1s
type SlowFdatasync struct {
	_              struct{}
	Took, Expected time.Duration
}

var fdatasyncCues = catalog.Cues{Start: []string{"slow fdatasync", "sync duration of "}}

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *SlowFdatasync) Parse(e *kubelog.Event) error {
	if !cursor.IsFirstLine(e.Message, "slow fdatasync") && !word.HasPrefix(e.Message, "sync duration of ") {
		return kubelog.ErrFormat
	}
	c := textAfter(e, 0)
	if c.Skip("sync duration of ") {
		s.Took = c.Next("took").Duration()
		s.Expected = c.After("less than ", "expected-duration").Duration()
	} else {
		s.Took = c.Field("took").Duration()
		s.Expected = c.Optional("expected-duration").Duration()
	}
	return c.Err
}

// A LateHeartbeat is a heartbeat that the leader sent late. etcd blames the disk,
// but logs the same when its process was frozen or short of CPU.
//
//	"msg":"leader failed to send out heartbeat on time; ...","to":"b7e1f00d42c9a35","heartbeat-interval":"100ms","exceeded-duration":"261ms"
//	failed to send out heartbeat on time (exceeded the 100ms timeout for 261ms, to b7e1f00d42c9a35)
type LateHeartbeat struct {
	_ struct{}

	// Peer is the follower that had to wait. Old versions do not say.
	Peer MemberID
	// Interval is the time between heartbeats, if the line says. Exceeded is by how
	// much this gap was longer than two of them.
	Interval time.Duration
	Exceeded time.Duration `attr:"took_ns"`
}

var heartbeatCues = catalog.Cues{Start: []string{"leader failed to", "failed to send out"}}

// Parse fills in h from e, or returns [kubelog.ErrFormat] for another kind of event.
func (h *LateHeartbeat) Parse(e *kubelog.Event) error {
	if !word.HasPrefix(e.Message, "leader failed to") && !word.HasPrefix(e.Message, "failed to send o") {
		return kubelog.ErrFormat
	}
	c := textAfter(e, 0)
	switch {
	case c.Skip("leader failed to send out heartbeat on time"):
		*h = LateHeartbeat{
			Exceeded: c.Field("exceeded-duration").Duration(),
			Interval: c.Optional("heartbeat-interval").Duration(),
			Peer:     memberID(c.Optional("to")),
		}
	case c.Skip("failed to send out heartbeat on time (deadline exceeded for "):
		*h = LateHeartbeat{Exceeded: c.Next("exceeded-duration").Duration()}
	case c.Skip("failed to send out heartbeat on time"):
		*h = LateHeartbeat{
			Interval: c.After("exceeded the ", "heartbeat-interval").Duration(),
			Exceeded: c.After("timeout for ", "exceeded-duration").Duration(),
		}
		if c.Skip(", to ") {
			h.Peer = memberID(c.Next("to"))
		}
	default:
		return kubelog.ErrFormat
	}
	return c.Err
}

// A SlowReadIndex is a wait for the leader to confirm that reads are current.
// All linearizable reads on the member wait with it.
//
//	"msg":"waiting for ReadIndex response took too long, retrying","sent-request-id":1730294857,"retry-timeout":"500ms"
type SlowReadIndex struct {
	_      struct{}
	Action ReadIndexAction
	// Timeout is how long the member waited, if the line says.
	Timeout time.Duration
	// RequestID is that of the question, or for ReadIndexOutOfDate of the answer.
	RequestID uint64 `attr:",decimal"`
	// Error is set for ReadIndexFailed. It is a string so that the record stays comparable.
	Error string
}

// raftErrors spares a SlowReadIndex the allocation of its Error, of which raft has few.
var raftErrors struct {
	sync.Mutex
	intern.Table
}

// A ReadIndexAction is what became of a wait for the leader.
type ReadIndexAction string

// The actions of a [SlowReadIndex].
const (
	ReadIndexRetried   ReadIndexAction = "retried"     // the member asks again
	ReadIndexTimedOut  ReadIndexAction = "timed_out"   // it gives up, and the reads fail
	ReadIndexOutOfDate ReadIndexAction = "out_of_date" // an answer came after it had asked again
	ReadIndexFailed    ReadIndexAction = "failed"      // raft did not take the question
)

var readIndexWordings = phrase.NewTable(map[string]ReadIndexAction{
	"waiting for ReadIndex response took too long": ReadIndexRetried,
	"timed out waiting for read index response":    ReadIndexTimedOut,
	"ignored out-of-date read index response":      ReadIndexOutOfDate,
	"failed to get read index from Raft":           ReadIndexFailed,
	"failed to get read index from raft":           ReadIndexFailed,
})

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *SlowReadIndex) Parse(e *kubelog.Event) error {
	action, n := readIndexWordings.Match(e.Message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := textAfter(e, n)
	*s = SlowReadIndex{Action: action}
	switch {
	case action == ReadIndexFailed:
		s.setError(c.Cause())
	case c.Past("(sent-request-id: "):
		s.RequestID = c.Next("sent-request-id").Uint()
		s.Timeout = c.After("retry-timeout: ", "retry-timeout").Duration()
	case c.Past(", got "):
		s.RequestID = c.Next("received-request-id").Uint()
	case action == ReadIndexRetried:
		s.RequestID = c.Optional("sent-request-id").Uint()
		s.Timeout = c.Optional("retry-timeout").Duration()
	default:
		s.RequestID = c.Optional("received-request-id").Uint()
		s.Timeout = c.Optional("timeout").Duration()
	}
	return c.Err
}

func (s *SlowReadIndex) setError(text kubelog.Text) {
	raftErrors.Lock()
	defer raftErrors.Unlock()
	s.Error = raftErrors.String(text)
}
