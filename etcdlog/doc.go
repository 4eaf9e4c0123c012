// Package etcdlog reads all that etcd writes, from 3.3 to 3.7: zap's JSON and
// console formats, capnslog, and raft's own lines.
//
// [NewReader] gives events, whose fields are text. For the lines that matter when
// a cluster is slow or unwell there are typed records, which read alike from every
// version's wording. Declare one, and call its Parse on each event:
//
//	r := etcdlog.NewReader(f, nil)
//	var slow etcdlog.SlowApply
//	for r.Scan() {
//		if slow.Parse(r.Event()) != kubelog.ErrFormat && slow.Request.Key.Resource == "leases" {
//			fmt.Println(slow.Took, slow.Request.Op, slow.Request.Key.Name)
//		}
//	}
//	return r.Err()
//
// # Which record
//
// [Records] finds the one for an event, among all of these and the traces.
//
//   - What was slow? [SlowApply] and [RequestStats], each with a [Request] whose
//     [Key] names the Kubernetes object. Package trace reads etcd's traces.
//   - How many requests were? etcd logs each up to three times; a [Joiner] yields
//     it once.
//   - Why? [SlowFdatasync] shows a slow disk, [LateHeartbeat] a stalled leader,
//     [SlowReadIndex] a wait for the leader, and [Peer] the network.
//   - What else went on? [Raft], [Compaction], [Defrag], [Snapshot], [Alarm] and
//     [Startup].
//   - What broke? [DataFault], for a member's files.
//   - What did clients see? [ClientRetry], in their logs.
//
// # What Parse returns
//
// For an event of another kind, [kubelog.ErrFormat], within nanoseconds and with
// the record unchanged. For one of the right kind with a value that is missing or
// makes no sense, a [*kubelog.FieldError], with the other values filled in. A value
// that the version at hand does not log is zero, and no error.
//
// Records go by the message and not by the format, so they also read the bare text
// that capnslog writes under systemd, and what is left of a damaged event.
//
// # Who owns the bytes
//
// A record, and any copy of it, is valid exactly as long as its event. To keep one, call its
// Clone, or take it from [kubelog.Matches]. The strings, numbers and times in a copy last. The zero
// value is ready, and Parse allocates nothing for the events of a Reader.
//
// The sets of actions will grow. Let a switch on one have a default.
package etcdlog
