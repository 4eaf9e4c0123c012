// Package diagnose says what logs show about a cluster.
//
// [Pods] joins the names, uids and ids by which the scheduler, the controllers, the kubelet and the
// runtime know a pod. It returns each pod with its problems, and with the times of its start:
//
//	logs, err := logfile.Find(ctx, []string{"bundle.tar.gz"}, nil)
//	...
//	report, err := diagnose.Pods(ctx, logs, nil)
//
// A pod without problems is one of which the logs show none. At the default verbosity they hide some
// kinds altogether, and [PodReport.Unseen] says which.
//
// All text in a report has been through a [kubelog.Redactor]. It can still hold characters that a terminal acts on.
// The package uses nothing but the public records, so it is also an example of those. docs/whypod.md has its rules.
package diagnose
