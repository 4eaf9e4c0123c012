package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// The rules in this file find causes in what is asked of the cluster.

// fullDatabase: over its quota, etcd refuses all writes. 3.6 logs nothing about
// that, but its clients do.
func fullDatabase(s scene) *Finding {
	full := s.during(timeline.NoSpace)
	if len(full) == 0 {
		return nil
	}
	return &Finding{
		Cause: Quota, Confidence: Certain,
		Summary: "etcd's database reached its quota, so writes were refused.",
		Evidence: cite(
			full.Where(func(f *timeline.Fact) bool { return f.Error == "" }),
			full.Where(func(f *timeline.Fact) bool { return f.Error != "" })),
	}
}

// slowWebhook: calls to a webhook fail, or take much of the time. A third is
// enough, because before 1.26 a request's handler and storage call print traces of
// their own that include the same wait.
func slowWebhook(s scene) *Finding {
	failed := s.during(timeline.WebhookFailed)
	waited := s.during(timeline.APIRequest).Waiting(timeline.WaitWebhook)
	if len(failed)+len(waited) == 0 || harm(failed)+harm(waited) < s.Harm*3/10 {
		return nil
	}
	name, _ := slices.Concat(failed, waited).Most(webhook)
	guilty := func(f *timeline.Fact) bool { return f.Webhook == name }
	failed, waited = failed.Where(guilty), waited.Where(guilty)
	summary := "Writes waited for the admission webhook %s."
	if len(waited) == 0 {
		summary = "Calls to the admission webhook %s failed."
	}
	return &Finding{
		Cause: Webhook, Confidence: Certain, Culprit: name,
		Summary:  fmt.Sprintf(summary, name),
		Evidence: cite(waited, failed),
	}
}

// hotObject: an update that loses the race for its object starts again, so with
// many writers each goes to etcd many times. When etcd is slow there are such
// retries too, but then requests for all other objects are slow as well.
func hotObject(s scene) *Finding {
	requests := s.during(timeline.APIRequest)
	key, hot := requests.Where(func(f *timeline.Fact) bool { return f.Retried }).Most(object)
	confidence, least := Certain, 3
	if len(requests) == 0 { // etcd's log shows the writes, but not that they conflict
		requests, confidence, least = s.during(timeline.EtcdRequest), Possible, 20
		key, hot = requests.Where(func(f *timeline.Fact) bool { return f.Op == "txn" }).Most(object)
	}
	onKey := requests.Where(func(f *timeline.Fact) bool { return f.Object == key })
	if hot.Count() < least || 2*onKey.Total() < requests.Total() {
		return nil
	}
	who := "Many writers"
	if name, theirs := hot.Most(client); 2*theirs.Count() > hot.Count() {
		who = "Writers with the user agent " + name
	}
	return &Finding{
		Cause: WriteContention, Confidence: confidence, Culprit: key,
		Summary:  fmt.Sprintf("%s raced to update %s, and kept having to retry.", who, cmp.Or(key, "one object")),
		Evidence: cite(hot),
	}
}

// bulkReads: large lists take the time themselves, whether etcd serves them or
// the watch cache. A list that only waited, along with everything else, is a victim.
func bulkReads(s scene) *Finding {
	isBulk := func(f *timeline.Fact) bool { return f.Bulk && f.Wait != timeline.WaitRaft }
	api, etcd := s.during(timeline.APIRequest), s.during(timeline.EtcdRequest)
	lists, ranges := api.Where(isBulk), etcd.Where(isBulk)
	laboured := lists.Waiting(timeline.WaitOwnWork)

	etcdLaboured := len(ranges) > 0 && 4*ranges.Total() >= etcd.Total()
	apiLaboured := laboured.Count() >= 2 && 5*lists.Total() >= api.Total()
	onlyLists := lists.Moments() >= 2 && 4*lists.Total() >= 3*api.Total() && 4*etcd.Total() <= lists.Total()
	if !etcdLaboured && !apiLaboured && !onlyLists {
		return nil
	}
	who, theirs := lists.Most(client)
	if who == "" {
		theirs = lists
	}
	what, _ := slices.Concat(theirs, ranges).Most(func(f *timeline.Fact) string { return cmp.Or(f.Resource, f.Object) })
	f := &Finding{
		Cause: ExpensiveReads, Confidence: Likely, Culprit: cmp.Or(who, what),
		Summary:  fmt.Sprintf("%s made large lists of %s, which are slow to read and to send.", cmp.Or(who, "A client"), cmp.Or(what, "objects")),
		Evidence: cite(theirs, ranges),
	}
	if len(lists) > 0 && len(ranges) > 0 {
		f.Confidence = Certain
	} else if !s.hasAPIServer {
		f.Missing = "kube-apiserver's log, which names the client"
	}
	return f
}

// blamesLeader reports whether etcd put a failure down to its leader.
func blamesLeader(f *timeline.Fact) bool { return strings.Contains(f.Error, "leader") }
