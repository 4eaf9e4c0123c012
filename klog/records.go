package klog

import (
	"iter"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/trace"
)

// recordTypes is the list of this package's records.
var recordTypes = catalog.Declare("klog",
	catalog.Of[Audit](catalog.Cues{Format: FormatAudit}),
	catalog.Of[HTTPRequest](catalog.Starts(httpWordings)),
	catalog.Of[WebhookFailure](catalog.Starts(webhookWordings)),
	catalog.Of[Timeout](catalog.Starts(timeoutWordings)),
	catalog.Of[Throttle](catalog.Starts(throttleWordings)),
	catalog.Of[LeaderElection](catalog.Starts(electionWordings)),
	catalog.Of[WatchFailure](watchCues),
	catalog.Of[DialFailure](dialCues),
	catalog.Of[AuthFailure](catalog.Cues{Start: []string{authWording}}),
	catalog.Of[PLEG](catalog.Starts(plegWordings)),
	catalog.Of[ProbeFailure](probeCues),
	catalog.Of[Eviction](catalog.Starts(evictionWordings)),
	catalog.Of[PodSyncError](catalog.Cues{Start: []string{podSyncWording}}),
	catalog.Of[PodStartup](catalog.Cues{Start: []string{podStartupWording}}),
	catalog.Of[PodActivity](catalog.Starts(activityWordings)),
	catalog.Of[PodRejection](catalog.Starts(rejectionWordings)),
	catalog.Of[VolumeFailure](catalog.Starts(volumeWordings)),
	catalog.Of[HookFailure](catalog.Starts(hookWordings)),
	catalog.Of[Scheduling](catalog.Starts(schedulingWordings)),
	catalog.Of[PodCreationFailure](creationCues),
	catalog.Of[ObjectEvent](objectEventCues),
	catalog.Of[NodeStatus](nodeCues),
	catalog.Of[APIUnavailable](apiCues),
	catalog.Of[RequestFailure](requestFailureCues),
	catalog.Of[StorageError](storageCues),
	catalog.Of[trace.Trace](catalog.TraceCues),
)

// Records finds the typed record of an event among all types of this package,
// with one look-up and no allocation. k3slog.Records knows those of every package.
//
// It holds one record of each type, and reuses that for the next event, so give each Reader
// its own. For a cloned event it allocates a new record, which lasts. The zero value is ready.
// It is not safe for concurrent use, and must not be copied once used.
type Records struct {
	_   struct{}
	set catalog.Set
}

// Parse returns the record of e, which is valid as long as e is. That of a trace is a
// [*trace.Trace]. It returns nil and [kubelog.ErrFormat] if e has none. With any other
// error, the record has the values that could be read.
func (r *Records) Parse(e *kubelog.Event) (kubelog.Record, error) { return r.set.Parse(recordTypes, e) }

// All yields r's record of each type. Later versions will have more.
func (r *Records) All() iter.Seq[kubelog.Record] { return r.set.All(recordTypes) }
