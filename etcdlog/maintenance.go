package etcdlog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
)

// A stage is the start or the end of a job.
type stage string

const (
	started  stage = "started"
	finished stage = "finished"
)

// A Compaction is the start or the end of the removal of old revisions, which
// Kubernetes asks for every five minutes.
//
//	"msg":"finished scheduled compaction","compact-revision":48213,"took":"41.2ms","current-db-size-bytes":8409088
//	finished scheduled compaction at 48213 (took 41.2ms)
type Compaction struct {
	_        struct{}
	Finished bool
	Took     time.Duration // if Finished
	// DBSize is the size of the database file in bytes, and DBSizeInUse that of
	// the part that is not free. They are logged at the end, from about 3.5.12.
	DBSize, DBSizeInUse int64
	Revision            int64
}

var compactionWordings = newWordings(map[string]stage{
	"compact tree index":            started,
	"finished scheduled compaction": finished,
}, map[string]stage{
	"store.index: compact ":             started,
	"finished scheduled compaction at ": finished,
})

// Parse fills in r from e, or returns [kubelog.ErrFormat] for another kind of event.
func (r *Compaction) Parse(e *kubelog.Event) error {
	w, n := compactionWordings.Match(e.Message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := textAfter(e, n)
	*r = Compaction{Finished: w.action == finished}
	switch {
	case w.inText && r.Finished:
		r.Revision = c.Next("revision").Int()
		r.Took = c.After("(took ", "took").Duration()
	case w.inText:
		r.Revision = c.Next("revision").Int()
	case r.Finished:
		r.Revision = c.Field("compact-revision").Int()
		r.Took = c.Field("took").Duration()
		r.DBSize, r.DBSizeInUse = dbSizes(&c)
	default:
		r.Revision = c.Field("revision").Int()
	}
	return c.Err
}

func dbSizes(c *cursor.Cursor) (size, inUse int64) {
	return c.Optional("current-db-size-bytes").Int(), c.Optional("current-db-size-in-use-bytes").Int()
}

// A Defrag is the start or the end of a rewrite of the database file. In between,
// the member serves nothing. With capnslog, the line says no more than that.
//
//	"msg":"finished defragmenting directory","path":"/var/lib/etcd/member/snap/db","current-db-size-bytes-diff":-4096000,"current-db-size-bytes":4313088,"took":"3.41s"
type Defrag struct {
	_        struct{}
	Finished bool
	Took     time.Duration // if Finished
	// DBSize and DBSizeInUse are as in [Compaction].
	DBSize, DBSizeInUse int64
	// Freed is by how many bytes the file shrank, if Finished.
	Freed int64
	Path  kubelog.Text
}

var defragWordings = newWordings(map[string]stage{
	"defragmenting":                    started,
	"finished defragmenting directory": finished,
	"defragmented":                     finished,
}, map[string]stage{
	"starting to defragment the storage backend": started,
	"finished defragmenting the storage backend": finished,
})

// Parse fills in d from e, or returns [kubelog.ErrFormat] for another kind of event.
func (d *Defrag) Parse(e *kubelog.Event) error {
	w, n := defragWordings.Match(e.Message)
	if n == 0 || !w.accepts(e.Message, n) {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, nil)
	*d = Defrag{Finished: w.action == finished, Path: c.Text("path")}
	if d.Finished && !w.inText {
		d.Took = c.Field("took").Duration()
		d.Freed = -c.Optional("current-db-size-bytes-diff").Int()
	}
	d.DBSize, d.DBSizeInUse = dbSizes(&c)
	return c.Err
}

// A Snapshot is a step in saving, sending or applying a copy of a member's state.
//
//	"msg":"saved snapshot","snapshot-index":300003
//	saved snapshot at index 300003
type Snapshot struct {
	_      struct{}
	Action SnapshotAction
	// Index is the snapshot's place in the raft log. When capnslog tells of applying
	// one, it can be that of the member's previous snapshot.
	Index uint64
	// Member wrote the line, and Peer is sent the snapshot, if the line says.
	Member, Peer MemberID
	// Size is in bytes. It and Took are set for a snapshot that is sent, if the
	// line says: before 3.6, SnapshotDownloaded gives its time only in words.
	Size int64
	Took time.Duration
}

// A SnapshotAction is what happened in a [Snapshot] record.
type SnapshotAction string

// The actions of a [Snapshot] record.
const (
	SnapshotTriggered    SnapshotAction = "triggered" // a routine one, after so many writes
	SnapshotSaved        SnapshotAction = "saved"
	SnapshotLogCompacted SnapshotAction = "log_compacted" // the raft log was cut at Index
	SnapshotSending      SnapshotAction = "sending"       // to a follower that is too far behind
	SnapshotSent         SnapshotAction = "sent"
	SnapshotApplying     SnapshotAction = "applying" // on that follower
	SnapshotApplied      SnapshotAction = "applied"
	SnapshotDownloaded   SnapshotAction = "downloaded" // by a client, as a backup
)

var snapshotWordings = newWordings(map[string]SnapshotAction{
	"triggering snapshot":                           SnapshotTriggered,
	"saved snapshot":                                SnapshotSaved,
	"saved snapshot to disk":                        SnapshotSaved,
	"compacted Raft logs":                           SnapshotLogCompacted,
	"sending database snapshot":                     SnapshotSending,
	"sent database snapshot":                        SnapshotSent,
	"applying snapshot":                             SnapshotApplying,
	"applied snapshot":                              SnapshotApplied,
	"successfully sent database snapshot to client": SnapshotDownloaded,
}, map[string]SnapshotAction{
	"start to snapshot (applied: ":                  SnapshotTriggered,
	"saved snapshot at index ":                      SnapshotSaved,
	"compacted raft log at ":                        SnapshotLogCompacted,
	"start to send database snapshot [index: ":      SnapshotSending,
	"database snapshot [index: ":                    SnapshotSent,
	"applying snapshot at index ":                   SnapshotApplying,
	"finished applying incoming snapshot at index ": SnapshotApplied,
})

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *Snapshot) Parse(e *kubelog.Event) error {
	w, n := snapshotWordings.Match(e.Message)
	if n == 0 || !w.accepts(e.Message, n) {
		return kubelog.ErrFormat
	}
	c := textAfter(e, n)
	if w.inText && w.action == SnapshotSent && !bytes.Contains(c.Rest, []byte("sent out successfully")) {
		return kubelog.ErrFormat
	}
	*s = Snapshot{Action: w.action}
	if !w.inText {
		s.readFields(&c)
		return c.Err
	}
	s.Index = c.Next("index").Uint()
	if c.Skip(", to ") || c.Skip(", to: ") {
		s.Peer = memberID(c.Next("to"))
	}
	return c.Err
}

func (s *Snapshot) readFields(c *cursor.Cursor) {
	s.Member = localMember(c)
	switch s.Action {
	case SnapshotTriggered:
		s.Index = c.Field("local-member-applied-index").Uint()
	case SnapshotSaved:
		s.Index = c.Field("snapshot-index").Uint()
	case SnapshotLogCompacted:
		s.Index = c.Field("compact-index").Uint()
	case SnapshotSending, SnapshotSent:
		s.Index = c.Field("snapshot-index").Uint()
		s.Peer = memberID(c.Field("remote-peer-id"))
		s.Size = c.Optional("bytes").Int()
	case SnapshotApplying, SnapshotApplied:
		s.Index = c.Field("incoming-leader-snapshot-index").Uint()
	case SnapshotDownloaded:
		s.Size = c.Field("total-bytes").Int()
		if took := c.Text("took"); string(took) != "now" && bytes.IndexByte(took, ' ') < 0 { // "2 seconds ago"
			s.Took = c.Optional("took").Duration()
		}
	}
}
