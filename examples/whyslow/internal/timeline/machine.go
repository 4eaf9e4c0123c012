package timeline

import (
	"fmt"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/k3slog"
)

// machineRecord takes the record at hand if it is of what lies below Kubernetes and is
// not etcd: kine, or the kernel.
func (s *scanner) machineRecord(e *kubelog.Event) (taken bool) {
	switch r := s.record.(type) {
	case *k3slog.SlowSQL:
		s.run.Roles |= fact.Kine
		f := fact.Fact{Kind: fact.SQL, Took: r.Took, Op: "SQL", Resource: r.Key.Resource, Object: s.word(r.Key.Raw), Line: e.Line, End: e.Time}
		s.note(e, f)
		s.sql.count(&f)
	case *k3slog.SQLError:
		s.sqlFailed(e, "", r.Error)
	case *k3slog.SQLCompaction:
		s.run.Roles |= fact.Kine
		if r.Action == k3slog.SQLCompactionFailed {
			s.sqlFailed(e, Compaction, r.Error)
		}
	case *k3slog.OOMKill:
		if role := roleOfUnit(string(r.Program)); role&fact.ControlPlane != 0 {
			s.note(e, fact.Fact{Kind: fact.OOMKilled, Subject: role.Program(), Op: byOnlooker, Error: fmt.Sprintf("it held %d MiB", r.RSS>>20)})
		}
	case *k3slog.DiskError:
		s.note(e, fact.Fact{Kind: fact.DiskError, Subject: s.word([]byte(r.Device)), Op: byOnlooker})
	default:
		return false
	}
	return true
}

// sqlFailed passes over the errors that are kine's way of saying no.
func (s *scanner) sqlFailed(e *kubelog.Event, op string, err []byte) {
	s.run.Roles |= fact.Kine
	routine := kubelog.ErrorKindOf(err) == kubelog.ErrorCanceled || containsAny(err, "compacted", "future revision", "duplicate key", "key exists")
	if !routine && !s.failedForSpace(e, err) {
		s.note(e, fact.Fact{Kind: fact.SQLFailed, Op: op, Reason: reasonOf(err), Error: s.word(err)})
	}
}

// failedForSpace takes e if err is for a full disk or a full database, in any program.
func (s *scanner) failedForSpace(e *kubelog.Event, err []byte) (taken bool) {
	switch kubelog.ErrorKindOf(err) {
	case kubelog.ErrorQuota:
		s.note(e, fact.Fact{Kind: fact.NoSpace, Write: true, Error: "etcdserver: mvcc: database space exceeded"})
	case kubelog.ErrorDiskFull:
		if containsAny(e.Raw, "inotify", "cgroup") { // the kernel has the same words for other limits
			return false
		}
		why := s.sentence(e)
		if _, quotesRequest := s.record.(*k3slog.SQLError); quotesRequest {
			why = s.word(err)
		}
		s.note(e, fact.Fact{Kind: fact.DiskFull, Error: why})
	default:
		return false
	}
	return true
}
