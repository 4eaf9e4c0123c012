package etcdlog_test

import (
	"slices"
	"testing"

	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
)

// peerCases holds most wordings twice, with zap's and then capnslog's.
var peerCases = slices.Concat(
	aboutB(etcdlog.Peer{Action: etcdlog.PeerLost, Member: memberA, Error: text("EOF")},
		zapLine("lost TCP streaming connection with remote peer", `"stream-reader-type":"stream Message","local-member-id":"$A","remote-peer-id":"$B","error":"EOF"`)),
	aboutB(etcdlog.Peer{Action: etcdlog.PeerLost}, capnslogLine("lost the TCP streaming connection with peer $B (stream Message reader)")),
	aboutB(etcdlog.Peer{Action: etcdlog.PeerActive}, zapLine("peer became active", `"peer-id":"$B"`), capnslogLine("peer $B became active")),
	aboutB(etcdlog.Peer{Action: etcdlog.PeerInactive},
		zapLine("peer became inactive (message send to peer failed)", `"peer-id":"$B"`), capnslogLine("peer $B became inactive (message send to peer failed)")),
	aboutB(etcdlog.Peer{Action: etcdlog.PeerConnected},
		zapLine("established TCP streaming connection with remote peer", `"remote-peer-id":"$B"`),
		capnslogLine("established a TCP streaming connection with peer $B (stream MsgApp v2 writer)")),
	aboutB(etcdlog.Peer{Action: etcdlog.PeerDisconnected},
		zapLine("closed TCP streaming connection with remote peer", `"remote-peer-id":"$B"`),
		zapLine("stopped TCP streaming connection with remote peer", `"remote-peer-id":"$B"`),
		capnslogLine("closed an existing TCP streaming connection with peer $B (stream Message writer)"),
		capnslogLine("stopped streaming with peer $B (writer)")),
	aboutB(etcdlog.Peer{Action: etcdlog.PeerUnhealthy, Error: text("dial tcp: i/o timeout")},
		zapLine("prober detected unhealthy status", `"remote-peer-id":"$B","rtt":"0s","error":"dial tcp: i/o timeout"`),
		capnslogLine(`health check for peer $B could not connect: dial tcp: i/o timeout (prober "ROUND_TRIPPER_SNAPSHOT")`)),
	aboutB(etcdlog.Peer{Action: etcdlog.PeerClockDrift, Drift: 1500 * ms, RTT: 2 * ms},
		zapLine("prober found high clock drift", `"remote-peer-id":"$B","clock-drift":"1.5s","rtt":"2ms"`)),
	aboutB(etcdlog.Peer{Action: etcdlog.PeerClockDrift, Drift: 1500 * ms}, capnslogLine("the clock difference against peer $B is too high [1.5s > 1s]")),
	aboutB(etcdlog.Peer{Action: etcdlog.PeerDropped, Member: memberA},
		zapLine("dropped internal Raft message since sending buffer is full (overloaded network)", `"local-member-id":"$A","from":"$A","remote-peer-id":"$B"`),
		zapLine("dropped Raft message since receiving buffer is full (overloaded network)", `"local-member-id":"$A","from":"$B","remote-peer-id":"$A"`)),
	aboutB(etcdlog.Peer{Action: etcdlog.PeerDropped},
		capnslogLine("dropped internal raft message to $B since stream Message's sending buffer is full (bad/overloaded network)"),
		capnslogLine("dropped MsgHeartbeat from $B since receiving buffer is full")),
	aboutB(etcdlog.Peer{Action: etcdlog.PeerAdded},
		zapLine("added member", `"cluster-id":"$C","added-peer-id":"$B"`), capnslogLine("added member $B [http://192.0.2.2:2380] to cluster $C")),
	aboutB(etcdlog.Peer{Action: etcdlog.PeerRemoved},
		zapLine("removed member", `"cluster-id":"$C","removed-remote-peer-id":"$B"`), capnslogLine("removed member $B from cluster $C")),
	[]recordtest.Case[etcdlog.Peer]{
		{Log: zapLine("rejected connection on peer endpoint", `"remote-addr":"192.0.2.2:4100","server-name":"","error":"EOF"`), Want: rejected},
		{Log: capnslogLine(`rejected connection from "192.0.2.2:4100" (error "EOF", ServerName "")`), Want: rejected},
		{Log: zapLine("peer became active", ""), Want: etcdlog.Peer{Action: etcdlog.PeerActive}, Bad: "peer-id"},
	},
	[]recordtest.Case[etcdlog.Peer]{
		{Log: zapLine("failed to reach the peer URL", `"remote-member-id":"b","error":"EOF"`), Want: etcdlog.Peer{Action: etcdlog.PeerUnreachable, Peer: 0xb, Error: text("EOF")}},
		{Log: capnslogLine("failed to reach the peerURL(https://a:2380) of member b (EOF (x))"), Want: etcdlog.Peer{Action: etcdlog.PeerUnreachable, Peer: 0xb, Error: text("EOF (x)")}},
	},
)

var rejected = etcdlog.Peer{Action: etcdlog.PeerRejected, Remote: text("192.0.2.2:4100"), Error: text("EOF")}

func aboutB(want etcdlog.Peer, lines ...string) (cases []recordtest.Case[etcdlog.Peer]) {
	want.Peer = memberB
	for _, line := range lines {
		cases = append(cases, recordtest.Case[etcdlog.Peer]{Log: withIDs(line), Want: want})
	}
	return cases
}

func TestPeer(t *testing.T) {
	recordtest.Run(t, peerCases, "peer review is due", "added member Ann to the list", zapLine("rejected connection on client endpoint", `"error":"EOF"`))
}
