package timeline

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/examples/internal/input"
)

// A Process is one run of a program, as far as one log shows it. In k3s, one is
// both etcd and the apiserver.
type Process struct {
	kubelog.Origin
	// Place is the best name for where it ran: a pod, a host or a file.
	Place string

	IsAPIServer, IsEtcd bool

	// The rest is for etcd. Member is its name, or else its Place.
	ID          etcdlog.MemberID
	Member      string
	First, Last time.Time // of its lines

	name             string
	started          time.Time
	joined, stopping bool
	guessedZone      bool
	reads            readQueue
}

// spoke notes a line that only an etcd server writes.
func (p *Process) spoke(at time.Time, guessedZone bool) {
	if p.IsEtcd, p.guessedZone = true, guessedZone; at.IsZero() {
		return
	}
	if at.Before(p.started) && p.started.Sub(at) < time.Second {
		at = p.started // 3.4 cuts the times of raft's lines to whole seconds
	}
	if p.First.IsZero() || at.Before(p.First) {
		p.First = at
	}
	if at.After(p.Last) {
		p.Last = at
	}
}

// isComingOrGoing reports whether elections and lost peers are to be expected.
func (p *Process) isComingOrGoing(now time.Time) bool {
	const timeToJoin = time.Minute
	return p.stopping || !p.joined && now.Sub(p.started) < timeToJoin
}

// processes holds those of one log that had something to say.
type processes struct {
	all          []*Process
	byOrigin     map[kubelog.Origin]*Process
	latest       *Process
	sawAPIServer bool
}

// maxProcesses is for one log. Those beyond it are taken for the one before.
const maxProcesses = 1024

func (ps *processes) process(o kubelog.Origin) *Process {
	if o.Stream = ""; ps.latest != nil && ps.latest.Origin == o {
		return ps.latest
	}
	if p := ps.byOrigin[o]; p != nil {
		ps.latest = p
		return p
	}
	return ps.begin(o)
}

// restart returns the process for an etcd that is starting.
func (ps *processes) restart(o kubelog.Origin) *Process {
	p := ps.process(o)
	if p.IsEtcd {
		p = ps.begin(p.Origin)
	}
	p.joined, p.stopping = false, false
	return p
}

func (ps *processes) begin(o kubelog.Origin) *Process {
	if ps.byOrigin == nil {
		ps.byOrigin = map[kubelog.Origin]*Process{}
	}
	if len(ps.all) < maxProcesses {
		ps.latest = &Process{Origin: o}
		ps.all, ps.byOrigin[o] = append(ps.all, ps.latest), ps.latest
	}
	return ps.latest
}

// identify names the processes and the members. A member says who it is only now
// and then, so a rotated log goes by the others from the same place.
func (t *Timeline) identify() {
	slices.SortStableFunc(t.Processes, func(p, q *Process) int { return cmp.Compare(p.Source, q.Source) })
	ids := map[string][]etcdlog.MemberID{}
	for _, p := range t.Processes {
		p.Place = cmp.Or(p.Pod, p.Host, unrotated(t.Short(p.Source)))
		if p.ID != 0 && !slices.Contains(ids[p.Place], p.ID) {
			ids[p.Place] = append(ids[p.Place], p.ID)
		}
	}
	for _, p := range t.Processes {
		if p.IsEtcd && p.ID == 0 && len(ids[p.Place]) == 1 {
			p.ID = ids[p.Place][0]
		}
		if p.ID != 0 && p.name != "" && p.name != "default" {
			t.Members[p.ID] = p.name
		}
	}
	for _, p := range t.Processes {
		if p.ID != 0 && t.Members[p.ID] == "" && len(ids[p.Place]) == 1 {
			t.Members[p.ID] = p.Place
		}
		if p.Member = cmp.Or(p.name, p.Place); p.ID != 0 {
			p.Member = t.MemberName(p.ID)
		}
	}
}

// MemberName returns the name of a member of etcd, or else its id.
func (t *Timeline) MemberName(id etcdlog.MemberID) string { return cmp.Or(t.Members[id], id.String()) }

// Short returns the name of a log without the Folder.
func (t *Timeline) Short(source string) string {
	return cmp.Or(strings.TrimPrefix(source, t.Folder), "stdin")
}

// unrotated returns what the names of a log and of its rotations share:
// etcd for etcd.log.1.gz, and for the kubelet's etcd/0.log.
func unrotated(name string) string {
	folder, base := path.Split(filepath.ToSlash(name))
	if i := strings.Index(base, ".log"); i > 0 {
		base = base[:i]
	}
	if folder != "" && (strings.Trim(base, "0123456789") == "" || base == "current" || base == "previous") {
		return strings.TrimSuffix(folder, "/")
	}
	return folder + base
}

func sharedFolder(logs []*input.Log) (folder string) {
	for i, l := range logs {
		if i == 0 {
			folder, _ = filepath.Split(l.Options.Source)
		}
		for !strings.HasPrefix(l.Options.Source, folder) {
			folder, _ = filepath.Split(folder[:len(folder)-1])
		}
	}
	return folder
}
