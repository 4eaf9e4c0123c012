package k3slog_test

import (
	"fmt"
	"strings"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
)

const troubledLog = `{"level":"warn","ts":"2025-03-07T09:15:02Z","msg":"slow fdatasync","took":"7.2s","expected-duration":"1s"}
I0307 09:15:03.000000       1 shared_informer.go:320] Caches are synced for garbage collector
E0307 09:15:04.000000       1 leaderelection.go:297] failed to renew lease kube-system/kube-scheduler: context deadline exceeded
`

func ExampleRecords() {
	var records k3slog.Records
	for r := k3slog.NewReader(strings.NewReader(troubledLog), nil); r.Scan(); {
		switch record, _ := records.Parse(r.Event()); record := record.(type) {
		case *etcdlog.SlowFdatasync:
			fmt.Println("the disk took", record.Took)
		case *klog.LeaderElection:
			fmt.Println(record.Lock, record.Action)
		}
	}
	// Output:
	// the disk took 7.2s
	// kube-system/kube-scheduler renew_failed
}

// A program can print every record, also those of types that it does not know.
func ExampleRecords_attrs() {
	var records k3slog.Records
	var attrs []kubelog.Attr
	for r := k3slog.NewReader(strings.NewReader(troubledLog), nil); r.Scan(); {
		if record, _ := records.Parse(r.Event()); record != nil {
			attrs = record.AppendAttrs(attrs[:0])
			fmt.Println(record.RecordType(), attrs)
		}
	}
	// Output:
	// SlowFdatasync [took_ns=7.2s expected_ns=1s]
	// LeaderElection [action=renew_failed lock=kube-system/kube-scheduler error=context deadline exceeded error_kind=timeout]
}

// Every record with an error can say what kind it is.
func ExampleRecords_errorKind() {
	const log = `E0307 09:15:01.000000 1 controller.go:195] "Failed to update lease" err="Put \"https://192.0.2.1:6443/api/v1/nodes/a\": dial tcp: connection refused"
E0307 09:15:02.000000 1 authentication.go:73] "Unable to authenticate the request" err="x509: certificate has expired or is not yet valid"
F0307 09:15:03.000000 1 instance.go:226] Error creating leases: context deadline exceeded
`
	var records k3slog.Records
	for r := k3slog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		record, _ := records.Parse(r.Event())
		if failure, ok := record.(kubelog.ErrorRecord); ok {
			fmt.Println(record.RecordType(), failure.ErrorKind())
		}
	}
	// Output:
	// RequestFailure refused
	// AuthFailure cert_expired
	// Lifecycle timeout
}
