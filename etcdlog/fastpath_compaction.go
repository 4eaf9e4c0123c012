package etcdlog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
)

// parseFast is Parse for zap's two lines as they are from 3.5.12, which are half of a quiet
// member's log. As in fastpath_slow.go, it takes each field by its place. That saves
// over half of the instructions.
func (r *Compaction) parseFast(e *kubelog.Event) bool {
	f := e.Fields
	switch {
	case fastpath.Disabled:
		return false
	case len(f) == 1 && string(f[0].Key) == "revision" && string(e.Message) == "compact tree index":
		*r = Compaction{Revision: count(f[0].Value.Text())}
		return r.Revision >= 0
	case len(f) != 7 || string(e.Message) != "finished scheduled compaction" ||
		string(f[0].Key) != "compact-revision" || string(f[1].Key) != "took" || string(f[2].Key) != "hash" ||
		string(f[3].Key) != "current-db-size-bytes" || string(f[4].Key) != "current-db-size" ||
		string(f[5].Key) != "current-db-size-in-use-bytes" || string(f[6].Key) != "current-db-size-in-use":
		return false
	}
	var ok bool
	r.Finished = true
	r.Revision = count(f[0].Value.Text())
	r.Took, ok = wholeDuration(f[1].Value.Text())
	r.DBSize = count(f[3].Value.Text())
	r.DBSizeInUse = count(f[5].Value.Text())
	return ok && r.Revision|r.DBSize|r.DBSizeInUse >= 0
}
