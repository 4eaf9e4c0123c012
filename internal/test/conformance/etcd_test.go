package conformance

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/embed"
	"go.uber.org/zap"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
)

// startEtcd runs a member on loopback that finds every request slow. stop ends it,
// and returns what it logged.
func startEtcd(t *testing.T, format string) (member *embed.Etcd, client *clientv3.Client, stop func() []byte) {
	t.Helper()
	loopback := []url.URL{{Scheme: "http", Host: "127.0.0.1:0"}}
	logFile := filepath.Join(t.TempDir(), "etcd.log")
	cfg := embed.NewConfig()
	cfg.Name = "cp-1"
	cfg.Dir = t.TempDir()
	cfg.UnsafeNoFsync = true
	cfg.ListenClientUrls = loopback
	cfg.AdvertiseClientUrls = loopback
	cfg.ListenPeerUrls = loopback
	cfg.AdvertisePeerUrls = loopback
	cfg.InitialCluster = cfg.InitialClusterFromName(cfg.Name)
	cfg.EnableGRPCGateway = false
	cfg.LogOutputs = []string{logFile}
	cfg.LogFormat = format
	cfg.WarningApplyDuration = time.Nanosecond
	cfg.WarningUnaryRequestDuration = time.Nanosecond
	cfg.SnapshotCount = 5
	cfg.SnapshotCatchUpEntries = 1

	member, err := embed.StartEtcd(cfg)
	require.NoError(t, err)
	closeMember := sync.OnceFunc(member.Close)
	t.Cleanup(closeMember)
	<-member.Server.ReadyNotify()
	client, err = clientv3.New(clientv3.Config{Endpoints: []string{member.Clients[0].Addr().String()}, Logger: zap.NewNop()})
	require.NoError(t, err)
	return member, client, func() []byte {
		require.NoError(t, client.Close())
		closeMember()
		output, err := os.ReadFile(logFile)
		require.NoError(t, err)
		return output
	}
}

const (
	podKey    = "/registry/pods/shop/web-0"
	widgetKey = "/registry/example.com/widgets/shop/é \"w\">\xff"
)

// useEtcd makes the calls that an apiserver would, and returns them as describe
// must find them.
func useEtcd(t *testing.T, c *clientv3.Client) (calls []string, compacted int64) {
	t.Helper()
	ctx := t.Context()
	do := func(op clientv3.Op, want string) clientv3.OpResponse {
		response, err := c.Do(ctx, op)
		require.NoError(t, err)
		calls = append(calls, want)
		return response
	}
	txn := func(revision int64, then clientv3.Op) clientv3.Op {
		return clientv3.OpTxn([]clientv3.Cmp{clientv3.Compare(clientv3.ModRevision(podKey), "=", revision)}, []clientv3.Op{then}, []clientv3.Op{clientv3.OpGet(podKey)})
	}
	revision := do(txn(0, clientv3.OpPut(podKey, "12345")), `txn put pods "shop" "web-0" 5`).Txn().Header.Revision
	do(clientv3.OpPut("/registry/minions/node-a", "123"), `put  nodes "" "node-a" 3`)
	do(clientv3.OpPut(widgetKey, "1"), `put  example.com/widgets "shop" "é \"w\">\xff" 1`)
	do(clientv3.OpGet(widgetKey), `range  example.com/widgets "shop" "é \"w\">\xff" 0`)
	do(clientv3.OpGet("/registry/pods/shop/", clientv3.WithPrefix(), clientv3.WithLimit(500)), `range  pods "shop" "" 0`)
	do(clientv3.OpGet(podKey+"\x00", clientv3.WithRange("/registry/pods0")), `range  pods "" "" 0`)
	do(clientv3.OpTxn(nil, []clientv3.Op{clientv3.OpGet(podKey)}, nil), `txn range pods "shop" "web-0" 0`)
	do(txn(revision, clientv3.OpDelete(podKey)), `txn delete_range pods "shop" "web-0" 0`)
	do(clientv3.OpDelete("/registry/services/specs/shop/", clientv3.WithPrefix()), `delete_range  services "shop" "" 0`)

	lease, err := c.Grant(ctx, 600)
	require.NoError(t, err)
	_, err = c.Revoke(ctx, lease.ID)
	require.NoError(t, err)
	_, err = c.Compact(ctx, revision, clientv3.WithCompactPhysical())
	require.NoError(t, err)
	_, err = c.Defragment(ctx, c.Endpoints()[0])
	require.NoError(t, err)
	return append(calls, `lease_grant   "" "" 0`, `lease_revoke   "" "" 0`, `compaction   "" "" 0`), revision
}

func describe(r *etcdlog.Request) string {
	return fmt.Sprintf("%s %s %s %q %q %d", r.Op, r.Then, strings.TrimPrefix(r.Key.Group+"/"+r.Key.Resource, "/"), r.Key.Namespace, r.Key.Name, r.ValueSize)
}

// parsed returns what note makes of each record of type R among the events.
func parsed[R any, P interface {
	*R
	Parse(*kubelog.Event) error
}](t *testing.T, events []*kubelog.Event, note func(*R) string) (notes []string) {
	t.Helper()
	var record R
	for _, e := range events {
		if err := P(&record).Parse(e); err != kubelog.ErrFormat {
			require.NoError(t, err, "%s", e.Raw)
			notes = append(notes, note(&record))
		}
	}
	return notes
}

func TestEmbeddedEtcd(t *testing.T) {
	for flagValue, format := range map[string]kubelog.Format{"json": etcdlog.FormatZap, "console": etcdlog.FormatZapConsole} {
		t.Run(flagValue, func(t *testing.T) {
			since := time.Now()
			member, client, stop := startEtcd(t, flagValue)
			id := member.Server.MemberID().String()
			calls, compacted := useEtcd(t, client)
			events := readAll(t, stop())
			for _, e := range events {
				require.Equal(t, format, e.Format, "%s", e.Raw)
				require.NotEqual(t, kubelog.LevelUnknown, e.Level, "%s", e.Raw)
				require.WithinRange(t, e.Time, since.Truncate(time.Microsecond), time.Now())
			}

			require.Subset(t, parsed(t, events, func(r *etcdlog.SlowApply) string { return describe(&r.Request) }), calls)
			require.Subset(t, parsed(t, events, func(r *etcdlog.RequestStats) string { return describe(&r.Request) }), calls)
			require.Subset(t, parsed(t, events, func(r *etcdlog.Startup) string { return fmt.Sprintf("%s %v %s", r.Action, r.Member, r.Name) }),
				[]string{"began 0 cp-1", "created " + id + " ", "ready 0 "})
			require.Subset(t, parsed(t, events, func(r *etcdlog.Raft) string { return fmt.Sprintf("%s %v %v", r.Action, r.Leader, r.Voters) }),
				[]string{"configured 0 [" + id + "]", "leader_elected " + id + " []"})
			require.Contains(t, parsed(t, events, func(r *etcdlog.Peer) string { return fmt.Sprintf("%s %v", r.Action, r.Peer) }), "added "+id)
			require.Contains(t, parsed(t, events, func(r *etcdlog.Compaction) string { return fmt.Sprint(r.Finished, r.Revision) }), fmt.Sprint(true, compacted))
			require.Contains(t, parsed(t, events, func(r *etcdlog.Defrag) string { return fmt.Sprint(r.Finished, r.DBSize > 0) }), "true true")
			require.Contains(t, parsed(t, events, func(r *etcdlog.Snapshot) string { return string(r.Action) }), "saved")
			requireJoined(t, events, calls)
		})
	}
}

// requireJoined checks that each call comes out of a Joiner once, with both of
// its lines. The threshold for traces is fixed, so there seldom is a third.
func requireJoined(t *testing.T, events []*kubelog.Event, calls []string) {
	t.Helper()
	var joined []string
	j := etcdlog.NewJoiner(func(r *etcdlog.SlowRequest) {
		if r.ApplyLine != 0 && r.StatsLine != 0 {
			joined = append(joined, describe(&r.Request))
		}
	})
	for _, e := range events {
		if err := j.Add(e); err != kubelog.ErrFormat {
			require.NoError(t, err)
		}
	}
	j.Flush()
	require.Equal(t, calls, joined)
}
