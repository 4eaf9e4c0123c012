package k3slog_test

import (
	"fmt"
	"strings"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

// What was slow to write? The Secret stays in Args, which is not printed.
func ExampleSlowSQL() {
	const log = `Mar  7 09:15:06 cp-1 k3s[812]: time="2025-03-07T09:15:06Z" level=info msg="Slow SQL (started: 2025-03-07 09:15:01.25 +0000 UTC m=+4.3) (total time: 4.7s): INSERT INTO kine(name, value) values(?, ?) : [[/registry/secrets/shop/db [107 56 115]]]"
`
	var slow k3slog.SlowSQL
	for r := k3slog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if slow.Parse(r.Event()) != kubelog.ErrFormat {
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
		if failure.Parse(r.Event()) != kubelog.ErrFormat {
			attempts[fmt.Sprintf("%s on %s/%s", failure.Handler, failure.Namespace, failure.Name)]++
		}
	}
	fmt.Println(attempts)
	// Output: map[svccontroller on kube-system/traefik:2]
}

// One process writes three formats, and a line in none is plain.
func Example() {
	const log = `time="2025-03-07T09:15:02Z" level=info msg="Running kube-apiserver"
Flag --profiling has been deprecated
W0307 09:15:03.120000     812 server.go:88] "Slow start" port=6444
{"level":"info","ts":"2025-03-07T09:15:04Z","msg":"ready to serve client requests"}
`
	r := k3slog.NewReader(strings.NewReader(log), nil)
	for r.Scan() {
		fmt.Printf("%q: %s\n", r.Event().Format, r.Event().Message)
	}
	if err := r.Err(); err != nil {
		fmt.Println(err)
	}
	// Output:
	// "logrus": Running kube-apiserver
	// "": Flag --profiling has been deprecated
	// "klog": Slow start
	// "zap": ready to serve client requests
}
