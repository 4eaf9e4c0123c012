package etcdlog

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// Raft is a step in an election, or a change of leader or of voters.
//
//	raft.node: a1b2c3d4e5f60718 changed leader from b7e1f00d42c9a35 to 3c5d7e9f10213243 at term 13
//	a1b2c3d4e5f60718 became pre-candidate at term 11
//
// Each member logs its own view. For one Member, the leader has changed at each RaftLeaderChanged, and
// at a RaftLeaderElected whose Leader is not the last one known, which a RaftLeaderLost tells too.
// If none is known, it is the first election, which every member logs when it starts. The Example counts so.
type Raft struct {
	_      struct{}
	Action RaftAction
	// Member wrote the line.
	Member MemberID
	// Leader is the new leader, or for RaftLeaderLost the one that was lost.
	Leader MemberID
	// Peer is the other party, as the Action's comment says.
	Peer MemberID
	// Term is Member's, if the line says. 0 is a term too, so TermMissing marks a damaged line that has lost it.
	Term        uint64 `attr:",if=hasTerm()"`
	TermMissing bool   `attr:"-"`
	// PreVote marks the votes of a trial election, which leaves the term as it is.
	PreVote bool `attr:",if=isVote()"`
	// Took is set for RaftTransferred.
	Took time.Duration
	// Voters and Learners are set for RaftConfigured.
	Voters, Learners []MemberID `attr:",list=memberIDs"`
}

// A RaftAction is what happened in a [Raft] record.
type RaftAction string

// The actions of a [Raft] record.
const (
	RaftLeaderElected RaftAction = "leader_elected" // Member has a leader, and had none. Most changes are logged so
	RaftLeaderChanged RaftAction = "leader_changed" // from Peer to Leader, with no time between them
	RaftLeaderLost    RaftAction = "leader_lost"
	RaftNoLeader      RaftAction = "no_leader"    // a request was dropped for want of one
	RaftSteppedDown   RaftAction = "stepped_down" // the leader no longer hears from a quorum
	RaftTransferring  RaftAction = "transferring" // the leader starts to hand over to Peer
	RaftTransferred   RaftAction = "transferred"  // from Peer to Leader

	RaftBecameFollower     RaftAction = "became_follower"
	RaftBecamePreCandidate RaftAction = "became_pre_candidate"
	RaftBecameCandidate    RaftAction = "became_candidate"
	RaftBecameLeader       RaftAction = "became_leader"

	RaftElectionStarted RaftAction = "election_started"
	RaftVoteRequested   RaftAction = "vote_requested" // of Peer
	RaftVoteWon         RaftAction = "vote_won"       // one vote: Peer voted for Member
	RaftVoteLost        RaftAction = "vote_lost"      // one vote: Peer voted against it
	RaftVoteCast        RaftAction = "vote_cast"      // Member voted for Peer
	RaftVoteRefused     RaftAction = "vote_refused"   // it rejected or ignored Peer's request
	RaftHigherTerm      RaftAction = "higher_term"    // Peer is in a later term

	RaftConfigured RaftAction = "configured"
)

var raftWordings = phrase.NewTable(map[string]RaftAction{
	"elected leader ":                         RaftLeaderElected,
	"changed leader from ":                    RaftLeaderChanged,
	"lost leader ":                            RaftLeaderLost,
	"no leader":                               RaftNoLeader,
	"stepped down to follower":                RaftSteppedDown,
	"starts to transfer leadership to ":       RaftTransferring,
	"finished leadership transfer from ":      RaftTransferred,
	"became follower":                         RaftBecameFollower,
	"became pre-candidate":                    RaftBecamePreCandidate,
	"became candidate":                        RaftBecameCandidate,
	"became leader":                           RaftBecameLeader,
	"is starting a new election":              RaftElectionStarted,
	"sent MsgVote request to ":                RaftVoteRequested,
	"sent MsgPreVote request to ":             RaftVoteRequested,
	"received MsgVoteResp from ":              RaftVoteWon,
	"received MsgPreVoteResp from ":           RaftVoteWon,
	"received MsgVoteResp rejection from ":    RaftVoteLost,
	"received MsgPreVoteResp rejection from ": RaftVoteLost,
	"cast MsgVote for ":                       RaftVoteCast,
	"cast MsgPreVote for ":                    RaftVoteCast,
	"rejected MsgVote from ":                  RaftVoteRefused,
	"rejected MsgPreVote from ":               RaftVoteRefused,
	"ignored MsgVote from ":                   RaftVoteRefused,
	"ignored MsgPreVote from ":                RaftVoteRefused,
	"received a Msg":                          RaftHigherTerm,
	"switched to configuration ":              RaftConfigured,
})

var raftCues = catalog.Cues{
	Start:          []string{"raft.node: ", "leadership transfer finished"},
	AfterFirstWord: append(raftWordings.Phrases(), "[logterm", "[term"),
}

// Parse fills in r from e, or returns [kubelog.ErrFormat] for another kind of event.
func (r *Raft) Parse(e *kubelog.Event) error {
	message := []byte(e.Message)
	if word.HasPrefix(message, "raft.node: ") {
		message = message[len("raft.node: "):]
	}
	if id, n := number.Hex(message); n > 0 && word.HasPrefix(message[n:], " ") {
		return r.parseText(e, MemberID(id), len(e.Message)-len(message)+n+1)
	}
	if !cursor.IsFirstLine(message, "leadership transfer finished") {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, nil)
	*r = Raft{Action: RaftTransferred, Member: localMember(&c)}
	r.Peer = memberID(c.Field("old-leader-member-id"))
	r.Leader = memberID(c.Field("new-leader-member-id"))
	r.Took = c.Field("took").Duration()
	return c.Err
}

// hasTerm tells the term 0 of a new member from a line that names none.
func (r *Raft) hasTerm() bool {
	return r.Action != RaftConfigured && r.Action != RaftSteppedDown && r.Action != RaftTransferred && !r.TermMissing
}

func (r *Raft) isVote() bool { return strings.HasPrefix(string(r.Action), "vote_") }

// parseText reads what follows the member's id, which may start with its state:
//
//	[logterm: 2, index: 9, vote: 0] cast MsgVote for b7e1f00d42c9a35 [logterm: 2, index: 9] at term 3
func (r *Raft) parseText(e *kubelog.Event, id MemberID, at int) error {
	c := textAfter(e, at)
	var state []byte
	if word.HasPrefix(c.Rest, "[logterm") || word.HasPrefix(c.Rest, "[term") {
		state = c.Until("] ")
	}
	action, n := raftWordings.Match(c.Rest)
	if n == 0 {
		return kubelog.ErrFormat
	}
	*r = Raft{Action: action, Member: id}
	r.PreVote = bytes.Contains(c.Rest[:n], []byte("MsgPreVote"))
	c.Rest = c.Rest[n:]
	r.readParties(&c)
	switch action {
	case RaftSteppedDown:
	case RaftTransferred:
		r.Took = c.After("(took ", "took").Duration()
	case RaftConfigured:
		r.readConfiguration(&c)
	case RaftHigherTerm, RaftTransferring: // "[term: 3]" and "[term 3]"
		c.Rest = state
		r.Term = c.After(" ", "term").Uint()
	default:
		r.Term = c.After(" at term ", "term").Uint()
	}
	r.TermMissing = r.hasTerm() && r.Term == 0 && c.Err != nil
	return c.Err
}

func (r *Raft) readParties(c *cursor.Cursor) {
	switch r.Action {
	case RaftBecameLeader:
		r.Leader = r.Member
	case RaftLeaderElected, RaftLeaderLost:
		r.Leader = memberID(c.Next("leader"))
	case RaftLeaderChanged, RaftTransferred:
		r.Peer = memberID(c.Next("former leader"))
		r.Leader = memberID(c.After(" to ", "leader"))
	case RaftHigherTerm:
		r.Peer = memberID(c.After(" from ", "peer"))
	case RaftTransferring, RaftVoteRequested, RaftVoteWon, RaftVoteLost, RaftVoteCast, RaftVoteRefused:
		r.Peer = memberID(c.Next("peer"))
	}
}

// maxIDs bounds a list of members far above the size of any cluster.
const maxIDs = 1024

// readConfiguration reads "voters=(1 2) learners=(3)". While the voters change,
// the outgoing ones follow as "&&(1 4)"; they are left out.
//
// Up to 3.6 this is the one place where ids are decimal. In 3.7 they are hex,
// which shows in a letter, or else in the member's own id.
func (r *Raft) readConfiguration(c *cursor.Cursor) {
	if !c.Skip("voters=(") {
		c.Fail("voters", c.Rest)
		return
	}
	var buf [16]byte
	voters, own := c.Rest[:word.Index(c.Rest, 0, ')')], strconv.AppendUint(buf[:0], uint64(r.Member), 16)
	hasOwnHexID := len(own) > 8 && bytes.Contains(voters, own)
	hex := hasOwnHexID || bytes.ContainsAny(voters, "abcdef")
	r.Voters = readIDs(c, "voters", hex)
	if c.Past("learners=(") {
		r.Learners = readIDs(c, "learners", hex)
	}
}

func readIDs(c *cursor.Cursor, name string, hex bool) (ids []MemberID) {
	for ; c.Err == nil && !c.Skip(")"); c.Skip(" ") {
		var id uint64
		switch {
		case len(ids) == maxIDs:
			c.Fail(name, c.Rest)
		case hex:
			id = c.Next(name).Hex()
		default:
			id = c.Next(name).Uint()
		}
		if c.Err == nil {
			ids = arena.Append(c.Arena(), ids, MemberID(id))
		}
	}
	return ids
}
