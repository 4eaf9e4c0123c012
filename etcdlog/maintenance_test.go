package etcdlog_test

import (
	"slices"
	"testing"
	"time"

	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
)

const dbSizes = `"current-db-size-bytes":8000,"current-db-size":"8 kB","current-db-size-in-use-bytes":3000`

var compactionCases = []recordtest.Case[etcdlog.Compaction]{
	{
		Log:  zapLine("finished scheduled compaction", `"compact-revision":48213,"took":"41ms","hash":3120944417,`+dbSizes),
		Want: etcdlog.Compaction{Finished: true, Revision: 48213, Took: 41 * ms, DBSize: 8000, DBSizeInUse: 3000},
	},
	{
		Log:  zapLine("finished scheduled compaction", `"compact-revision":48213,"took":"41.25ms","hash":7,`+dbSizes+`,"current-db-size-in-use":"3 kB"`),
		Want: etcdlog.Compaction{Finished: true, Revision: 48213, Took: 41250 * time.Microsecond, DBSize: 8000, DBSizeInUse: 3000},
	},
	{Log: zapLine("finished scheduled compaction", `"compact-revision":9,"took":"soon","hash":7,`+dbSizes+`,"current-db-size-in-use":"3 kB"`), Bad: "took",
		Want: etcdlog.Compaction{Finished: true, Revision: 9, DBSize: 8000, DBSizeInUse: 3000}},
	{Log: capnslogLine("finished scheduled compaction at 48213 (took 41ms)"), Want: etcdlog.Compaction{Finished: true, Revision: 48213, Took: 41 * ms}},
	{Log: zapLine("compact tree index", `"revision":48213`), Want: etcdlog.Compaction{Revision: 48213}},
	{Log: "2020-03-07 09:15:02.120000 I | mvcc: store.index: compact 48213", Want: etcdlog.Compaction{Revision: 48213}},
	{Log: zapLine("compact tree index", `"revision":4.5`), Bad: "revision"},
}

func TestCompaction(t *testing.T) {
	recordtest.Run(t, compactionCases, zapLine("storing new hash", `"revision":9`))
}

var defragCases = []recordtest.Case[etcdlog.Defrag]{
	{
		Log:  zapLine("finished defragmenting directory", `"path":"/db","current-db-size-bytes-diff":-4096,"took":"3s",`+dbSizes),
		Want: etcdlog.Defrag{Finished: true, Path: text("/db"), Freed: 4096, Took: 3 * time.Second, DBSize: 8000, DBSizeInUse: 3000},
	},
	{Log: zapLine("defragmented", `"took":"3s"`), Want: etcdlog.Defrag{Finished: true, Took: 3 * time.Second}},
	{Log: zapLine("defragmenting", `"path":"/db",`+dbSizes), Want: etcdlog.Defrag{Path: text("/db"), DBSize: 8000, DBSizeInUse: 3000}},
	{Log: capnslogLine("starting to defragment the storage backend...")},
	{Log: capnslogLine("finished defragmenting the storage backend"), Want: etcdlog.Defrag{Finished: true}},
	{Log: zapLine("defragmented", ""), Want: etcdlog.Defrag{Finished: true}, Bad: "took"},
}

func TestDefrag(t *testing.T) {
	recordtest.Run(t, defragCases, "defragmenting helps", zapLine("finished defragment", ""))
}

var snapshotCases = slices.Concat(
	atIndex(etcdlog.Snapshot{Action: etcdlog.SnapshotSaved},
		zapLine("saved snapshot", `"snapshot-index":9`), zapLine("saved snapshot to disk", `"snapshot-index":9`), capnslogLine("saved snapshot at index 9")),
	atIndex(etcdlog.Snapshot{Action: etcdlog.SnapshotTriggered, Member: memberA},
		zapLine("triggering snapshot", `"local-member-id":"$A","local-member-applied-index":9,"local-member-snapshot-index":1`)),
	atIndex(etcdlog.Snapshot{Action: etcdlog.SnapshotTriggered}, capnslogLine("start to snapshot (applied: 9, lastsnap: 1)")),
	atIndex(etcdlog.Snapshot{Action: etcdlog.SnapshotLogCompacted}, zapLine("compacted Raft logs", `"compact-index":9`), capnslogLine("compacted raft log at 9")),
	atIndex(etcdlog.Snapshot{Action: etcdlog.SnapshotSending, Peer: memberB, Size: 2000},
		zapLine("sending database snapshot", `"snapshot-index":9,"remote-peer-id":"$B","bytes":2000,"size":"2 kB"`)),
	atIndex(etcdlog.Snapshot{Action: etcdlog.SnapshotSending, Peer: memberB}, capnslogLine("start to send database snapshot [index: 9, to $B]...")),
	atIndex(etcdlog.Snapshot{Action: etcdlog.SnapshotSent, Peer: memberB},
		zapLine("sent database snapshot", `"snapshot-index":9,"remote-peer-id":"$B"`), capnslogLine("database snapshot [index: 9, to: $B] sent out successfully")),
	atIndex(etcdlog.Snapshot{Action: etcdlog.SnapshotApplying},
		zapLine("applying snapshot", `"incoming-leader-snapshot-index":9`), capnslogLine("applying snapshot at index 9...")),
	atIndex(etcdlog.Snapshot{Action: etcdlog.SnapshotApplied},
		zapLine("applied snapshot", `"incoming-leader-snapshot-index":9`), capnslogLine("finished applying incoming snapshot at index 9")),
	[]recordtest.Case[etcdlog.Snapshot]{
		{Log: zapLine(downloaded, `"total-bytes":2000,"took":"41ms"`), Want: etcdlog.Snapshot{Action: etcdlog.SnapshotDownloaded, Size: 2000, Took: 41 * ms}},
		{Log: zapLine(downloaded, `"total-bytes":2000,"took":"now"`), Want: etcdlog.Snapshot{Action: etcdlog.SnapshotDownloaded, Size: 2000}},
		{Log: zapLine(downloaded, `"total-bytes":2000,"took":"2 seconds ago"`), Want: etcdlog.Snapshot{Action: etcdlog.SnapshotDownloaded, Size: 2000}},
		{Log: zapLine("saved snapshot", ""), Want: etcdlog.Snapshot{Action: etcdlog.SnapshotSaved}, Bad: "snapshot-index"},
	},
)

const downloaded = "successfully sent database snapshot to client"

func atIndex(want etcdlog.Snapshot, lines ...string) (cases []recordtest.Case[etcdlog.Snapshot]) {
	want.Index = 9
	for _, line := range lines {
		cases = append(cases, recordtest.Case[etcdlog.Snapshot]{Log: withIDs(line), Want: want})
	}
	return cases
}

func TestSnapshot(t *testing.T) {
	recordtest.Run(t, snapshotCases, zapLine("sending database snapshot to client", ""), capnslogLine("database snapshot [index: 9, to: 2] failed to be sent out (EOF)"))
}
