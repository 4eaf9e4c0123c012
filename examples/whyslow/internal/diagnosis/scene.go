package diagnosis

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// A cluster is a timeline, and what its logs cover.
type cluster struct {
	*timeline.Timeline
	etcd         []*timeline.Process
	unlogged     int // members of etcd without a log
	size         int // members of etcd, with a log or without
	hasAPIServer bool
}

func newCluster(t *timeline.Timeline) *cluster {
	c := &cluster{Timeline: t}
	logged := map[string]bool{}
	for _, p := range t.Processes {
		if c.hasAPIServer = c.hasAPIServer || p.IsAPIServer; p.IsEtcd {
			c.etcd, logged[p.Member] = append(c.etcd, p), true
		}
	}
	c.size = max(len(t.Members), len(logged))
	c.unlogged = c.size - len(logged)
	return c
}

// quiet returns the finding for logs that show no trouble.
func (c *cluster) quiet(trifles bool) Finding {
	f := Finding{Cause: None, Confidence: Likely, Summary: "Nothing was slow, and no request failed."}
	if trifles {
		f.Summary = "Nothing was wrong beyond a hiccup or the work of starting up."
	}
	if len(c.etcd) == 0 || c.unlogged > 0 || !c.hasAPIServer {
		f.Confidence = Possible
	}
	if len(c.etcd) == 0 && !c.hasAPIServer {
		f.Cause, f.Summary = Unknown, "These logs show nothing slow, but they are not the ones that would."
		f.Missing = "the logs of etcd and kube-apiserver"
	}
	return f
}

func (c *cluster) caveats() []string {
	caveats := []string{"Kubernetes 1.31 and later print the traces of slow requests only at -v=2 or more."}
	if len(c.etcd) == 0 {
		caveats = append(caveats, "There is no log of etcd, which would show waits from 100 ms; the apiserver's start at 500 ms.")
	}
	if c.unlogged > 0 {
		caveats = append(caveats, fmt.Sprintf("There is no log of %d of etcd's %d members.", c.unlogged, c.size))
	}
	if !c.hasAPIServer {
		caveats = append(caveats, "There is no log of kube-apiserver, the only one to show webhooks, conflicts and a frozen etcd.")
	}
	return caveats
}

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

// witnesses returns the members whose logs reach the episode. A healthy member
// logs little, but at least a compaction every five minutes.
func (s scene) witnesses() (members []string) {
	const longestSilence = 6 * time.Minute
	for _, p := range s.etcd {
		if !p.First.After(s.End) && s.Start.Sub(p.Last) < longestSilence && !slices.Contains(members, p.Member) {
			members = append(members, p.Member)
		}
	}
	return members
}

// livedThrough reports whether a member went on logging after t without a restart.
func (s scene) livedThrough(member string, t time.Time) bool {
	restarts := s.Of(timeline.Started).Between(t, t.Add(backOff)).Where(loggedBy(member))
	return slices.ContainsFunc(s.etcd, func(p *timeline.Process) bool {
		if len(restarts) > 0 && !p.First.Before(restarts[0].Start) {
			return false // the new process, in this log or a rotated one
		}
		return p.Member == member && p.Last.After(t) && p.First.Before(t.Add(backOff))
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
