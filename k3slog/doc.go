// Package k3slog reads the log of k3s and RKE2, where one process writes many
// formats into one stream: logrus, klog, etcd's, Go's standard log and panics.
// It also reads their neighbours in a bundle: the text of slog and go-kit, and
// the kernel's log. That makes [NewReader] the choice for any log whose format you
// don't know.
//
// The typed records of the packages etcdlog and klog work on its events, and it adds:
//
//   - of kine, the SQL datastore: [SlowSQL], [SQLCompaction] and [SQLError];
//   - of k3s itself: [SyncError] and [JoinAttempt];
//   - of containerd and CRI-O: [Sandbox], [Container] and [ImagePull];
//   - of any program: [Lifecycle], [HealthCheck] and [TLSFailure];
//   - of the kernel: [OOMKill] and [DiskError].
//
// [Records] finds the record of an event among those of all three packages and the traces.
// [Objects] finds the Kubernetes objects that an event is about:
//
//	r := k3slog.NewReader(f, nil)
//	var records k3slog.Records
//	for r.Scan() {
//		switch record, _ := records.Parse(r.Event()); record := record.(type) {
//		case *k3slog.SlowSQL:
//			fmt.Println(record.Took, record.Key.Resource, record.Statement)
//		case *klog.LeaderElection:
//			fmt.Println(record.Action, record.Lock)
//		}
//	}
//	return r.Err()
//
// A record's own Parse returns [kubelog.ErrFormat] for an event of another kind, and leaves
// the record unchanged. It returns a [*kubelog.FieldError] if a value is missing or
// makes no sense, and fills in the others. A value that the version at hand does
// not log is zero, and no error.
//
// A record, and any copy of it, is valid exactly as long as its event. To keep one, call its
// Clone, or take it from [kubelog.Matches]. The strings, numbers and times in a copy last. The zero
// value is ready, and Parse allocates nothing for the events of a Reader.
//
// # Secrets
//
// The line of a slow insert can hold a whole Secret. SlowSQL keeps that in Args,
// apart from the statement, but it is still in the event's Message and Raw. So is
// the request of an SQLError.
package k3slog
