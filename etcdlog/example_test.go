package etcdlog_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/trace"
)

// Which objects were slow to read? The first line is from etcd 3.3, and the
// second from 3.7.
func ExampleSlowApply() {
	const log = `2020-03-07 09:15:02.120000 W | etcdserver: read-only range request "key:\"/registry/minions/node-a\" " with result "range_response_count:1 size:4100" took too long (310ms) to execute
{"level":"warn","ts":"2026-03-07T09:15:18.482398Z","msg":"apply request took too long","took":"2.4s","prefix":"read-only range ","request":"key:\"/registry/pods/shop/\"  range_end:\"/registry/pods/shop0\"","response":"range_response_count:1200 size:9840960"}
`
	r := etcdlog.NewReader(strings.NewReader(log), nil)
	var slow etcdlog.SlowApply
	for r.Scan() {
		if slow.Parse(r.Event()) != kubelog.ErrFormat {
			key := &slow.Request.Key
			fmt.Printf("%v: %s of %s, namespace %q, name %q, %d bytes\n",
				slow.Took, slow.Request.Op, key.Resource, key.Namespace, key.Name, slow.Response.Size)
		}
	}
	// Output:
	// 310ms: range of nodes, namespace "", name "node-a", 4100 bytes
	// 2.4s: range of pods, namespace "shop", name "", 9840960 bytes
}

// How many requests were slow? These three lines are one.
func ExampleJoiner() {
	const log = `{"level":"warn","ts":"2025-03-07T09:15:02.613400Z","msg":"apply request took too long","took":"613.3ms","prefix":"read-only range ","request":"key:\"/registry/leases/kube-system/kube-scheduler\" ","response":"range_response_count:1 size:480"}
{"level":"info","ts":"2025-03-07T09:15:02.613500Z","msg":"trace[376960670] range","detail":"{range_begin:/registry/leases/kube-system/kube-scheduler; range_end:; response_count:1; response_revision:11; }","duration":"613.4ms","start":"2025-03-07T09:15:02.000050Z","steps":["trace[376960670] 'agreement among raft nodes before linearized reading'  (duration: 613.2ms)"]}
{"level":"warn","ts":"2025-03-07T09:15:02.613600Z","msg":"request stats","start time":"2025-03-07T09:15:02.000000Z","time spent":"613.6ms","remote":"192.0.2.11:58020","response type":"/etcdserverpb.KV/Range","request content":"key:\"/registry/leases/kube-system/kube-scheduler\" "}
`
	j := etcdlog.NewJoiner(func(s *etcdlog.SlowRequest) {
		fmt.Printf("lines %d, %d and %d: %s waited %v for %s\n",
			s.ApplyLine, s.TraceLine, s.StatsLine, s.Remote, s.Took, s.Request.Key.Name)
		for _, step := range s.Steps {
			fmt.Printf("  %v %s\n", step.Took, step.Name)
		}
	})
	for r := etcdlog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if err := j.Add(r.Event()); err != nil && err != kubelog.ErrFormat {
			fmt.Println(err)
		}
	}
	j.Flush()
	// Output:
	// lines 1, 2 and 3: 192.0.2.11:58020 waited 613.6ms for kube-scheduler
	//   613.2ms agreement among raft nodes before linearized reading
}

// For how long did a member have no leader?
func ExampleRaft() {
	const log = `{"level":"info","ts":"2025-03-07T09:15:26.5Z","logger":"raft","msg":"raft.node: a1b2c3d4e5f60718 lost leader 3c5d7e9f10213243 at term 11"}
{"level":"info","ts":"2025-03-07T09:15:26.6Z","logger":"raft","msg":"a1b2c3d4e5f60718 became pre-candidate at term 11"}
{"level":"info","ts":"2025-03-07T09:15:28.8Z","logger":"raft","msg":"raft.node: a1b2c3d4e5f60718 elected leader b7e1f00d42c9a35 at term 12"}
`
	var raft etcdlog.Raft
	var lost time.Time
	for r := etcdlog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if raft.Parse(r.Event()) == kubelog.ErrFormat {
			continue
		}
		switch now := r.Event().Time; raft.Action {
		case etcdlog.RaftLeaderLost:
			lost = now
		case etcdlog.RaftLeaderElected:
			fmt.Println(raft.Leader, "leads term", raft.Term, "after", now.Sub(lost))
		}
	}
	// Output: b7e1f00d42c9a35 leads term 12 after 2.3s
}

// How often did the leader change, and for which member? Neither the first election is a change, nor
// finding the same leader again.
func ExampleRaft_changesOfLeader() {
	const log = `raft2020/03/07 09:00:01 INFO: raft.node: a1 elected leader b2 at term 2
raft2020/03/07 09:10:00 INFO: raft.node: a1 lost leader b2 at term 2
raft2020/03/07 09:10:01 INFO: raft.node: a1 elected leader b2 at term 2
raft2020/03/07 09:15:26 INFO: raft.node: c3 lost leader b2 at term 2
raft2020/03/07 09:15:28 INFO: raft.node: c3 elected leader a1 at term 3
raft2020/03/07 09:15:28 INFO: raft.node: a1 changed leader from b2 to a1 at term 3
`
	leaders := map[etcdlog.MemberID]etcdlog.MemberID{} // the last that each member has known
	for m, err := range kubelog.Matches[etcdlog.Raft](etcdlog.NewReader(strings.NewReader(log), nil).All()) {
		if err != nil {
			fmt.Println(err)
			break
		}
		raft := m.Record
		before := leaders[raft.Member]
		switch raft.Action {
		case etcdlog.RaftLeaderChanged:
			before = raft.Peer
		case etcdlog.RaftLeaderLost:
			before = raft.Leader
		case etcdlog.RaftLeaderElected:
		default:
			continue
		}
		if before != 0 && before != raft.Leader {
			fmt.Printf("line %d: for %v, the leader changed from %v to %v\n", m.Event.Line, raft.Member, before, raft.Leader)
		}
		leaders[raft.Member] = raft.Leader
	}
	// Output:
	// line 5: for c3, the leader changed from b2 to a1
	// line 6: for a1, the leader changed from b2 to a1
}

// A later page of a list starts at some object, but is about the whole list.
func ExampleKey_Parse() {
	var k etcdlog.Key
	k.Parse([]byte("/registry/example.com/widgets/shop/w1\x00"), []byte("/registry/example.com/widgets0"))
	fmt.Printf("%s.%s, namespace %q, name %q\n", k.Resource, k.Group, k.Namespace, k.Name)
	// Output: widgets.example.com, namespace "", name ""
}

// Which object was the apiserver writing?
func ExampleKey_ParseSpan() {
	const log = `I0307 09:15:03.100000       1 trace.go:236] Trace[42]: "GuaranteedUpdate etcd3" key:/minions/node-a,type:*core.Node (07-Mar-2025 09:15:02.400) (total time: 700ms):
Trace[42]: [700.31ms] [700.31ms] END
`
	var t trace.Trace
	var k etcdlog.Key
	for r := klog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		if t.Parse(r.Event()) != kubelog.ErrFormat && k.ParseSpan(t.Spans[0].Name, t.Spans[0].Fields) == nil {
			fmt.Println(k.Resource, k.Name)
		}
	}
	// Output: nodes node-a
}

// The ten keys with the slowest requests in a journal.
func Example() {
	const journal = `Mar 07 09:15:02 cp-1 etcd[812]: read-only range request "key:\"/registry/minions/node-a\" " with result "size:4100" took too long (310ms) to execute
Mar 07 09:15:04 cp-1 etcd[812]: read-only range request "key:\"/registry/pods/shop/web-0\" " with result "size:2210" took too long (450ms) to execute
Mar 07 09:15:09 cp-1 etcd[812]: read-only range request "key:\"/registry/minions/node-a\" " with result "size:4100" took too long (1.2s) to execute
`
	r := etcdlog.NewReader(strings.NewReader(journal), nil)
	var slow etcdlog.SlowApply
	worst := map[string]time.Duration{}
	for r.Scan() {
		if slow.Parse(r.Event()) != kubelog.ErrFormat {
			key := slow.Request.Key.String() // a copy, which outlasts the event
			worst[key] = max(worst[key], slow.Took)
		}
	}
	if err := r.Err(); err != nil {
		fmt.Println(err)
	}
	keys := slices.SortedFunc(maps.Keys(worst), func(a, b string) int { return cmp.Compare(worst[b], worst[a]) })
	for _, key := range keys[:min(len(keys), 10)] {
		fmt.Println(worst[key], key)
	}
	// Output:
	// 1.2s /registry/minions/node-a
	// 450ms /registry/pods/shop/web-0
}
