package timeline

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
)

// maxMembers is far more than a cluster has, even over years.
const maxMembers = 64

func (s *scanner) startupStep(e *kubelog.Event, r *etcdlog.Startup) {
	if r.Action == etcdlog.StartupBegan {
		s.joiner.Flush() // what it holds is of the process before
		s.restart(e.Origin).started = e.Time
		s.note(e, Fact{Kind: Started})
	}
	p := s.process(e.Origin)
	if len(r.Name) > 0 {
		p.name = s.word(r.Name)
	}
	s.meet(p, r.Member)
}

// meet notes that p is the member id, if that is not 0.
func (s *scanner) meet(p *Process, id etcdlog.MemberID) {
	if id != 0 {
		p.ID = id
		s.hearOf(id)
	}
}

func (s *scanner) hearOf(id etcdlog.MemberID) {
	if id != 0 && len(s.members) < maxMembers {
		s.members[id] = true
	}
}

func (s *scanner) raftStep(e *kubelog.Event, r *etcdlog.Raft) {
	p := s.process(e.Origin)
	s.meet(p, r.Member)
	s.hearOf(r.Leader)
	if r.Action == etcdlog.RaftLeaderElected || r.Action == etcdlog.RaftLeaderChanged {
		p.joined = true
		s.note(e, Fact{Kind: LeaderElected, Peer: r.Leader})
	}
	if r.Action == etcdlog.RaftTransferring {
		s.note(e, Fact{Kind: Handover, Peer: r.Peer})
	}
	if p.isComingOrGoing(e.Time) {
		return
	}
	switch r.Action {
	case etcdlog.RaftLeaderChanged:
		s.note(e, Fact{Kind: LeaderLost, Peer: r.Peer})
	case etcdlog.RaftLeaderLost:
		s.note(e, Fact{Kind: LeaderLost, Peer: r.Leader})
	case etcdlog.RaftElectionStarted:
		s.note(e, Fact{Kind: Campaign})
	case etcdlog.RaftSteppedDown:
		s.note(e, Fact{Kind: SteppedDown})
	case etcdlog.RaftVoteRefused:
		s.note(e, Fact{Kind: VoteRefused, Peer: r.Peer})
	}
}

func (s *scanner) peerNews(e *kubelog.Event, r *etcdlog.Peer) {
	p := s.process(e.Origin)
	s.meet(p, r.Member)
	if s.hearOf(r.Peer); r.Action == etcdlog.PeerRemoved {
		delete(s.members, r.Peer)
	}
	if e.Level >= kubelog.LevelWarn {
		s.loops.see(e, r)
	}
	if p.isComingOrGoing(e.Time) {
		return
	}
	// A host that is up closes the connections of a process that has died. Only
	// silence can be the network's doing.
	switch r.Action {
	case etcdlog.PeerLost, etcdlog.PeerInactive, etcdlog.PeerUnhealthy:
		if containsAny(r.Error, "EOF", "connection reset", "connection refused", "broken pipe") {
			s.note(e, Fact{Kind: PeerClosed, Peer: r.Peer, Error: s.word(r.Error)})
		} else if len(r.Error) > 0 {
			s.note(e, Fact{Kind: PeerSilent, Peer: r.Peer, Error: s.word(r.Error)})
		} else if r.Action == etcdlog.PeerInactive {
			s.note(e, Fact{Kind: PeerInactive, Peer: r.Peer})
		}
	case etcdlog.PeerDropped:
		s.note(e, Fact{Kind: PeerSilent, Peer: r.Peer, Error: "messages to it are dropped"})
	}
}

func containsAny(text []byte, parts ...string) bool {
	for _, part := range parts {
		if bytes.Contains(text, []byte(part)) {
			return true
		}
	}
	return false
}
