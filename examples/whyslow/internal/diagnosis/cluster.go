package diagnosis

import (
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// A cluster is a timeline, and what its logs cover.
type cluster struct {
	*timeline.Timeline
	etcd         []*timeline.Process // in the order of their first lines
	coverage     []coverage          // of each member that has a log
	size         int                 // members of etcd, with a log or without
	unlogged     int
	hasAPIServer bool
}

func newCluster(t *timeline.Timeline) *cluster {
	c := &cluster{Timeline: t}
	for _, p := range t.Processes {
		if c.hasAPIServer = c.hasAPIServer || p.IsAPIServer; p.IsEtcd {
			c.etcd = append(c.etcd, p)
		}
	}
	slices.SortStableFunc(c.etcd, func(p, q *timeline.Process) int { return p.First.Compare(q.First) })
	index := map[string]int{}
	for _, p := range c.etcd {
		if _, known := index[p.Member]; !known {
			index[p.Member], c.coverage = len(c.coverage), append(c.coverage, coverage{member: p.Member})
		}
		c.coverage[index[p.Member]].add(p)
	}
	// Logs that never say whose they are may be several of one member.
	if c.size = len(t.Members); c.size == 0 {
		c.size = len(c.coverage)
	}
	c.unlogged = max(c.size-len(c.coverage), 0)
	return c
}

// A coverage is the stretches of time for which there is a log of one member.
type coverage struct {
	member   string
	from, to []time.Time
}

func (c *coverage) add(p *timeline.Process) {
	// A healthy member logs little, but at least a compaction every five minutes.
	const longestSilence = 6 * time.Minute
	to := p.Last.Add(longestSilence)
	if last := len(c.to) - 1; last < 0 || p.First.After(c.to[last]) {
		c.from, c.to = append(c.from, p.First), append(c.to, to)
	} else if to.After(c.to[last]) {
		c.to[last] = to
	}
}

func (c *coverage) reaches(start, end time.Time) bool {
	i := sort.Search(len(c.to), func(i int) bool { return c.to[i].After(start) })
	return i < len(c.to) && !c.from[i].After(end)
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
