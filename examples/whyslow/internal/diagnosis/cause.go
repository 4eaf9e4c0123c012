package diagnosis

// A Cause is why a cluster was slow.
type Cause string

// The causes, as -json prints them.
const (
	None            Cause = "none"
	Disk            Cause = "disk"
	Stall           Cause = "stall"
	ExpensiveReads  Cause = "expensive-reads"
	WriteContention Cause = "write-contention"
	Webhook         Cause = "webhook"
	LeaderLoss      Cause = "leader-loss"
	Network         Cause = "network"
	Quota           Cause = "quota"
	Unknown         Cause = "unknown"
)

// A Confidence is how far the logs bear out a finding.
type Confidence int

// From least to most.
const (
	Possible Confidence = iota // it fits, and so do others
	Likely                     // the pattern is typical of it
	Certain                    // a line says so
)

func (c Confidence) String() string { return [...]string{"possible", "likely", "certain"}[c] }

var checks = map[Cause][]string{
	Disk: {
		"etcd_disk_wal_fsync_duration_seconds: a p99 over 10 ms confirms the disk",
		"etcd_disk_backend_commit_duration_seconds (healthy: p99 under 25 ms), and iostat",
	},
	Stall: {
		"container_cpu_cfs_throttled_periods_total of etcd; CPU steal and swapping on its node",
		"etcd_disk_wal_fsync_duration_seconds: a p99 under 10 ms clears the disk",
	},
	Network: {
		"etcd_network_peer_round_trip_time_seconds: a p99 over 50 ms confirms it",
		"etcd_network_peer_sent_failures_total, and packet loss between the members",
	},
	LeaderLoss: {
		"why the member ended: its exit status, and the kernel's log (OOM killer, reboot)",
		"etcd_server_leader_changes_seen_total, for how often it happens",
	},
	ExpensiveReads: {
		"apiserver_response_sizes{verb=\"LIST\"} by resource, and the audit log for who lists",
		"whether the client can watch, or list with a limit and a selector",
	},
	WriteContention: {
		"apiserver_request_total by verb and resource, and the audit log for who writes the object",
		"whether the writers can batch their changes, or each have an object of their own",
	},
	Webhook: {
		"apiserver_admission_webhook_admission_duration_seconds and _rejection_count, by name",
		"the webhook's own pods and log, and its timeoutSeconds and failurePolicy",
	},
	Quota: {
		"etcd_mvcc_db_total_size_in_bytes against etcd_server_quota_backend_bytes",
		"apiserver_storage_objects for what grew; then compact, defragment and disarm the alarm",
	},
	Unknown: {
		"etcd_request_duration_seconds of the apiserver, for how long it waits for storage",
	},
}

// Checks returns what would confirm f or rule it out, the most telling first.
func (f *Finding) Checks() (next []string) {
	if f.Missing != "" {
		next = append(next, "get "+f.Missing)
	}
	next = append(next, checks[f.Cause]...)
	if len(f.Also) > 0 && f.Cause != Stall { // whose checks cover the disk
		next = append(next, checks[f.Also[0]][0])
	}
	return next
}
