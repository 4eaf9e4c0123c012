package diagnosis

import (
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// A scene is what a rule looks at: one episode, and what surrounds it.
type scene struct {
	*cluster
	*Episode
}

// during returns the facts of a kind that start within the episode.
func (s scene) during(k timeline.Kind) timeline.Facts { return s.Of(k).Between(s.Start, s.End) }

// around also returns those that are a few election timeouts away.
func (s scene) around(k timeline.Kind) timeline.Facts {
	const margin = 15 * time.Second
	return s.Of(k).Between(s.Start.Add(-margin), s.End.Add(margin))
}

// isPlanned reports whether this is an orderly change of leader that hurt nobody.
func (s scene) isPlanned() bool {
	harmless := func(f *timeline.Fact) bool {
		return f.Kind == timeline.LeaderLost || f.Kind == timeline.Campaign || f.Kind == timeline.SteppedDown
	}
	return len(s.around(timeline.Stopped))+len(s.around(timeline.Handover)) > 0 && len(s.Symptoms.Where(harmless)) == len(s.Symptoms)
}

// isStartUp reports whether this is the short rush with which a control plane starts.
func (s scene) isStartUp() bool {
	const rush = 10 * time.Second
	justStarted := len(s.Of(timeline.Started).Between(s.End.Add(-rush), s.End)) > 0
	ownRequests := s.APIRequests > 0 && len(s.during(timeline.APIRequest).Where(func(f *timeline.Fact) bool {
		return f.Client != "" && !strings.HasPrefix(f.Client, "kube-apiserver/")
	})) == 0
	mild := s.Max < 500*time.Millisecond || ownRequests && s.Max < 2*time.Second
	return justStarted && mild && s.End.Sub(s.Start) < rush/2 && s.Cause != Webhook && !s.isNeverRoutine()
}

// witnesses returns the members whose logs reach the episode.
func (s scene) witnesses() (members []string) {
	for _, c := range s.coverage {
		if c.reaches(s.Start, s.End) {
			members = append(members, c.member)
		}
	}
	return members
}

// livedThrough reports whether a member still logged at t or later, without a restart.
func (s scene) livedThrough(member string, t time.Time) bool {
	restarts := s.Of(timeline.Started).Between(t, t.Add(backOff)).Where(loggedBy(member))
	return slices.ContainsFunc(s.etcd, func(p *timeline.Process) bool {
		if len(restarts) > 0 && !p.First.Before(restarts[0].Start) {
			return false // the new process, in this log or a rotated one
		}
		return p.Member == member && !p.Last.Before(t) && p.First.Before(t.Add(backOff))
	})
}

// lostAlone returns the member that lost its leader while another follower kept it.
func (s scene) lostAlone() string {
	lost := s.around(timeline.LeaderLost)
	name, its := lost.Most(member)
	if len(s.during(timeline.LeaderLost)) == 0 || len(its) < len(lost) {
		return ""
	}
	leader := s.peer(its[0])
	if name == leader || !slices.ContainsFunc(s.witnesses(), func(m string) bool { return m != name && m != leader }) {
		return ""
	}
	return name
}

// staysLeaderless reports whether no member won an election for several rounds after t.
// Those that can hear each other need one or two, so the fault is not with one member.
func (s scene) staysLeaderless(t time.Time) bool {
	const rounds = 5 * time.Second
	elected := s.Of(timeline.LeaderElected).Between(t.Add(-electionTime), t.Add(rounds))
	return len(elected) == 0 && s.End.After(t.Add(rounds)) && s.missingEtcd() == ""
}

// seesLittle reports whether a member logs far fewer slow requests than each of the
// others. Requests are spread evenly, but one that is paused misses those that arrive meanwhile.
func (s scene) seesLittle(name string) bool {
	requests, witnesses := s.during(timeline.EtcdRequest), s.witnesses()
	own := requests.Where(loggedBy(name)).Count()
	return len(witnesses) > 1 && !slices.ContainsFunc(witnesses, func(other string) bool {
		return other != name && 2*requests.Where(loggedBy(other)).Count() <= 3*own
	})
}

// campaignsAlone counts the elections that a member called before any other missed
// the leader, if some are in this episode.
func (s scene) campaignsAlone(name string) int {
	if len(s.during(timeline.Campaign).Where(loggedBy(name))) == 0 {
		return 0
	}
	campaigns := s.around(timeline.Campaign).Where(loggedBy(name))
	for _, lost := range s.around(timeline.LeaderLost) {
		if member(lost) != name && !lost.End.Before(campaigns[0].Start.Add(-electionTime)) {
			return campaigns.Between(campaigns[0].Start, lost.End).Count()
		}
	}
	return campaigns.Count()
}

// missingEtcd names the logs of etcd that do not reach the episode, if any.
func (s scene) missingEtcd() string {
	witnesses := s.witnesses()
	switch {
	case len(s.etcd) == 0:
		return "etcd's log"
	case len(witnesses) == 0:
		return "etcd's log for that time (if it is here, check -zone and -year)"
	case len(witnesses) >= len(s.Members):
		return ""
	}
	var absent []string
	for id := range s.Members {
		if name := s.MemberName(id); !slices.Contains(witnesses, name) {
			absent = append(absent, name)
		}
	}
	slices.Sort(absent)
	return "the log of etcd member " + strings.Join(absent, " and ")
}

// blame returns how a sentence calls a member, and the culprit. The only member of
// a cluster is no more to blame than its cluster.
func (s scene) blame(member string) (subject, culprit string) {
	if s.size <= 1 || member == "" {
		return "etcd", ""
	}
	return "etcd member " + member, member
}

// cite returns the slowest of each list of facts as evidence.
func cite(lists ...timeline.Facts) (evidence []Evidence) {
	for _, facts := range lists {
		if f := facts.Slowest(); f != nil {
			evidence = append(evidence, Evidence{f, facts.Count()})
		}
	}
	return evidence
}

// The things to group facts by.
func member(f *timeline.Fact) string  { return f.Process.Member }
func client(f *timeline.Fact) string  { return f.Client }
func object(f *timeline.Fact) string  { return f.Object }
func webhook(f *timeline.Fact) string { return f.Webhook }

func (s scene) peer(f *timeline.Fact) string { return s.MemberName(f.Peer) }

func about(id etcdlog.MemberID) func(*timeline.Fact) bool {
	return func(f *timeline.Fact) bool { return f.Peer == id }
}

func loggedBy(name string) func(*timeline.Fact) bool {
	return func(f *timeline.Fact) bool { return f.Process.Member == name }
}
