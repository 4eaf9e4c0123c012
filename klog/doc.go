// Package klog reads the logs of kube-apiserver and the other Kubernetes
// components, from 1.17 on: klog's text, whether printf, structured or contextual,
// --logging-format=json, and the apiserver's audit log, whose record is [Audit].
//
// [NewReader] gives one event for each logging call, however many lines that took.
// For the lines that matter there are typed records, among which [Records] finds
// the one for an event:
//
//   - of a Trace block: [trace.Trace];
//   - of a server: [HTTPRequest], [Timeout], [WebhookFailure] and [AuthFailure];
//   - of what the apiserver depends on: [StorageError], [DialFailure] and [APIUnavailable];
//   - of any client of the API: [RequestFailure], [Throttle], [LeaderElection] and [WatchFailure];
//   - of the kubelet: [PodSyncError], [PodStartup], [PodActivity], [PodRejection], [VolumeFailure],
//     [HookFailure], [ProbeFailure], [Eviction] and [PLEG];
//   - of the scheduler and the controllers: [Scheduling], [PodCreationFailure] and [NodeStatus];
//   - of a Kubernetes Event: [ObjectEvent].
//
// Kubernetes rewords these lines as it moves them from printf text to key-value
// pairs, and from 1.31 wraps many in "Unhandled Error". A record reads alike from
// all of those. Declare one, and call its Parse on each event:
//
//	r := klog.NewReader(f, nil)
//	var failure klog.WebhookFailure
//	for r.Scan() {
//		if failure.Parse(r.Event()) != kubelog.ErrFormat && !failure.FailOpen {
//			fmt.Println(r.Event().Time, failure.Webhook, failure.Error)
//		}
//	}
//	return r.Err()
//
// Parse returns [kubelog.ErrFormat] for an event of another kind, and leaves the
// record unchanged. It returns a [*kubelog.FieldError] if a value is missing or
// makes no sense, and fills in the others. A value that the version at hand does
// not log is zero, and no error. The sets of actions will grow.
//
// A record, and any copy of it, is valid exactly as long as its event. To keep one, call its
// Clone, or take it from [kubelog.Matches]. The strings, numbers and times in a copy last. The zero
// value is ready, and Parse allocates nothing for the events of a Reader.
//
// etcd's client writes its own format into the apiserver's log. To have those
// lines decoded too, use k3slog.NewReader.
package klog
