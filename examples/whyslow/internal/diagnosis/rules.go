package diagnosis

import (
	"cmp"
	"fmt"

	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// A rule returns its finding if the scene shows its cause, and otherwise nil.
type rule func(scene) *Finding

// rules is tried in order, and the first that holds explains the episode. A cause
// comes before those that it mimics: a slow disk brings on elections, and a lost
// leader makes requests wait as slow peers do.
var rules = []rule{
	fullDatabase,    // quota
	slowWebhook,     // webhook
	defragmentation, // stall
	slowSync,        // disk
	deadLeader,      // leader-loss
	cutOffMember,    // network
	hotObject,       // write-contention
	bulkReads,       // expensive-reads
	slowPeers,       // network
	pausedLeader,    // stall
	silentEtcd,      // stall
	slowMember,      // disk or stall
}

func explain(s scene) Finding {
	for _, rule := range rules {
		if f := rule(s); f != nil {
			return *f
		}
	}
	return unexplained(s)
}

// unexplained says where the trail ends, and which log would take it further.
func unexplained(s scene) Finding {
	api := s.during(timeline.APIRequest)
	waited, failed := api.Waiting(timeline.WaitEtcd), s.during(timeline.EtcdFailure)
	f := Finding{Cause: Unknown, Evidence: cite(waited, failed)}
	switch sql := s.during(timeline.SQL); {
	case len(sql) > 0:
		f.Summary = "The wait is in the SQL database behind kine."
		f.Also, f.Missing, f.Evidence = []Cause{Disk, ExpensiveReads}, "the database's own log of slow queries", cite(sql, waited)
	case 2*waited.Total() > api.Total() || len(failed) > 0:
		f.Summary = "The apiserver was waiting for etcd, and these logs do not show why."
		f.Also, f.Missing = []Cause{Disk, Stall}, s.missingEtcd()
		if len(failed.Where(blamesLeader)) > 0 {
			f.Also = []Cause{LeaderLoss, Network}
		}
	case 2*api.Waiting(timeline.WaitOwnWork).Total() > api.Total():
		f.Summary = "The time went in the apiserver itself, which may have been short of CPU or had slow clients."
		f.Evidence = cite(api.Waiting(timeline.WaitOwnWork), waited)
	default:
		first := s.Symptoms[0]
		f.Summary = fmt.Sprintf("Something was wrong (%s), and these logs do not show why.", first.Kind)
		f.Missing, f.Evidence = s.missingEtcd(), cite(s.during(first.Kind))
		if !s.hasAPIServer {
			f.Missing = cmp.Or(f.Missing, "kube-apiserver's log")
		}
	}
	return f
}
