package diagnosis

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// A cluster is a timeline, and what its logs cover.
type cluster struct {
	*timeline.Timeline
	roles      fact.Role       // of which there is a log
	etcd       []*fact.Process // in the order of their first lines
	logged     []string        // the members of which there is a log
	size       int             // members of etcd, with a log or without
	isExcerpt  bool            // see excerpt.go
	loops      []fact.Facts    // the exits of each program that keeps ending
	aggregated map[string]bool // the API groups that other servers serve
}

func newCluster(t *timeline.Timeline) *cluster {
	c := &cluster{Timeline: t, loops: crashLoops(t.Exits), aggregated: aggregatedGroups(t), isExcerpt: isExcerpt(t)}
	for _, p := range t.Processes {
		c.roles |= p.Roles
		if p.Is(fact.Etcd) {
			c.etcd = append(c.etcd, p)
			c.logged = append(c.logged, p.Member)
		}
	}
	slices.SortStableFunc(c.etcd, func(p, q *fact.Process) int { return p.Start.Compare(q.Start) })
	slices.Sort(c.logged)
	c.logged = slices.Compact(c.logged)
	// Logs that never say whose they are may be several of one member.
	c.size = len(t.Members)
	if c.size == 0 {
		c.size = len(c.logged)
	}
	return c
}

func (c *cluster) has(roles fact.Role) bool { return c.roles&roles != 0 }

// usesKine reports whether there is no etcd to ask about.
func (c *cluster) usesKine() bool {
	return !c.has(fact.Etcd) && (c.has(fact.Kine|fact.K3s) || slices.ContainsFunc(c.Endpoints, isKine))
}

func isKine(address string) bool { return strings.Contains(address, "kine") }

// longestSilence is how far past its last line a log is taken to reach. A healthy
// member logs little, but at least a compaction every five minutes.
const longestSilence = 6 * time.Minute

// witnessesOf returns the members whose logs reach a period.
func (c *cluster) witnessesOf(period fact.Period) (members []string) {
	for _, p := range c.etcd {
		reach := fact.Period{Start: p.Start, End: p.End.Add(longestSilence)}
		if reach.Meets(period) && !slices.Contains(members, p.Member) {
			members = append(members, p.Member)
		}
	}
	return members
}

// missingStore names the logs of etcd or kine that do not reach a period, if any.
func (c *cluster) missingStore(period fact.Period) string {
	witnesses := c.witnessesOf(period)
	switch {
	case c.usesKine() && c.has(fact.Kine|fact.K3s):
		return ""
	case c.usesKine():
		return "kine's log"
	case len(c.etcd) == 0:
		return "etcd's log"
	case len(witnesses) == 0:
		return "etcd's log for that time (if it is here, check -zone and -year)"
	case len(witnesses) >= len(c.Members):
		return ""
	}
	var absent []string
	for id := range c.Members {
		if name := c.MemberName(id); !slices.Contains(witnesses, name) {
			absent = append(absent, name)
		}
	}
	if len(absent)+len(witnesses) > len(c.Members) { // a log that was given does not say which it is
		return "the logs of etcd's other members"
	}
	absent = slices.DeleteFunc(absent, func(name string) bool { return slices.Contains(c.logged, name) })
	if len(absent) == 0 {
		return "what the other members logged at that time (their logs here do not reach it)"
	}
	slices.Sort(absent)
	return "the log of etcd member " + strings.Join(absent, " and ")
}

// missing names the first of the logs in needs that is not here.
func (c *cluster) missing(needs fact.Role, period fact.Period) string {
	switch {
	case needs&fact.Etcd != 0 && c.missingStore(period) != "":
		return c.missingStore(period)
	case needs&fact.APIServer != 0 && !c.has(fact.APIServer|fact.Audit|fact.K3s):
		return "kube-apiserver's log"
	case needs&fact.Audit != 0 && !c.has(fact.Audit):
		return "the audit log"
	}
	return ""
}

// covered returns the period of the logs that can show harm.
func (c *cluster) covered() (period fact.Period) {
	for _, p := range c.Processes {
		if p.Is(fact.Servers) {
			period.Include(p.Period)
		}
	}
	return period
}

// caveats returns what the logs behind a verdict cannot show.
func (c *cluster) caveats(verdict *Finding) (caveats []string) {
	for _, group := range c.neverUp() {
		caveats = append(caveats, fmt.Sprintf("The API group %s was not available from the start, and no client is seen to need it.", group))
	}
	if verdict.Cause != None {
		return caveats
	}
	if !c.has(fact.Audit) && len(c.Of(fact.TracedRequest)) == 0 {
		caveats = append(caveats, "There is no audit log. Without it, Kubernetes 1.31 and later show floods, slow webhooks, "+
			"large lists and pauses of a few seconds only at -v=2 or more, if at all.")
	}
	if !c.has(fact.Etcd) && !c.usesKine() {
		caveats = append(caveats, "There is no log of etcd, which would show waits from 100 ms; the apiserver's start at 500 ms.")
	} else if unlogged := c.size - len(c.logged); unlogged > 0 {
		caveats = append(caveats, fmt.Sprintf("There is no log of %d of etcd's %d members.", unlogged, c.size))
	}
	if !c.has(fact.APIServer | fact.Audit | fact.K3s) {
		caveats = append(caveats, "There is no log of kube-apiserver, the only one to show webhooks, conflicts and a frozen etcd.")
	}
	return caveats
}
