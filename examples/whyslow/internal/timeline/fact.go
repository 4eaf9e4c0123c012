package timeline

import (
	"cmp"
	"time"

	"github.com/kubelog/kubelog/etcdlog"
)

// A Fact is something that a log says and that bears on slowness.
type Fact struct {
	Kind Kind
	Wait Wait // for a request
	// Bulk marks a read of many objects, and Retried a write that lost the race for
	// its object and had to start again.
	Bulk, Retried bool
	guessedZone   bool

	// Count is 1, unless there were too many facts to keep apart. Then Start, End
	// and Total cover them all, Object is set if they share it, and the rest
	// describes the slowest.
	Count       int
	Start, End  time.Time
	Took, Total time.Duration

	Process *Process
	Line    int64

	Op, Resource string
	Object       string // an etcd key or a URL
	Client       string // a user agent
	Webhook      string
	Error        string
	Bytes        int64            // of the response
	Peer         etcdlog.MemberID // as the Kind says
	Detail       *Detail          // may be nil
}

// compare orders facts by time, and ties the same way in every run.
func (f *Fact) compare(g *Fact) int {
	if c := f.Start.Compare(g.Start); c != 0 {
		return c
	}
	return f.comparePlace(g)
}

func (f *Fact) comparePlace(g *Fact) int {
	return cmp.Or(cmp.Compare(f.Process.Source, g.Process.Source), cmp.Compare(f.Line, g.Line), cmp.Compare(f.Kind, g.Kind))
}

// A Kind is a sort of fact.
type Kind uint8

// Symptoms, which make up episodes, and from LeaderElected on the clues that only
// help to explain them.
const (
	EtcdRequest   Kind = iota // slow, by etcd's account
	APIRequest                // slow, by the apiserver's
	SQL                       // a slow statement in kine
	EtcdFailure               // a call to etcd timed out or found no leader
	APITimeout                // the apiserver gave up on a request
	WebhookFailed             // a call to Webhook got no answer
	NoSpace                   // the alarm, or a write that it refused
	SlowSync
	LateHeartbeat
	ReadIndexWait
	LeaderLost // which was Peer
	Campaign
	SteppedDown
	LockLost // by a component

	LeaderElected // which is Peer
	VoteRefused   // to Peer
	PeerClosed    // Peer's end of a connection is gone
	PeerSilent    // Peer does not answer
	PeerInactive  // one or the other: capnslog does not say
	Started
	Stopped // on request
	Handover
	Defrag

	// Kinds is how many there are.
	Kinds
)

var kindNames = [Kinds]string{
	EtcdRequest: "slow etcd request", APIRequest: "slow API request", SQL: "slow SQL",
	EtcdFailure: "call to etcd failed", APITimeout: "request timed out", WebhookFailed: "webhook failed",
	NoSpace: "database full", SlowSync: "slow fdatasync", LateHeartbeat: "late heartbeat",
	ReadIndexWait: "no answer from the leader", LeaderLost: "leader lost", Campaign: "election called",
	SteppedDown: "leader stepped down", LockLost: "lock lost", LeaderElected: "leader elected",
	VoteRefused: "vote refused", PeerClosed: "peer closed its connection", PeerSilent: "peer does not answer",
	PeerInactive: "peer inactive", Started: "started", Stopped: "told to stop", Handover: "leader hands over", Defrag: "defragmentation",
}

func (k Kind) String() string { return kindNames[k] }

// IsSymptom reports whether such a fact means that something is wrong.
func (k Kind) IsSymptom() bool { return k < LeaderElected }

// IsRequest reports whether such a fact is a slow request.
func (k Kind) IsRequest() bool { return k <= SQL }

// A Wait is where a request spent its time.
type Wait uint8

// etcd has the waits up to WaitNowhere, and the apiserver the rest.
const (
	WaitUnknown Wait = iota
	WaitRaft         // for the log to be synced and a quorum to answer
	WaitStore        // in the member's own index, database or locks
	WaitNowhere      // between the steps of its trace
	WaitEtcd         // for storage
	WaitWebhook      // for admission
	WaitOwnWork      // decoding, encoding and sending
	numberOfWaits
)
