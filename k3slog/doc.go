// Package k3slog reads the log of k3s and RKE2, where one process writes many
// formats into one stream: logrus, klog, etcd's, Go's standard log and panics.
// That makes [NewReader] the choice for any log whose format you don't know.
//
// The typed records of the packages etcdlog and klog work on its events, and it
// adds two: [SlowSQL], from the SQL datastore, and [SyncError], from controllers.
// Declare one, and call its Parse on each event:
//
//	r := k3slog.NewReader(f, nil)
//	var slow k3slog.SlowSQL
//	for r.Scan() {
//		if slow.Parse(r.Event()) == nil {
//			fmt.Println(slow.Took, slow.Key.Resource, slow.Statement)
//		}
//	}
//	return r.Err()
//
// Parse returns [kubelog.ErrFormat] for an event of another kind, and leaves the
// record unchanged. It returns a [*kubelog.FieldError] if a value is missing or
// makes no sense, and fills in the others. A value that the version at hand does
// not log is zero, and no error.
//
// A record's [kubelog.Text] fields are valid while the event is, and until the next
// Parse into that record. Its strings last. The zero value is ready, and a record
// that is reused allocates nothing. Its copies share its memory, so give each
// goroutine a record of its own.
//
// # Secrets
//
// The line of a slow insert can hold a whole Secret. SlowSQL keeps that in Args,
// apart from the statement, but it is still in the event's Message and Raw.
package k3slog
