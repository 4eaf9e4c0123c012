package etcdlog_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
)

// raftCase returns the case of a line that member A wrote.
func raftCase(message string, want etcdlog.Raft) recordtest.Case[etcdlog.Raft] {
	want.Member = memberA
	return recordtest.Case[etcdlog.Raft]{Log: zapLine(withIDs(message), ""), Want: want}
}

type ids = []etcdlog.MemberID

var raftCases = []recordtest.Case[etcdlog.Raft]{
	raftCase("raft.node: $A changed leader from $B to $C at term 13", etcdlog.Raft{Action: etcdlog.RaftLeaderChanged, Peer: memberB, Leader: memberC, Term: 13}),
	raftCase("raft.node: $A elected leader $B at term 7", etcdlog.Raft{Action: etcdlog.RaftLeaderElected, Leader: memberB, Term: 7}),
	raftCase("raft.node: $A lost leader $B at term 7", etcdlog.Raft{Action: etcdlog.RaftLeaderLost, Leader: memberB, Term: 7}),
	raftCase("$A became follower at term 0", etcdlog.Raft{Action: etcdlog.RaftBecameFollower}),
	raftCase("$A became pre-candidate at term 7", etcdlog.Raft{Action: etcdlog.RaftBecamePreCandidate, Term: 7}),
	raftCase("$A became candidate at term 7", etcdlog.Raft{Action: etcdlog.RaftBecameCandidate, Term: 7}),
	raftCase("$A became leader at term 7", etcdlog.Raft{Action: etcdlog.RaftBecameLeader, Leader: memberA, Term: 7}),
	raftCase("$A is starting a new election at term 7", etcdlog.Raft{Action: etcdlog.RaftElectionStarted, Term: 7}),
	raftCase("$A stepped down to follower since quorum is not active", etcdlog.Raft{Action: etcdlog.RaftSteppedDown}),
	raftCase("$A no leader at term 7; dropping index reading msg", etcdlog.Raft{Action: etcdlog.RaftNoLeader, Term: 7}),
	raftCase("$A received MsgVoteResp from $B at term 7", etcdlog.Raft{Action: etcdlog.RaftVoteWon, Peer: memberB, Term: 7}),
	raftCase("$A received MsgPreVoteResp rejection from $B at term 7", etcdlog.Raft{Action: etcdlog.RaftVoteLost, Peer: memberB, Term: 7, PreVote: true}),
	raftCase("$A [logterm: 2, index: 9] sent MsgPreVote request to $B at term 7", etcdlog.Raft{Action: etcdlog.RaftVoteRequested, Peer: memberB, Term: 7, PreVote: true}),
	raftCase("$A [logterm: 2, index: 9, vote: $C] cast MsgVote for $B [logterm: 2, index: 9] at term 7", etcdlog.Raft{Action: etcdlog.RaftVoteCast, Peer: memberB, Term: 7}),
	raftCase("$A [logterm: 2, index: 9, vote: 0] ignored MsgVote from $B [logterm: 2, index: 9] at term 7: lease is not expired (remaining ticks: 3)",
		etcdlog.Raft{Action: etcdlog.RaftVoteRefused, Peer: memberB, Term: 7}),
	raftCase("$A [term: 7] received a MsgVote message with higher term from $B [term: 8]", etcdlog.Raft{Action: etcdlog.RaftHigherTerm, Peer: memberB, Term: 7}),
	raftCase("$A [term 7] starts to transfer leadership to $B", etcdlog.Raft{Action: etcdlog.RaftTransferring, Peer: memberB, Term: 7}),
	raftCase("$A finished leadership transfer from $A to $B (took 500ms)", etcdlog.Raft{Action: etcdlog.RaftTransferred, Peer: memberA, Leader: memberB, Took: 500 * ms}),
	raftCase("$A switched to configuration voters=()", etcdlog.Raft{Action: etcdlog.RaftConfigured}),
	raftCase("$A switched to configuration voters=(255 11651590505119483672)&&(1) learners=(16)",
		etcdlog.Raft{Action: etcdlog.RaftConfigured, Voters: ids{0xff, memberA}, Learners: ids{0x10}}),
	raftCase("$A switched to configuration voters=($B $A) learners=(16)", etcdlog.Raft{Action: etcdlog.RaftConfigured, Voters: ids{memberB, memberA}, Learners: ids{0x16}}),
	{
		Log:  "1234567890123456 switched to configuration voters=(1234567890123456)",
		Want: etcdlog.Raft{Action: etcdlog.RaftConfigured, Member: 0x1234567890123456, Voters: ids{0x1234567890123456}},
	}, {
		Log:  withIDs("raft2020/03/07 09:15:02 INFO: $A became follower at term 3"),
		Want: etcdlog.Raft{Action: etcdlog.RaftBecameFollower, Member: memberA, Term: 3},
	}, {
		Log:  zapLine("leadership transfer finished", withIDs(`"local-member-id":"$A","old-leader-member-id":"$A","new-leader-member-id":"$B","took":"500ms"`)),
		Want: etcdlog.Raft{Action: etcdlog.RaftTransferred, Member: memberA, Peer: memberA, Leader: memberB, Took: 500 * ms},
	},
	{Log: "raft.node: 1 elected leader cp-2 at term 7", Want: etcdlog.Raft{Action: etcdlog.RaftLeaderElected, Member: 1, Term: 7}, Bad: "leader"},
	{Log: "1 became candidate at term", Want: etcdlog.Raft{Action: etcdlog.RaftBecameCandidate, Member: 1, TermMissing: true}, Bad: "term"},
	{Log: "1 switched to configuration voters=(1 2", Want: etcdlog.Raft{Action: etcdlog.RaftConfigured, Member: 1, Voters: ids{1, 2}}, Bad: "voters"},
}

func TestRaft(t *testing.T) {
	recordtest.Run(t, raftCases, "added 3 rows", "1 has received 1 MsgVoteResp votes and 0 vote rejections", "raft.node: who knows")
}

func TestRaftBoundsVoters(t *testing.T) {
	var r etcdlog.Raft
	err := r.Parse(recordtest.Event(t, "1 switched to configuration voters=("+strings.Repeat("2 ", 5000)+"2)"))
	require.ErrorContains(t, err, "bad voters")
	require.Len(t, r.Voters, 1024)
}
