package etcdlog_test

import (
	"fmt"
	"strings"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/k3slog"
)

// Which client asks for so much?
func ExampleRequestStats() {
	const log = `{"level":"warn","ts":"2025-03-07T09:15:21.9Z","msg":"request stats","start time":"2025-03-07T09:15:20.6Z","time spent":"1.3s","remote":"192.0.2.11:41822","response type":"/etcdserverpb.KV/Range","response count":9000,"response size":48000000,"request content":"key:\"/registry/secrets/\" range_end:\"/registry/secrets0\" "}
`
	var stats etcdlog.RequestStats
	for r := etcdlog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if stats.Parse(r.Event()) != kubelog.ErrFormat {
			fmt.Println(stats.Remote, stats.Request.Op, stats.Request.Key.Resource, stats.Response.Size, stats.Took)
		}
	}
	// Output: 192.0.2.11:41822 range secrets 48000000 1.3s
}

// Is it the disk? Try several records on each event: a miss costs nanoseconds.
func ExampleSlowFdatasync() {
	const log = `{"level":"warn","ts":"2025-03-07T09:15:02.5Z","msg":"waiting for ReadIndex response took too long, retrying","sent-request-id":9,"retry-timeout":"500ms"}
{"level":"warn","ts":"2025-03-07T09:15:03.3Z","msg":"slow fdatasync","took":"1.3s","expected-duration":"1s"}
2025-03-07 09:15:03.310000 W | etcdserver: failed to send out heartbeat on time (exceeded the 100ms timeout for 1.1s, to b7e1f00d42c9a35)
`
	var (
		read      etcdlog.SlowReadIndex
		disk      etcdlog.SlowFdatasync
		heartbeat etcdlog.LateHeartbeat
	)
	for r := etcdlog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		switch e := r.Event(); {
		case read.Parse(e) != kubelog.ErrFormat:
			fmt.Println("reads waited", read.Timeout)
		case disk.Parse(e) != kubelog.ErrFormat:
			fmt.Println("the disk took", disk.Took)
		case heartbeat.Parse(e) != kubelog.ErrFormat:
			fmt.Println("the heartbeat to", heartbeat.Peer, "was late by", heartbeat.Exceeded)
		}
	}
	// Output:
	// reads waited 500ms
	// the disk took 1.3s
	// the heartbeat to b7e1f00d42c9a35 was late by 1.1s
}

// Which member is out of reach?
func ExamplePeer() {
	const log = `2020-03-07 09:15:02.120000 W | rafthttp: lost the TCP streaming connection with peer b7e1f00d42c9a35 (stream Message reader)
2020-03-07 09:15:07.120000 W | rafthttp: health check for peer b7e1f00d42c9a35 could not connect: no route to host
`
	var news etcdlog.Peer
	for r := etcdlog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if news.Parse(r.Event()) != kubelog.ErrFormat {
			fmt.Printf("%v %s %q\n", news.Peer, news.Action, news.Error)
		}
	}
	// Output:
	// b7e1f00d42c9a35 lost ""
	// b7e1f00d42c9a35 unhealthy "no route to host"
}

// What did maintenance cost?
func ExampleCompaction() {
	const log = `{"level":"info","ts":"2025-03-07T09:15:02Z","msg":"finished scheduled compaction","compact-revision":48213,"took":"41ms"}
{"level":"info","ts":"2025-03-07T09:15:09Z","msg":"finished defragmenting directory","current-db-size-bytes-diff":-4096000,"took":"3.4s"}
{"level":"info","ts":"2025-03-07T09:15:20Z","msg":"successfully sent database snapshot to client","total-bytes":4313088,"took":"1.2s"}
`
	var (
		compaction etcdlog.Compaction
		defrag     etcdlog.Defrag
		snapshot   etcdlog.Snapshot
	)
	for r := etcdlog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		switch e := r.Event(); {
		case compaction.Parse(e) != kubelog.ErrFormat && compaction.Finished:
			fmt.Println(compaction.Took, "to compact up to", compaction.Revision)
		case defrag.Parse(e) != kubelog.ErrFormat && defrag.Finished:
			fmt.Println(defrag.Took, "to free", defrag.Freed, "bytes")
		case snapshot.Parse(e) != kubelog.ErrFormat && snapshot.Action == etcdlog.SnapshotDownloaded:
			fmt.Println(snapshot.Took, "to back up", snapshot.Size, "bytes")
		}
	}
	// Output:
	// 41ms to compact up to 48213
	// 3.4s to free 4096000 bytes
	// 1.2s to back up 4313088 bytes
}

// Why do writes fail?
func ExampleAlarm() {
	const log = `{"level":"warn","ts":"2025-03-07T09:15:02Z","msg":"alarm raised","alarm":"NOSPACE","from":"a1b2c3d4e5f60718"}
`
	var alarm etcdlog.Alarm
	for r := etcdlog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if alarm.Parse(r.Event()) != kubelog.ErrFormat && alarm.Action == etcdlog.AlarmRaised {
			fmt.Println(alarm.Kind, "on", alarm.Member)
		}
	}
	// Output: NOSPACE on a1b2c3d4e5f60718
}

// Which name goes with a member's id? No line has both, so the name is copied.
func ExampleStartup() {
	const log = `{"level":"info","ts":"2025-03-07T09:15:02Z","msg":"starting an etcd server","etcd-version":"3.5.12","name":"cp-1"}
{"level":"info","ts":"2025-03-07T09:15:03Z","msg":"restarting local member","cluster-id":"cdf818194e3a8c32","local-member-id":"a1b2c3d4e5f60718"}
`
	var step etcdlog.Startup
	var name string
	for r := etcdlog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		switch {
		case step.Parse(r.Event()) == kubelog.ErrFormat:
		case len(step.Name) > 0:
			name = step.Name.String()
		case step.Member != 0:
			fmt.Println(step.Member, "is", name)
		}
	}
	// Output: a1b2c3d4e5f60718 is cp-1
}

// What did the apiserver see of etcd? Its log mixes formats, so k3slog reads it.
func ExampleClientRetry() {
	const log = `I0307 09:15:02.000431       1 server.go:88] Serving securely on [::]:6443
{"level":"warn","ts":"2025-03-07T09:15:03Z","logger":"etcd-client","msg":"retrying of unary invoker failed","attempt":0,"error":"rpc error: code = Unavailable desc = etcdserver: leader changed"}
`
	var retry etcdlog.ClientRetry
	for r := k3slog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if retry.Parse(r.Event()) != kubelog.ErrFormat {
			fmt.Println(r.Event().Line, retry.Code)
		}
	}
	// Output: 2 Unavailable
}
