package typed

import "github.com/kubelog/kubelog/etcdlog"

func etcdKinds() []kind {
	return []kind{
		kindOf("SlowApply", func(w writer, r *etcdlog.SlowApply) {
			w.took(r.Took)
			w.request(&r.Request, r.Response)
			w.bool("rejected", r.Rejected)
			w.text("error", r.Error)
		}),
		kindOf("RequestStats", func(w writer, r *etcdlog.RequestStats) {
			w.took(r.Took)
			w.request(&r.Request, r.Response)
			w.text("remote", r.Remote)
		}),
		kindOf("SlowFdatasync", func(w writer, r *etcdlog.SlowFdatasync) { w.took(r.Took) }),
		kindOf("LateHeartbeat", func(w writer, r *etcdlog.LateHeartbeat) {
			w.member("peer", r.Peer)
			w.int("took_ns", int64(r.Exceeded))
		}),
		kindOf("SlowReadIndex", func(w writer, r *etcdlog.SlowReadIndex) { w.string("action", string(r.Action)) }),
		kindOf("Raft", func(w writer, r *etcdlog.Raft) {
			w.step(string(r.Action), r.Member, r.Peer)
			w.member("leader", r.Leader)
			w.int("term", int64(r.Term))
			w.took(r.Took)
		}),
		kindOf("Peer", func(w writer, r *etcdlog.Peer) {
			w.step(string(r.Action), r.Member, r.Peer)
			w.text("remote", r.Remote)
			w.text("error", r.Error)
		}),
		kindOf("Compaction", func(w writer, r *etcdlog.Compaction) {
			w.bool("finished", r.Finished)
			w.took(r.Took)
			w.int("revision", r.Revision)
			w.int("db_size", r.DBSize)
		}),
		kindOf("Defrag", func(w writer, r *etcdlog.Defrag) {
			w.bool("finished", r.Finished)
			w.took(r.Took)
			w.int("db_size", r.DBSize)
		}),
		kindOf("Snapshot", func(w writer, r *etcdlog.Snapshot) {
			w.step(string(r.Action), r.Member, r.Peer)
			w.took(r.Took)
		}),
		kindOf("Alarm", func(w writer, r *etcdlog.Alarm) {
			w.step(string(r.Action), r.Member, 0)
			w.string("alarm", string(r.Kind))
			w.text("error", r.Error)
		}),
		kindOf("Startup", func(w writer, r *etcdlog.Startup) {
			w.step(string(r.Action), r.Member, 0)
			w.text("version", r.Version)
		}),
		kindOf("ClientRetry", func(w writer, r *etcdlog.ClientRetry) {
			w.text("remote", r.Remote)
			w.text("code", r.Code)
			w.text("error", r.Error)
		}),
	}
}

func (w writer) request(r *etcdlog.Request, response etcdlog.Response) {
	w.string("op", string(r.Op))
	w.key(&r.Key)
	w.text("range_end", r.RangeEnd)
	w.int("revision", r.Revision)
	w.int("response_count", response.Count)
	w.int("response_size", response.Size)
}

// step writes what a member did, and to which other.
func (w writer) step(action string, member, peer etcdlog.MemberID) {
	w.string("action", action)
	w.member("member", member)
	w.member("peer", peer)
}
