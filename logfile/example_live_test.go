package logfile_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/logfile"
)

// podLog gives some lines, and then stays open and silent. It stands in for client-go's
//
//	client.CoreV1().Pods(namespace).GetLogs(name, &corev1.PodLogOptions{Follow: true}).Stream(ctx)
func podLog(lines ...string) io.ReadCloser {
	r, w := io.Pipe()
	go fmt.Fprintln(w, strings.Join(lines, "\n"))
	return r
}

// Waiting for a line in a pod's log. It comes although the stream stays open, and no other line follows it.
func ExampleLive() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	body := podLog(`I0307 09:15:02.000000       1 leaderelection.go:271] successfully acquired lease kube-system/kube-scheduler`)
	defer body.Close()

	r := klog.NewReader(logfile.Live(ctx, body), nil)
	for m, err := range kubelog.Matches[klog.LeaderElection](r.All()) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(m.Record.Action, m.Record.Lock)
		break
	}
	// Output:
	// acquired kube-system/kube-scheduler
}

// The warnings of pods that come and go.
func ExampleStreams() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	streams := logfile.NewStreams(nil)
	go func() { // as an informer's handler would, for each container that starts
		streams.Add(kubelog.Origin{Namespace: "kube-system", Pod: "etcd-cp-1"}, podLog(`{"level":"info","ts":"2025-03-07T09:15:02Z","msg":"ready"}`))
		streams.Add(kubelog.Origin{Namespace: "kube-system", Pod: "kube-proxy-x7"}, podLog(`W0307 09:15:03.000000       1 proxier.go:1] no endpoints`))
	}()
	for e, err := range streams.Events(ctx) {
		if err != nil {
			log.Print(err) // of one stream; the others go on
		} else if e.Level >= kubelog.LevelWarn {
			fmt.Println(e.Origin, e.Message)
			cancel()
		}
	}
	// Output:
	// kube-system/kube-proxy-x7 no endpoints
}

// An exporter that counts each slow request once, about 5 seconds after etcd has logged it. With
// Prometheus' client, the Joiner would call Observe(r.Took.Seconds()) on a Histogram. For files, give
// the same Options to Follow.
func Example_histogram() {
	bounds := []time.Duration{250 * time.Millisecond, time.Second, 10 * time.Second}
	counts := make([]int, len(bounds))
	joiner := etcdlog.NewJoiner(func(r *etcdlog.SlowRequest) {
		for i, bound := range bounds {
			if r.Took <= bound {
				counts[i]++
			}
		}
	})

	// Tick releases the last requests of a log that has gone quiet.
	streams := logfile.NewStreams(&logfile.Options{Tick: joiner.Tick})
	streams.Add(kubelog.Origin{Pod: "etcd-cp-1"}, io.NopCloser(strings.NewReader(`
{"level":"warn","ts":"2025-03-07T09:15:02.6Z","msg":"apply request took too long","took":"600ms","prefix":"read-only range ","request":"key:\"/a\" "}
{"level":"info","ts":"2025-03-07T09:15:02.6Z","msg":"trace[7] range","detail":"{range_begin:/a; }","duration":"600ms","start":"2025-03-07T09:15:02Z"}
{"level":"warn","ts":"2025-03-07T09:15:04Z","msg":"apply request took too long","took":"200ms","prefix":"read-only range ","request":"key:\"/b\" "}
`)))
	streams.CloseAdd()
	for e, err := range streams.Events(context.Background()) {
		if err != nil {
			log.Print(err)
			continue
		}
		_ = joiner.Add(e) // kubelog.ErrFormat for most events
	}
	joiner.Flush() // only at the end

	for i, bound := range bounds {
		fmt.Printf("up to %v: %d\n", bound, counts[i])
	}
	// Output:
	// up to 250ms: 1
	// up to 1s: 2
	// up to 10s: 2
}
