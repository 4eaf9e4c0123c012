package etcdlog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
)

// Peer is news of another member, or of the connection to it.
//
//	"msg":"lost TCP streaming connection with remote peer","stream-reader-type":"stream Message","local-member-id":"a1b2c3d4e5f60718","remote-peer-id":"3c5d7e9f10213243","error":"EOF"
//	lost the TCP streaming connection with peer 3c5d7e9f10213243 (stream Message reader)
type Peer struct {
	_      struct{}
	Action PeerAction
	// Member wrote the line. Many lines do not say.
	Member MemberID
	// Peer is the other member. PeerRejected has only its address, in Remote.
	Peer   MemberID
	Remote kubelog.Text
	// RTT is the round trip that the prober measured, and Drift the difference
	// between the two clocks.
	RTT, Drift time.Duration
	Error      kubelog.Text
}

// A PeerAction is what happened in a [Peer] record.
type PeerAction string

// The actions of a [Peer] record.
const (
	PeerActive       PeerAction = "active"
	PeerInactive     PeerAction = "inactive"     // a message could not be sent
	PeerConnected    PeerAction = "connected"    // one of four streams to each peer
	PeerLost         PeerAction = "lost"         // a stream broke
	PeerDisconnected PeerAction = "disconnected" // this member closed or stopped a stream
	PeerUnhealthy    PeerAction = "unhealthy"    // a probe failed
	PeerUnreachable  PeerAction = "unreachable"  // it could not be asked for its version
	PeerClockDrift   PeerAction = "clock_drift"  // over a second; a slow probe looks the same
	PeerDropped      PeerAction = "dropped"      // a message, because a buffer was full
	PeerRejected     PeerAction = "rejected"     // a connection; before 3.5.15, perhaps a client's
	PeerAdded        PeerAction = "added"        // to the cluster; logged again at each start
	PeerRemoved      PeerAction = "removed"
)

var peerWordings = newWordings(map[string]PeerAction{
	"peer became active":   PeerActive,
	"peer became inactive": PeerInactive,
	"established TCP streaming connection with remote peer": PeerConnected,
	"lost TCP streaming connection with remote peer":        PeerLost,
	"closed TCP streaming connection with remote peer":      PeerDisconnected,
	"stopped TCP streaming connection with remote peer":     PeerDisconnected,
	"prober detected unhealthy status":                      PeerUnhealthy,
	"failed to reach the peer URL":                          PeerUnreachable,
	"prober found high clock drift":                         PeerClockDrift,
	"dropped internal Raft message since ":                  PeerDropped,
	"dropped Raft message since ":                           PeerDropped,
	"rejected connection":                                   PeerRejected,
	"added member":                                          PeerAdded,
	"removed member":                                        PeerRemoved,
}, map[string]PeerAction{
	"peer ": PeerActive, // or inactive
	"established a TCP streaming connection with peer ":      PeerConnected,
	"lost the TCP streaming connection with peer ":           PeerLost,
	"closed the TCP streaming connection with peer ":         PeerDisconnected,
	"closed an existing TCP streaming connection with peer ": PeerDisconnected,
	"stopped streaming with peer ":                           PeerDisconnected,
	"health check for peer ":                                 PeerUnhealthy,
	"failed to reach the peerURL(":                           PeerUnreachable,
	"the clock difference against peer ":                     PeerClockDrift,
	"dropped internal raft message to ":                      PeerDropped,
	"dropped internal raft message from ":                    PeerDropped,
	"dropped Msg":                                            PeerDropped,
	`rejected connection from "`:                             PeerRejected,
	"added member ":                                          PeerAdded,
	"removed member ":                                        PeerRemoved,
})

// Parse fills in p from e, or returns [kubelog.ErrFormat] for another kind of event.
func (p *Peer) Parse(e *kubelog.Event) error {
	w, n := peerWordings.Match(e.Message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := textAfter(e, n)
	if w.inText {
		return p.parseText(&c, w.action, string(e.Message[:n]) == "dropped Msg")
	}
	if c.Skip(" on client endpoint") {
		return kubelog.ErrFormat
	}
	*p = Peer{Action: w.action, Member: localMember(&c), Error: c.Text("error")}
	p.RTT = c.Optional("rtt").Duration()
	p.Drift = c.Optional("clock-drift").Duration()
	switch w.action {
	case PeerActive, PeerInactive:
		p.Peer = memberID(c.Field("peer-id"))
	case PeerUnreachable:
		p.Peer = memberID(c.Field("remote-member-id"))
	case PeerAdded:
		p.Peer = memberID(c.Field("added-peer-id"))
	case PeerRemoved:
		p.Peer = memberID(c.Field("removed-remote-peer-id"))
	case PeerRejected:
		p.Remote = c.Text("remote-addr")
	default:
		// When etcd drops a message that it has received, "remote" names the addressee.
		p.Peer = memberID(c.Field("remote-peer-id"))
		if w.action == PeerDropped && p.Peer == p.Member {
			p.Peer = memberID(c.Field("from"))
		}
	}
	return c.Err
}

// parseText reads capnslog's wordings, most of which go on with the peer's id.
// If typed, the rest of a message's type and "to" or "from" come first.
func (p *Peer) parseText(c *cursor.Cursor, action PeerAction, typed bool) error {
	has := func(s string) bool { return bytes.Contains(c.Rest, []byte(s)) }
	switch {
	case action == PeerActive && has(" became inactive"):
		action = PeerInactive
	case action == PeerActive && !has(" became active"),
		(action == PeerAdded || action == PeerRemoved) && !has(" cluster "):
		return kubelog.ErrFormat
	case action == PeerUnreachable:
		c.Past(") of member ")
	case typed:
		c.Past(" ")
		c.Past(" ")
	}
	*p = Peer{Action: action}
	if action == PeerRejected {
		p.Remote = c.Until(`" (error "`)
		p.Error = c.Until(`", ServerName `)
		return nil
	}
	p.Peer = memberID(c.Next("peer"))
	c.TrimFrom(` (prober "`)
	switch {
	case action == PeerClockDrift:
		p.Drift = c.After("[", "clock-drift").Duration()
	case action == PeerUnreachable && c.Skip(" ("):
		c.TrimSuffix(")")
		p.Error = c.Tail()
	case c.Skip(" could not connect: "):
		p.Error = c.Tail()
	}
	return c.Err
}
