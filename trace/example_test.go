package trace_test

import (
	"fmt"
	"strings"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/trace"
)

// Where did the time go? Three spans print two seconds each, but only the
// webhook spent them.
func ExampleTrace_SlowestStep() {
	const log = `I0307 09:15:04.003000       1 trace.go:236] Trace[42]: "Patch" verb:PATCH (07-Mar-2025 09:15:02.000) (total time: 2003ms):
Trace[42]: ["GuaranteedUpdate etcd3" key:/secrets/shop/db 2003ms (09:15:02.000)
Trace[42]:  ---"About to Encode" 2002ms (09:15:04.002)]
Trace[42]: ["Call validating webhook" webhook:policy.example.com 2002ms (09:15:02.001)]
Trace[42]: [2.003s] [2.003s] END
`
	var t trace.Trace
	for r := klog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if t.Parse(r.Event()) == kubelog.ErrFormat {
			continue
		}
		if s := t.SlowestStep(); s != nil {
			fmt.Printf("%v of %v: %s %s\n", s.Own, t.Spans[0].Duration, s.Name, s.Fields.Get("webhook"))
		}
	}
	// Output: 2.001s of 2.003s: Call validating webhook policy.example.com
}

// The traces of the apiserver and of etcd are the same kind of tree.
func ExampleTrace() {
	const log = `I0307 09:15:03.100000       1 trace.go:236] Trace[42]: "Update" verb:PUT (07-Mar-2025 09:15:02.400) (total time: 700ms):
Trace[42]: ["GuaranteedUpdate etcd3" key:/secrets/shop/db 670ms (09:15:02.430)
Trace[42]:  ---"Txn call completed" 600ms (09:15:03.040)]
Trace[42]: ---"Writing http response done" 60ms (09:15:03.100)
Trace[42]: [700ms] [700ms] END
{"level":"info","ts":"2025-03-07T09:15:03.039Z","msg":"trace[7] transaction","duration":"598ms","start":"2025-03-07T09:15:02.441Z","steps":["trace[7] 'process raft request'  (duration: 597ms)"]}
`
	var t trace.Trace
	for r := k3slog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if t.Parse(r.Event()) == kubelog.ErrFormat {
			continue
		}
		for _, s := range t.Spans {
			fmt.Printf("%s%s: %v\n", strings.Repeat("  ", s.Depth), s.Name, s.Own)
		}
	}
	// Output:
	// Update: 30ms
	//   GuaranteedUpdate etcd3: 10ms
	//     Txn call completed: 600ms
	//   Writing http response done: 60ms
	// transaction: 1ms
	//   process raft request: 597ms
}

// The user agents behind the slow requests in the CRI file of an apiserver.
func Example() {
	const log = `2025-03-07T09:15:03.1Z stderr F I0307 09:15:03.100000       1 trace.go:236] Trace[42]: "List" url:/api/v1/secrets,user-agent:backup/v2 (linux/amd64),verb:LIST (07-Mar-2025 09:15:01.000) (total time: 2100ms):
2025-03-07T09:15:03.1Z stderr F Trace[42]: [2.1s] [2.1s] END
`
	var t trace.Trace
	for r := klog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if t.Parse(r.Event()) != kubelog.ErrFormat {
			root := &t.Spans[0]
			fmt.Println(root.Duration, root.Fields.Get("user-agent"))
		}
	}
	// Output: 2.1s backup/v2 (linux/amd64)
}
