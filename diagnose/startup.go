package diagnose

import (
	"time"
)

// startup divides the time of p's start. It passes over a mark that is not within that time, since its log's
// zone may have been guessed.
func (p *pod) startup() (s Startup) {
	reached, end := instantOf(p.Created), instantOf(p.Running)
	if end <= reached {
		return s
	}
	isWithin := func(mark instant) bool { return reached <= mark && mark <= end }
	// upTo gives the time up to a mark to a part, or to Unknown if the mark before it was missing.
	known := p.bound == 0 || isWithin(p.bound) || p.arrived > p.bound
	upTo := func(mark instant, part *time.Duration) {
		if !isWithin(mark) {
			known = false
			return
		}
		if !known {
			part = &s.Unknown
		}
		*part += mark.since(reached)
		reached, known = mark, true
	}
	if isWithin(p.bound) {
		upTo(p.bound, &s.Scheduling)
	}
	if p.bound == 0 || p.arrived > p.bound { // a kubelet can log a pod before the scheduler does
		upTo(p.arrived, &s.Arrival)
	}
	switch {
	case p.pulls.start != 0 && isWithin(p.sandboxReady) && p.pulls.start.since(p.sandboxReady) > time.Second:
		upTo(p.sandboxReady, &s.Sandbox)
		upTo(p.pulls.start, &s.Containers) // init containers whose images were there
		upTo(p.pulls.end, &s.Pulling)
	case p.pulls.start != 0:
		upTo(p.pulls.start, &s.Sandbox)
		upTo(p.pulls.end, &s.Pulling)
	default:
		upTo(p.sandboxReady, &s.Sandbox)
		s.Pulling = min(max(p.pulls.exact, 0), end.since(reached))
		reached += instant(s.Pulling.Microseconds())
	}
	upTo(end, &s.Containers)
	return s
}
