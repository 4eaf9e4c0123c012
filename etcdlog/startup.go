package etcdlog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
)

// A Startup is one of the lines in which a starting member says who it is. No
// line has it all, so gather the parts from StartupBegan to StartupReady.
//
//	"msg":"starting an etcd server","etcd-version":"3.5.12","name":"cp-1","data-dir":"/var/lib/etcd"
//	"msg":"restarting local member","cluster-id":"cdf818194e3a8c32","local-member-id":"a1b2c3d4e5f60718"
//	restarting member a1b2c3d4e5f60718 in cluster cdf818194e3a8c32 at commit index 812
type Startup struct {
	_      struct{}
	Action StartupAction
	Member MemberID
	// Cluster is the id of the cluster, which is printed like a member's.
	Cluster MemberID
	// Name is the member's, and Version is etcd's.
	Name    kubelog.Text `attr:"member_name"`
	Version kubelog.Text
	DataDir kubelog.Text `attr:"path"`
	// Timeout, if the line says, and Error are set for StartupPublishFailed.
	Timeout time.Duration
	Error   kubelog.Text
}

// A StartupAction is the point that a starting member has reached.
type StartupAction string

// The actions of a [Startup] record, in the order in which they come.
const (
	StartupBegan         StartupAction = "began"          // once for each process: Version, and with zap Name and DataDir
	StartupNamed         StartupAction = "named"          // capnslog's line for Name
	StartupCreated       StartupAction = "created"        // with no data yet: Member and Cluster
	StartupRestarted     StartupAction = "restarted"      // from its data: Member and Cluster
	StartupServing       StartupAction = "serving"        // raft runs: Version, and with zap Member
	StartupPublishFailed StartupAction = "publish_failed" // it finds no quorum, and tries again: with zap, Member
	StartupReady         StartupAction = "ready"          // for clients
)

var startupWordings = newWordings(map[string]StartupAction{
	"starting an etcd server":        StartupBegan,
	"starting local member":          StartupCreated,
	"restarting local member":        StartupRestarted,
	"starting etcd server":           StartupServing,
	"ready to serve client requests": StartupReady,

	"failed to publish local member to cluster through raft": StartupPublishFailed,
}, map[string]StartupAction{
	"etcd Version: ":                StartupBegan,
	"publish error: ":               StartupPublishFailed,
	"name = ":                       StartupNamed,
	"starting member ":              StartupCreated,
	"restarting member ":            StartupRestarted,
	"starting server... [version: ": StartupServing,
})

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *Startup) Parse(e *kubelog.Event) error {
	w, n := startupWordings.Match(e.Message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := textAfter(e, n)
	switch {
	case w.inText:
		if !isEtcdStartup(w.action, e, c.Rest) {
			return kubelog.ErrFormat
		}
		*s = Startup{Action: w.action}
		s.readText(&c)
	case len(c.Rest) > 0:
		return kubelog.ErrFormat
	default:
		*s = Startup{Action: w.action, Name: c.Text("name"), Version: c.Text("etcd-version"), DataDir: c.Text("data-dir")}
		if w.action == StartupServing {
			s.Version = c.Text("local-server-version")
		}
		s.Timeout = c.Optional("publish-timeout").Duration()
		s.Error = c.Text("error")
		s.Member = localMember(&c)
		s.Cluster = memberID(c.Optional("cluster-id"))
	}
	return c.Err
}

// isEtcdStartup reports whether etcd wrote a line whose first words could be any program's.
// rest is what follows those words.
func isEtcdStartup(action StartupAction, e *kubelog.Event, rest []byte) bool {
	switch action {
	case StartupNamed:
		return e.Format == FormatCapnslog || e.Origin.Program == "etcd"
	case StartupCreated, StartupRestarted:
		return bytes.Contains(rest, []byte(" in cluster "))
	}
	return true
}

func (s *Startup) readText(c *cursor.Cursor) {
	switch s.Action {
	case StartupPublishFailed:
		s.Error = c.Tail()
	case StartupNamed:
		s.Name = c.Tail()
	case StartupBegan, StartupServing:
		s.Version = c.Need("version", c.Until(","))
	default:
		s.Member = memberID(c.Next("member"))
		s.Cluster = memberID(c.After(" in cluster ", "cluster"))
	}
}
