package diagnose

import (
	"slices"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/klog"
)

// kubeletEnds is the latest stops and exits of one pod's containers in the kubelet's log. An exit has only
// the id of its container there. It is kept apart from the runtime's view, whose log may be read at another time.
type kubeletEnds struct {
	stops []containerStop
	exits []containerExit // of those that were not told to stop
}

type containerStop struct {
	id    key
	name  string
	at    instant
	grace time.Duration
}

type containerExit struct {
	id   key
	code int
}

// maxEnds bounds each list of a kubeletEnds.
const maxEnds = 8

func (p *pod) kubeletEnds() *kubeletEnds {
	if p.ends == nil {
		p.ends = new(kubeletEnds)
	}
	return p.ends
}

func (p *pod) noteStop(e *kubelog.Event, r *klog.PodActivity) {
	ends := p.kubeletEnds()
	ends.stops = appendRecent(ends.stops, containerStop{keyOf(r.ContainerID), shared(r.Container), instantOf(e.Time), r.GracePeriod}, maxEnds)
}

func (p *pod) noteExit(e *kubelog.Event, r *klog.PodActivity) {
	const bySIGKILL = 128 + 9
	ends, id := p.kubeletEnds(), keyOf(r.ContainerID)
	i := slices.IndexFunc(ends.stops, func(s containerStop) bool { return s.id == id })
	if i < 0 {
		ends.exits = appendRecent(ends.exits, containerExit{id, r.ExitCode}, maxEnds)
		return
	}
	if r.ExitCode == bySIGKILL {
		p.noteKill(e, ends.stops[i])
	}
	ends.stops = slices.DeleteFunc(ends.stops, func(s containerStop) bool { return s.id == id })
}

// isStopping reports whether a container has been told to stop, and has not ended yet.
func (ends *kubeletEnds) isStopping(name []byte) bool {
	return ends != nil && slices.ContainsFunc(ends.stops, func(s containerStop) bool { return s.name == string(name) })
}

// exitCodeOf returns the last code of c, or nil. Without its ids, a failure is c's if the pod has no other known container.
func (ends *kubeletEnds) exitCodeOf(c *container, isOnly bool) *int {
	for _, exit := range slices.Backward(ends.exits) {
		isKnown := exit.id == c.id || exit.id == c.earlierID
		if isKnown || (c.id == 0 && isOnly && exit.code != 0) {
			return &exit.code
		}
	}
	return nil
}
