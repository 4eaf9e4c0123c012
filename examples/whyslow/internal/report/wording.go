package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/diagnosis"
	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// describe says in a few words what a fact is.
func (r *Report) describe(f *timeline.Fact) string {
	peer := r.timeline.MemberName(f.Peer)
	switch f.Kind {
	case timeline.EtcdRequest, timeline.APIRequest, timeline.SQL:
		return describeRequest(f)
	case timeline.EtcdFailure:
		return "a call to etcd failed: " + f.Error
	case timeline.APITimeout:
		return fmt.Sprintf("%s %s timed out", f.Op, f.Object)
	case timeline.WebhookFailed:
		return fmt.Sprintf("%s failed: %s", f.Webhook, f.Error)
	case timeline.NoSpace:
		return cmp.Or(f.Error, "the NOSPACE alarm is on")
	case timeline.SlowSync:
		return "a sync of the raft log took " + brief(f.Took)
	case timeline.LateHeartbeat:
		return "the leader sent no heartbeat for " + brief(f.Took)
	case timeline.ReadIndexWait:
		return "reads got no answer from the leader within " + brief(f.Took)
	case timeline.LeaderLost:
		return peer + " is no longer the leader"
	case timeline.LeaderElected:
		return peer + " is the leader"
	case timeline.Campaign:
		return f.Process.Member + " called an election"
	case timeline.SteppedDown:
		return f.Process.Member + " stepped down, as it heard from no quorum"
	case timeline.VoteRefused:
		return fmt.Sprintf("%s would not vote for %s", f.Process.Member, peer)
	case timeline.PeerClosed:
		return fmt.Sprintf("the connection to %s broke: %s", peer, f.Error)
	case timeline.PeerSilent:
		return fmt.Sprintf("%s does not answer: %s", peer, f.Error)
	case timeline.PeerInactive:
		return "the connection to " + peer + " was lost"
	case timeline.LockLost:
		return fmt.Sprintf("the lock %s was lost: %s", f.Object, f.Error)
	case timeline.Handover:
		return "the leader hands over to " + peer
	case timeline.Defrag:
		return "defragmenting took " + brief(f.Took)
	case timeline.Stopped:
		return f.Process.Member + " was told to stop"
	}
	return f.Process.Member + " " + f.Kind.String()
}

var waits = map[timeline.Wait]string{
	timeline.WaitRaft:    ", waiting for raft",
	timeline.WaitStore:   " in etcd's own store",
	timeline.WaitNowhere: ", between its steps",
	timeline.WaitEtcd:    ", waiting for etcd",
	timeline.WaitWebhook: ", waiting for a webhook",
	timeline.WaitOwnWork: " in the apiserver itself",
}

func describeRequest(f *timeline.Fact) string {
	what := cmp.Or(strings.TrimSuffix(f.Op, " etcd3"), "a request")
	if of := cmp.Or(f.Resource, f.Object); of != "" {
		what += " of " + of
	}
	if f.Bulk && f.Bytes >= 1e6 {
		what += fmt.Sprintf(" (%d MB)", f.Bytes/1e6)
	}
	if f.Retried {
		return fmt.Sprintf("%s took %s, with retries after conflicts", what, brief(f.Took))
	}
	return what + " took " + brief(f.Took) + waits[f.Wait]
}

// brief writes a duration with as many digits as a person takes in.
func brief(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}

func thousands[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func plural[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return thousands(n) + " " + noun
}

// certainty says how sure the verdict is, and what else it could be.
func (r *Report) certainty() string {
	text := r.Confidence
	if r.Cause == diagnosis.Unknown {
		text = "the logs do not say"
		if r.Missing != "" {
			text = "needs " + r.Missing
		}
	}
	for i, cause := range r.Also {
		text += [...]string{"; could be ", " or "}[min(i, 1)] + string(cause)
	}
	return text
}

// extent says what was read.
func (r *Report) extent() string {
	parts := []string{plural(r.Events, "event") + " in " + plural(r.Logs, "log")}
	if r.Damaged > 0 {
		parts = append(parts, thousands(r.Damaged)+" damaged")
	}
	if r.Skipped > 0 {
		parts = append(parts, plural(r.Skipped, "other file")+" skipped")
	}
	return strings.Join(parts, ", ")
}

// toll says who was hit in an episode.
func (e episode) toll() string {
	var parts []string
	if e.SlowRequests > 0 {
		parts = append(parts, thousands(e.SlowRequests)+" etcd")
	}
	if e.SlowAPIRequests > 0 {
		parts = append(parts, thousands(e.SlowAPIRequests)+" API")
	}
	if len(parts) > 0 {
		requests := "requests"
		if e.SlowRequests+e.SlowAPIRequests == 1 {
			requests = "request"
		}
		parts = []string{fmt.Sprintf("%s %s, up to %s", strings.Join(parts, " and "), requests, brief(e.Max))}
	}
	if e.Failures > 0 {
		parts = append(parts, thousands(e.Failures)+" failed")
	}
	return cmp.Or(strings.Join(parts, "; "), "no slow request logged")
}

// place writes where a line is.
func (r *Report) place(source string, line int64) string {
	return fmt.Sprintf("%s:%d", r.timeline.Short(source), line)
}
