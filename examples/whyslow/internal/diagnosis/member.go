package diagnosis

import (
	"fmt"

	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// The rules in this file find causes within one member of etcd.

// defragmentation: a member serves nothing while it rewrites its database.
func defragmentation(s scene) *Finding {
	rewrites := s.around(timeline.Defrag).Where(func(f *timeline.Fact) bool {
		return f.Start.Before(s.End) && f.End.After(s.Start) && 2*f.Took >= s.End.Sub(s.Start)
	})
	if len(rewrites) == 0 {
		return nil
	}
	subject, culprit := s.blame(member(rewrites[0]))
	return &Finding{
		Cause: Stall, Confidence: Certain, Culprit: culprit,
		Summary:  fmt.Sprintf("%s served nothing while it was being defragmented.", subject),
		Evidence: cite(rewrites, s.during(timeline.EtcdRequest), s.during(timeline.APIRequest)),
	}
}

// slowSync: etcd timed a sync of its log at over a second. Just one can also be a
// pause that fell within the sync.
func slowSync(s scene) *Finding {
	name, syncs := s.during(timeline.SlowSync).Most(member)
	if len(syncs) == 0 {
		return nil
	}
	subject, culprit := s.blame(name)
	f := &Finding{
		Cause: Disk, Confidence: Certain, Culprit: culprit,
		Summary: fmt.Sprintf("The disk of %s was slow, and every write has to wait for it.", subject),
		Evidence: cite(syncs, s.during(timeline.LeaderLost), s.during(timeline.EtcdRequest),
			s.during(timeline.APIRequest).Waiting(timeline.WaitEtcd)),
	}
	if others := s.during(timeline.SlowSync).Count() - syncs.Count(); s.size > 1 && others >= syncs.Count() {
		f.Culprit, f.Summary = "", "The disks of several etcd members were slow, as when they share their storage."
	}
	if s.around(timeline.SlowSync).Count() == 1 {
		f.Confidence, f.Also = Likely, []Cause{Stall}
	}
	return f
}

// silentEtcd: the apiserver waits for etcd, which logs next to nothing. etcd times
// a request only once it has read it, so it misses all that arrive while it is frozen.
func silentEtcd(s scene) *Finding {
	api, etcd := s.during(timeline.APIRequest), s.during(timeline.EtcdRequest)
	waited, failed := api.Waiting(timeline.WaitEtcd), s.during(timeline.EtcdFailure)
	unnoticed := waited.Count() + failed.Count()
	if unnoticed == 0 || 2*waited.Total() < api.Total() || 2*etcd.Count() >= unnoticed || s.missingEtcd() != "" {
		return nil
	}
	// In a larger cluster, the frozen member is the one with requests in hand when it
	// wakes, or that its peers miss.
	name, _ := etcd.Most(member)
	if name == "" {
		name, _ = s.around(timeline.PeerSilent).Most(s.peer)
	}
	subject, culprit := s.blame(name)
	f := &Finding{
		Cause: Stall, Confidence: Likely, Culprit: culprit,
		Also:     []Cause{Network}, // between the apiserver and etcd
		Summary:  fmt.Sprintf("%s was frozen or out of CPU: the apiserver waited for it, and it noticed next to nothing.", subject),
		Evidence: cite(waited, failed, etcd),
	}
	if len(etcd) > 0 {
		f.Also = []Cause{Disk}
	}
	if unnoticed < 3 {
		f.Confidence = Possible
	}
	return f
}

// slowMember: a member is slow by its own account, and nothing above explains it.
// Syncs of under a second are not logged, and a member that is short of CPU waits
// in the same steps. The hints are time lost between steps, where etcd does no I/O,
// and a leader that notices less than its followers.
func slowMember(s scene) *Finding {
	requests, late := s.during(timeline.EtcdRequest), s.during(timeline.LateHeartbeat)
	if len(requests)+len(late) == 0 {
		return nil
	}
	store, nowhere := requests.Waiting(timeline.WaitStore), requests.Waiting(timeline.WaitNowhere)
	name, _ := late.Most(member)
	if name == "" {
		name, _ = requests.Waiting(timeline.WaitStore, timeline.WaitNowhere).Most(member)
	}
	subject, culprit := s.blame(name)
	f := &Finding{
		Cause: Disk, Also: []Cause{Stall}, Culprit: culprit,
		Summary: fmt.Sprintf("%s was held up by its disk or CPU, probably the disk; logs cannot tell the two apart.", subject),
		Evidence: cite(late, requests.Waiting(timeline.WaitRaft, timeline.WaitUnknown), store, nowhere,
			s.during(timeline.APIRequest).Waiting(timeline.WaitEtcd)),
	}
	if 10*nowhere.Count() > requests.Count() || len(late) > 0 && s.seesLittle(name) {
		f.Cause, f.Also = Stall, []Cause{Disk}
		f.Summary = fmt.Sprintf("%s was held up by its disk or CPU, probably the CPU; logs cannot tell the two apart.", subject)
	}
	if s.size > 1 && name == "" { // it may have been waiting for another
		f.Also, f.Missing = append(f.Also, Network), s.missingEtcd()
	}
	return f
}
