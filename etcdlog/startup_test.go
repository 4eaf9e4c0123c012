package etcdlog_test

import (
	"testing"

	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
)

var restarted = etcdlog.Startup{Action: etcdlog.StartupRestarted, Member: memberA, Cluster: memberC}

var startupCases = []recordtest.Case[etcdlog.Startup]{
	{
		Log:  zapLine("starting an etcd server", `"etcd-version":"3.5.12","git-sha":"e7b3bb6","name":"cp-1","data-dir":"/var/lib/etcd"`),
		Want: etcdlog.Startup{Action: etcdlog.StartupBegan, Version: text("3.5.12"), Name: text("cp-1"), DataDir: text("/var/lib/etcd")},
	},
	{Log: capnslogLine("etcd Version: 3.4.3"), Want: etcdlog.Startup{Action: etcdlog.StartupBegan, Version: text("3.4.3")}},
	{Log: "2020-03-07 09:15:02.120000 I | embed: name = cp-1", Want: etcdlog.Startup{Action: etcdlog.StartupNamed, Name: text("cp-1")}},
	{Log: "Mar  7 09:15:41 node-a etcd[1023]: name = cp-1", Want: etcdlog.Startup{Action: etcdlog.StartupNamed, Name: text("cp-1")}},
	{Log: zapLine("starting local member", `"local-member-id":"1","cluster-id":"2"`), Want: etcdlog.Startup{Action: etcdlog.StartupCreated, Member: 1, Cluster: 2}},
	{Log: capnslogLine("starting member 1 in cluster 2"), Want: etcdlog.Startup{Action: etcdlog.StartupCreated, Member: 1, Cluster: 2}},
	{Log: zapLine("restarting local member", withIDs(`"cluster-id":"$C","local-member-id":"$A","commit-index":812`)), Want: restarted},
	{Log: capnslogLine(withIDs("restarting member $A in cluster $C at commit index 812")), Want: restarted},
	{
		Log:  zapLine("starting etcd server", `"local-member-id":"1","local-server-version":"3.5.12","cluster-version":"to_be_decided"`),
		Want: etcdlog.Startup{Action: etcdlog.StartupServing, Member: 1, Version: text("3.5.12")},
	},
	{Log: capnslogLine("starting server... [version: 3.4.3, cluster version: 3.4]"), Want: etcdlog.Startup{Action: etcdlog.StartupServing, Version: text("3.4.3")}},
	{Log: capnslogLine("ready to serve client requests"), Want: etcdlog.Startup{Action: etcdlog.StartupReady}},
	{Log: zapLine("starting local member", `"local-member-id":"cp-1"`), Want: etcdlog.Startup{Action: etcdlog.StartupCreated}, Bad: "local-member-id"},
	{
		Log:  zapLine("failed to publish local member to cluster through raft", `"local-member-id":"a","publish-timeout":"7ms","error":"EOF"`),
		Want: etcdlog.Startup{Action: etcdlog.StartupPublishFailed, Member: 0xa, Timeout: 7 * ms, Error: text("EOF")},
	},
	{Log: capnslogLine("publish error: EOF"), Want: etcdlog.Startup{Action: etcdlog.StartupPublishFailed, Error: text("EOF")}},
}

func TestStartup(t *testing.T) {
	recordtest.Run(t, startupCases, "name = Ann", "starting member sync", "starting etcd server failed", zapLine("closing etcd server", ""))
}
