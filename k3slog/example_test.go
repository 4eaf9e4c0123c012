package k3slog_test

import (
	"fmt"
	"strings"

	"github.com/kubelog/kubelog/k3slog"
)

// What was slow to write? The Secret stays in Args, which is not printed.
func ExampleSlowSQL() {
	const log = `Mar  7 09:15:06 cp-1 k3s[812]: time="2025-03-07T09:15:06Z" level=info msg="Slow SQL (started: 2025-03-07 09:15:01.25 +0000 UTC m=+4.3) (total time: 4.7s): INSERT INTO kine(name, value) values(?, ?) : [[/registry/secrets/shop/db [107 56 115]]]"
`
	var slow k3slog.SlowSQL
	for r := k3slog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if slow.Parse(r.Event()) == nil {
			fmt.Println(r.Event().Origin.Host, slow.Took, slow.Key.Resource, slow.Statement)
		}
	}
	// Output: cp-1 4.7s secrets INSERT INTO kine(name, value) values(?, ?)
}

// Is a controller in a loop? The same error arrives through klog and logrus.
func ExampleSyncError() {
	const log = `E0307 09:15:02.120000     812 controller.go:135] error syncing 'kube-system/traefik': handler svccontroller: delaying object set, requeuing
time="2025-03-07T09:15:02Z" level=error msg="error syncing 'kube-system/traefik': handler svccontroller: delaying object set, requeuing"
`
	var failure k3slog.SyncError
	attempts := map[string]int{}
	for r := k3slog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if failure.Parse(r.Event()) == nil {
			attempts[fmt.Sprintf("%s on %s/%s", failure.Handler, failure.Namespace, failure.Name)]++
		}
	}
	fmt.Println(attempts)
	// Output: map[svccontroller on kube-system/traefik:2]
}
