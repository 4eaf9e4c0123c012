package main

import (
	"strings"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
)

// records holds one of each typed record, to be parsed into again and again.
type records struct {
	apply      etcdlog.SlowApply
	stats      etcdlog.RequestStats
	fdatasync  etcdlog.SlowFdatasync
	heartbeat  etcdlog.LateHeartbeat
	readIndex  etcdlog.SlowReadIndex
	raft       etcdlog.Raft
	peer       etcdlog.Peer
	compaction etcdlog.Compaction
	defrag     etcdlog.Defrag
	snapshot   etcdlog.Snapshot
	alarm      etcdlog.Alarm
	startup    etcdlog.Startup
	retry      etcdlog.ClientRetry

	http     klog.HTTPRequest
	webhook  klog.WebhookFailure
	timeout  klog.Timeout
	throttle klog.Throttle
	election klog.LeaderElection
	watch    klog.WatchFailure

	sql  k3slog.SlowSQL
	sync k3slog.SyncError

	problem error // what the last Parse that matched returned
}

// record writes e's typed record, if it has one.
func (p *printer) record(e *kubelog.Event) {
	if !p.etcdRecord(e) && !p.kubernetesRecord(e) {
		return
	}
	p.problem(p.records.problem)
	p.close('}')
}

// is opens the record if err, which a Parse returned, says that it matched.
func (p *printer) is(name string, err error) bool {
	if err == kubelog.ErrFormat {
		return false
	}
	p.records.problem = err
	p.open("record", '{')
	p.word("type", name)
	return true
}

func (p *printer) etcdRecord(e *kubelog.Event) bool {
	switch r := &p.records; {
	case p.is("SlowApply", r.apply.Parse(e)):
		p.slowApply(&r.apply)
	case p.is("RequestStats", r.stats.Parse(e)):
		p.requestStats(&r.stats)
	case p.is("SlowFdatasync", r.fdatasync.Parse(e)):
		p.duration("took_ns", r.fdatasync.Took)
		p.duration("expected_ns", r.fdatasync.Expected)
	case p.is("LateHeartbeat", r.heartbeat.Parse(e)):
		p.member("peer", r.heartbeat.Peer)
		p.duration("interval_ns", r.heartbeat.Interval)
		p.duration("took_ns", r.heartbeat.Exceeded)
	case p.is("SlowReadIndex", r.readIndex.Parse(e)):
		p.word("action", string(r.readIndex.Action))
		p.duration("timeout_ns", r.readIndex.Timeout)
		p.id("request_id", r.readIndex.RequestID, 10)
	case p.is("Raft", r.raft.Parse(e)):
		p.raft(&r.raft)
	case p.is("Peer", r.peer.Parse(e)):
		p.peer(&r.peer)
	case p.is("Compaction", r.compaction.Parse(e)):
		p.job(r.compaction.Finished, r.compaction.Took, r.compaction.DBSize, r.compaction.DBSizeInUse)
		p.int("revision", r.compaction.Revision)
	case p.is("Defrag", r.defrag.Parse(e)):
		p.job(r.defrag.Finished, r.defrag.Took, r.defrag.DBSize, r.defrag.DBSizeInUse)
		p.int("freed", r.defrag.Freed)
		p.text("path", r.defrag.Path)
	case p.is("Snapshot", r.snapshot.Parse(e)):
		p.snapshot(&r.snapshot)
	case p.is("Alarm", r.alarm.Parse(e)):
		p.alarm(&r.alarm)
	case p.is("Startup", r.startup.Parse(e)):
		p.startup(&r.startup)
	case p.is("ClientRetry", r.retry.Parse(e)):
		p.clientRetry(&r.retry)
	default:
		return false
	}
	return true
}

func (p *printer) kubernetesRecord(e *kubelog.Event) bool {
	switch r := &p.records; {
	case p.is("HTTPRequest", r.http.Parse(e)):
		p.httpRequest(&r.http)
	case p.is("WebhookFailure", r.webhook.Parse(e)):
		p.text("webhook", r.webhook.Webhook)
		p.bool("fail_open", r.webhook.FailOpen)
		p.text("error", r.webhook.Error)
	case p.is("Timeout", r.timeout.Parse(e)):
		p.word("action", string(r.timeout.Action))
		p.call(r.timeout.Took, r.timeout.Verb, r.timeout.URI, &r.timeout.Object)
		p.text("audit_id", r.timeout.AuditID)
		p.text("error", r.timeout.Error)
	case p.is("Throttle", r.throttle.Parse(e)):
		p.call(r.throttle.Took, r.throttle.Verb, r.throttle.URL, &r.throttle.Object)
		p.text("reason", r.throttle.Reason)
	case p.is("LeaderElection", r.election.Parse(e)):
		p.word("action", string(r.election.Action))
		p.text("lock", r.election.Lock)
		p.text("error", r.election.Error)
	case p.is("WatchFailure", r.watch.Parse(e)):
		p.word("action", string(r.watch.Action))
		p.text("reflector", r.watch.Reflector)
		p.text("watched", r.watch.Type)
		p.text("error", r.watch.Error)
	case p.is("SlowSQL", r.sql.Parse(e)):
		p.slowSQL(&r.sql)
	case p.is("SyncError", r.sync.Parse(e)):
		p.syncError(&r.sync)
	default:
		return false
	}
	return true
}

func (p *printer) slowApply(r *etcdlog.SlowApply) {
	p.duration("took_ns", r.Took)
	p.duration("expected_ns", r.Expected)
	p.request(&r.Request, r.Response)
	p.bool("rejected", r.Rejected)
	p.text("error", r.Error)
}

func (p *printer) requestStats(r *etcdlog.RequestStats) {
	p.time("start", r.Start)
	p.duration("took_ns", r.Took)
	p.request(&r.Request, r.Response)
	p.int("request_size", r.RequestSize)
	p.text("method", r.Method)
	p.text("remote", r.Remote)
}

func (p *printer) request(r *etcdlog.Request, response etcdlog.Response) {
	p.string("op", string(r.Op))
	p.key(&r.Key)
	p.text("range_end", r.RangeEnd)
	p.int("limit", r.Limit)
	p.int("revision", r.Revision)
	if r.Op == etcdlog.OpRange || r.Then == etcdlog.OpRange {
		p.bool("count_only", r.CountOnly)
		p.bool("keys_only", r.KeysOnly)
	}
	p.word("then", string(r.Then))
	p.int("mod_revision", r.ModRevision)
	p.int("value_size", r.ValueSize)
	p.id("request_id", r.ID, 10)
	p.text("user", r.User)
	p.int("response_count", response.Count)
	p.int("response_size", response.Size)
}

func (p *printer) key(k *etcdlog.Key) {
	p.text("key", k.Raw)
	p.object(k.Group, k.Resource, k.Namespace, k.Name)
}

func (p *printer) object(group, resource string, namespace, name kubelog.Text) {
	p.string("group", group)
	p.string("resource", resource)
	p.text("namespace", namespace)
	p.text("name", name)
}

func (p *printer) raft(r *etcdlog.Raft) {
	p.word("action", string(r.Action))
	p.member("member", r.Member)
	p.member("leader", r.Leader)
	p.member("peer", r.Peer)
	// A new member is in term 0, but these lines name no term.
	if r.Action != etcdlog.RaftConfigured && r.Action != etcdlog.RaftSteppedDown && r.Action != etcdlog.RaftTransferred &&
		(r.Term != 0 || p.records.problem == nil) {
		p.uint("term", r.Term)
	}
	if strings.HasPrefix(string(r.Action), "vote_") {
		p.bool("pre_vote", r.PreVote)
	}
	p.duration("took_ns", r.Took)
	p.members("voters", r.Voters)
	p.members("learners", r.Learners)
}

func (p *printer) peer(r *etcdlog.Peer) {
	p.word("action", string(r.Action))
	p.member("member", r.Member)
	p.member("peer", r.Peer)
	p.text("remote", r.Remote)
	p.duration("rtt_ns", r.RTT)
	p.duration("drift_ns", r.Drift)
	p.text("error", r.Error)
}

func (p *printer) job(finished bool, took time.Duration, size, inUse int64) {
	p.bool("finished", finished)
	p.duration("took_ns", took)
	p.int("db_size", size)
	p.int("db_size_in_use", inUse)
}

func (p *printer) snapshot(r *etcdlog.Snapshot) {
	p.word("action", string(r.Action))
	if r.Index != 0 {
		p.uint("index", r.Index)
	}
	p.member("member", r.Member)
	p.member("peer", r.Peer)
	p.int("size", r.Size)
	p.duration("took_ns", r.Took)
}

func (p *printer) alarm(r *etcdlog.Alarm) {
	p.word("action", string(r.Action))
	p.word("alarm", string(r.Kind))
	p.member("member", r.Member)
	p.int("quota", r.Quota)
	p.text("error", r.Error)
}

func (p *printer) startup(r *etcdlog.Startup) {
	p.word("action", string(r.Action))
	p.member("member", r.Member)
	p.member("cluster", r.Cluster)
	p.text("member_name", r.Name)
	p.text("version", r.Version)
	p.text("path", r.DataDir)
}

func (p *printer) clientRetry(r *etcdlog.ClientRetry) {
	p.text("target", r.Target)
	p.text("remote", r.Remote)
	p.text("method", r.Method)
	p.always("attempt", int64(r.Attempt))
	p.text("code", r.Code)
	p.text("error", r.Error)
}

func (p *printer) httpRequest(r *klog.HTTPRequest) {
	p.call(r.Took, r.Verb, r.URI, &r.Object)
	p.int("status", int64(r.Status))
	p.bool("hijacked", r.Hijacked)
	p.text("user_agent", r.UserAgent)
	p.text("remote", r.Remote)
	p.text("audit_id", r.AuditID)
	p.text("priority_level", r.PriorityLevel)
	p.text("flow_schema", r.FlowSchema)
	p.duration("execution_ns", r.Execution)
}

// call writes what the records of calls to the Kubernetes API have in common.
func (p *printer) call(took time.Duration, verb, uri kubelog.Text, o *klog.Object) {
	p.duration("took_ns", took)
	p.text("verb", verb)
	p.text("uri", uri)
	p.object(o.Group, o.Resource, o.Namespace, o.Name)
	p.text("subresource", o.Subresource)
}

// slowSQL leaves out the arguments, which can hold a Secret.
func (p *printer) slowSQL(r *k3slog.SlowSQL) {
	p.time("start", r.Start)
	p.duration("took_ns", r.Took)
	p.text("statement", r.Statement)
	p.text("statement_name", r.Name)
	p.key(&r.Key)
}

func (p *printer) syncError(r *k3slog.SyncError) {
	p.object("", "", r.Namespace, r.Name)
	p.text("handler", r.Handler)
	p.text("error", r.Error)
	if len(r.Others) == 0 {
		return
	}
	p.open("others", '[')
	for _, other := range r.Others {
		p.open("", '{')
		p.text("handler", other.Handler)
		p.text("error", other.Error)
		p.close('}')
	}
	p.close(']')
}

func (p *printer) member(name string, id etcdlog.MemberID) { p.id(name, uint64(id), 16) }

func (p *printer) members(name string, ids []etcdlog.MemberID) {
	if len(ids) == 0 {
		return
	}
	p.open(name, '[')
	for _, id := range ids {
		p.digits(uint64(id), 16)
	}
	p.close(']')
}
