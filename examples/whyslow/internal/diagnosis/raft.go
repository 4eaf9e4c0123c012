package diagnosis

import (
	"fmt"
	"slices"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// The rules in this file find causes between the members of etcd.

const (
	electionTime = 3 * time.Second  // for a member that has started to serve again
	backOff      = 20 * time.Second // before the kubelet or systemd restarts one
)

// deadLeader: an election alone proves nothing. The leader has died if it logs no
// more, and its peers saw its connections close or it started anew. If it only fell
// silent, its host or its network may have gone instead.
func deadLeader(s scene) *Finding {
	lost := s.during(timeline.LeaderLost)
	if len(lost) == 0 {
		return restartedLeader(s)
	}
	leader, name := lost[0].Peer, s.peer(lost[0])
	stopped := s.around(timeline.Stopped).Where(loggedBy(name))
	closed, silent := s.brokenConnections(lost[0])
	restarted := s.Of(timeline.Started).Between(s.Start, s.End.Add(backOff)).Where(loggedBy(name))
	if len(stopped) == 0 && (s.livedThrough(name, lost[0].End) || s.lostAlone() != "" || len(closed)+len(silent)+len(restarted) == 0) {
		return nil
	}
	f := &Finding{
		Cause: LeaderLoss, Confidence: Certain, Culprit: name,
		Summary:  fmt.Sprintf("etcd's leader, %s, went down, and requests waited for a new one to be elected.", name),
		Evidence: cite(stopped, closed, silent, lost.Where(about(leader)), s.during(timeline.EtcdRequest), restarted),
	}
	if len(stopped)+len(closed)+len(restarted) == 0 {
		f.Confidence, f.Also, f.Missing = Likely, []Cause{Network, Stall}, s.missingEtcd()
	}
	return f
}

// brokenConnections returns how the connections to a lost leader ended. Where a line
// gives no reason, its time does: silence breaks one after 5 s, long after the election.
func (s scene) brokenConnections(lost *timeline.Fact) (closed, silent timeline.Facts) {
	closed = s.around(timeline.PeerClosed).Where(about(lost.Peer))
	silent = s.around(timeline.PeerSilent).Where(about(lost.Peer))
	for _, f := range s.around(timeline.PeerInactive).Where(about(lost.Peer)) {
		if f.End.Before(lost.End.Add(time.Second)) { // the election's time may be cut to whole seconds
			closed = append(closed, f)
		} else {
			silent = append(silent, f)
		}
	}
	return closed, silent
}

// restartedLeader is deadLeader where no other member is there to tell: one that
// was leading starts anew in the midst of the trouble.
func restartedLeader(s scene) *Finding {
	for _, start := range s.Of(timeline.Started).Between(s.Start, s.End.Add(electionTime)) {
		name := start.Process.Member
		before := s.Of(timeline.LeaderElected).Between(s.Facts[0].Start, s.Start).Where(loggedBy(name))
		if len(before) > 0 && s.peer(before[len(before)-1]) == name {
			subject, culprit := s.blame(name)
			return &Finding{
				Cause: LeaderLoss, Confidence: Likely, Culprit: culprit,
				Summary:  fmt.Sprintf("%s went down while it was the leader, and started again.", subject),
				Evidence: cite(timeline.Facts{start}, s.during(timeline.EtcdFailure), s.during(timeline.APIRequest)),
			}
		}
	}
	return nil
}

// cutOffMember: a member that cannot hear the others runs well enough to say so.
// As leader it steps down; as follower it calls elections that nobody joins, while
// the others keep their leader.
func cutOffMember(s scene) *Finding {
	const hopeless = 3 // a split vote takes two rounds
	steppedDown, campaigns, refused := s.during(timeline.SteppedDown), s.around(timeline.Campaign), s.around(timeline.VoteRefused)
	name, _ := campaigns.Most(member)
	switch absent, refusals := refused.Most(s.peer); {
	case len(steppedDown) > 0:
		name = member(steppedDown[0])
	case s.campaignsAlone(name) >= hopeless:
	case s.lostAlone() != "" && len(s.during(timeline.LateHeartbeat)) == 0:
		name = s.lostAlone()
	case refusals.Count() >= 2*hopeless && !slices.Contains(s.witnesses(), absent):
		name = absent
	default:
		return nil
	}
	isIt := func(f *timeline.Fact) bool { return s.peer(f) == name }
	f := &Finding{
		Cause: Network, Confidence: Likely, Culprit: name,
		Summary: fmt.Sprintf("etcd member %s was cut off from its peers, and could not serve without a leader.", name),
		Evidence: cite(steppedDown, campaigns.Where(loggedBy(name)), refused.Where(isIt), s.around(timeline.PeerSilent).Where(isIt),
			s.during(timeline.EtcdRequest).Where(loggedBy(name)), s.during(timeline.APIRequest).Waiting(timeline.WaitEtcd)),
	}
	if len(steppedDown) > 0 && s.staysLeaderless(steppedDown[0].End) {
		f.Culprit = ""
		f.Summary = "The network between etcd's members was too slow or broken for any of them to lead."
	}
	// It is alone too if the others have died.
	if closed := s.around(timeline.PeerClosed).Where(loggedBy(name)); len(closed) > 0 &&
		closed[0].End.Before(s.Start.Add(electionTime)) && !s.livedThrough(s.peer(closed[0]), closed[0].End) {
		f.Cause, f.Culprit, f.Also, f.Missing = LeaderLoss, s.peer(closed[0]), []Cause{Network}, s.missingEtcd()
		f.Summary = fmt.Sprintf("etcd member %s lost its quorum, because too many of its peers went down.", name)
		f.Evidence = append(cite(closed), f.Evidence...)
	}
	return f
}

// slowPeers: request after request waits for raft and is then served, yet no member
// is slow in its own work, and the leader's heartbeats leave on time. A slow disk or
// CPU would show in both.
func slowPeers(s scene) *Finding {
	requests := s.during(timeline.EtcdRequest)
	waits := requests.Where(func(f *timeline.Fact) bool { // capnslog has no steps, and logs only reads that waited
		return f.Error == "" && (f.Wait == timeline.WaitRaft || f.Wait == timeline.WaitUnknown && f.Op == "range")
	})
	local := requests.Waiting(timeline.WaitStore, timeline.WaitNowhere).Moments() + 2*s.during(timeline.LateHeartbeat).Moments()
	moments, enough := waits.Moments(), 5
	if len(s.during(timeline.LeaderLost)) > 0 { // an election lets requests go in several waves
		enough = 12
	}
	if s.size < 2 || moments < enough || local > 1+moments/20 {
		return nil
	}
	f := &Finding{
		Cause: Network, Confidence: Likely, Missing: s.missingEtcd(),
		Summary:  "The network between etcd's members was slow: requests waited for agreement, while no member was slow itself.",
		Evidence: cite(waits, s.during(timeline.ReadIndexWait), s.around(timeline.PeerSilent), s.during(timeline.APIRequest)),
	}
	if name, onOne := waits.Most(member); f.Missing != "" {
		f.Confidence, f.Also = Possible, []Cause{Disk, Stall}
	} else if 10*onOne.Count() >= 9*waits.Count() { // its own link, unless it is the only one that gets requests
		f.Confidence, f.Also, f.Culprit = Possible, []Cause{Disk, Stall}, name
	}
	return f
}

// pausedLeader: the leader's heartbeats are late, or it is voted out without having
// died, and all that waited is let go at once. etcd's warning blames the disk, but
// a disk is seldom slow for just one sync.
func pausedLeader(s scene) *Finding {
	late, lost := s.during(timeline.LateHeartbeat), s.during(timeline.LeaderLost)
	requests := s.during(timeline.EtcdRequest)
	name, _ := late.Most(member)
	switch {
	case late.Moments() > 2:
		return nil
	case len(lost) > 0 && (name == "" || name == s.peer(lost[0])):
		name = s.peer(lost[0])
	case len(late) == 0 || requests.Moments() > 3:
		return nil
	}
	f := &Finding{
		Cause: Stall, Confidence: Likely, Also: []Cause{Disk}, Culprit: name,
		Summary:  fmt.Sprintf("etcd's leader, %s, stopped for a moment: it was frozen, or short of CPU, or held up by its disk.", name),
		Evidence: cite(late, lost, requests, s.during(timeline.APIRequest).Waiting(timeline.WaitEtcd)),
	}
	if len(late) == 0 {
		f.Confidence, f.Also = Possible, []Cause{Disk, Network}
	}
	if !slices.Contains(s.witnesses(), name) {
		f.Cause, f.Also, f.Culprit, f.Missing = Unknown, []Cause{Disk, Stall}, "", s.missingEtcd()
		f.Summary = fmt.Sprintf("etcd's leader, %s, was voted out, and only its own log can say why.", name)
	}
	return f
}
