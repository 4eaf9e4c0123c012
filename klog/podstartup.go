package klog

import (
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A PodStartup has the times of a pod's start. The kubelet logs it from 1.26, once all the pod's
// containers run, and so not for every pod of a Job.
//
//	"Observed pod startup duration" pod="shop/web-0" podCreationTimestamp="2025-03-07 09:15:00 +0000 UTC" observedRunningTime="..."
//
// Its times have their zones, whatever the log says of its own.
type PodStartup struct {
	_   struct{}
	Pod Pod
	// Took is from Created to Running. The line's own durations are not used, since they can
	// run on to the pod's next update.
	Took time.Duration
	// Created is cut to seconds.
	Created, Running time.Time
	// PullStart is when the first pull was asked for, and PullEnd when the last ended. Init containers
	// can run between them. Both are zero if nothing was pulled, and where Pulling is logged.
	PullStart, PullEnd time.Time
	// Pulling is the time spent on pulls alone, which only the newest versions log.
	Pulling time.Duration
}

const podStartupWording = "Observed pod startup duration"

// Parse fills in p from e, or returns [kubelog.ErrFormat] for another kind of event.
func (p *PodStartup) Parse(e *kubelog.Event) error {
	if string(cursor.Message(e)) != podStartupWording {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, nil)
	*p = PodStartup{Pod: podInFields(e)}
	c.Need("pod", p.Pod.Name)
	created := "podCreationTimestamp"
	if len(c.Text("pod.CreationTimestamp")) > 0 {
		created = "pod.CreationTimestamp"
	}
	p.Created = c.Field(created).Time()
	p.Running = c.Field("observedRunningTime").Time()
	if !p.Created.IsZero() && !p.Running.IsZero() {
		p.Took = p.Running.Sub(p.Created)
	}
	if start, end := pullTime(&c, "firstStartedPulling"), pullTime(&c, "lastFinishedPulling"); !start.IsZero() && !end.IsZero() {
		p.PullStart, p.PullEnd = start, end
	}
	p.Pulling = c.Optional("totalImagesPullingTime").Duration()
	return c.Err
}

// pullTime allows for the negative number that the JSON format makes of Go's zero time.
func pullTime(c *cursor.Cursor, key string) time.Time {
	if word.HasPrefix(c.Text(key), "-") {
		return time.Time{}
	}
	return c.Optional(key).Time()
}
