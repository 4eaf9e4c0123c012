package k3slog

import (
	"iter"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/catalog"
)

// recordTypes is the list of this package's records, after those of the others.
var recordTypes = catalog.Extend([]string{"etcdlog", "klog"},
	catalog.Of[SlowSQL](catalog.Cues{Start: []string{slowSQLWording}}),
	catalog.Of[SyncError](catalog.Cues{Start: []string{syncWording}}),
	catalog.Of[SQLCompaction](catalog.Starts(sqlCompactionWordings)),
	catalog.Of[SQLError](catalog.Starts(sqlErrorWordings)),
	catalog.Of[HealthCheck](healthCues),
	catalog.Of[OOMKill](oomCues),
	catalog.Of[DiskError](diskCues),
	catalog.Of[Sandbox](catalog.Starts(sandboxWordings)),
	catalog.Of[Container](containerCues),
	catalog.Of[ImagePull](catalog.Starts(pullWordings)),
	catalog.Of[JoinAttempt](joinCues),
	catalog.Of[Lifecycle](lifecycleCues),
	catalog.Of[TLSFailure](tlsCues),
)

// Records finds the typed record of an event among all types of the packages etcdlog,
// klog and k3slog, with one look-up and no allocation.
//
// It holds one record of each type, and reuses that for the next event, so give each Reader
// its own. For a cloned event it allocates a new record, which lasts. The zero value is ready.
// It is not safe for concurrent use, and must not be copied once used.
type Records struct {
	_   struct{}
	set catalog.Set
}

// Parse returns the record of e, which is valid as long as e is. That of a trace is a
// *trace.Trace. It returns nil and [kubelog.ErrFormat] if e has none. With any other
// error, the record has the values that could be read.
func (r *Records) Parse(e *kubelog.Event) (kubelog.Record, error) { return r.set.Parse(recordTypes, e) }

// All yields r's record of each type. Later versions will have more.
func (r *Records) All() iter.Seq[kubelog.Record] { return r.set.All(recordTypes) }
