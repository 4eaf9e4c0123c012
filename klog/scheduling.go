package klog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// Scheduling is what the scheduler has done with a pod. All but SchedulingFailed, and the
// SchedulingNoFit of a plugin's error, need verbosity 2.
//
//	"Successfully bound pod to node" pod="shop/web-0" node="node-a"
//	Unable to schedule shop/web-0: no fit: 0/3 nodes are available: 3 Insufficient cpu.; waiting
type Scheduling struct {
	_      struct{}
	Action SchedulingAction
	// Pod is the victim, for SchedulingPreempted.
	Pod  Pod
	Node kubelog.Text
	// PreemptorNamespace and PreemptorName are those of the pod that takes the victim's place.
	PreemptorNamespace, PreemptorName kubelog.Text
	// Error says why no node fits.
	Error kubelog.Text
}

// A SchedulingAction is what happened in a [Scheduling] record.
type SchedulingAction string

// The actions of a [Scheduling] record.
const (
	SchedulingBound     SchedulingAction = "bound"
	SchedulingNoFit     SchedulingAction = "no_fit"
	SchedulingPreempted SchedulingAction = "preempted"
	SchedulingFailed    SchedulingAction = "failed" // for an error, and not for lack of a node
)

type schedulingWording struct {
	action   SchedulingAction
	afterPod string // in printf text
}

var schedulingWordings = phrase.NewTable(map[string]schedulingWording{
	"Successfully bound pod to node": {SchedulingBound, ""},
	"pod ":                           {SchedulingBound, " is bound successfully on node "},
	"Unable to schedule pod":         {SchedulingNoFit, ""},
	"Unable to schedule ":            {SchedulingNoFit, ": no fit: "},
	"Status after running PostFilter plugins for pod":  {SchedulingNoFit, ""},
	"Status after running PostFilter plugins for pod ": {SchedulingNoFit, ": "},
	"Preemptor Pod preempted victim Pod":               {SchedulingPreempted, ""},
	"Error scheduling pod; retrying":                   {SchedulingFailed, ""},
	"Error scheduling ":                                {SchedulingFailed, ": "},
})

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *Scheduling) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	for w := range schedulingWordings.All(message) { // the longest first
		var found Scheduling
		if w.afterPod == "" {
			found.readFields(e, w.action, message)
		} else {
			found.readText(e, w, message)
		}
		if len(found.Pod.Namespace) > 0 && len(found.Pod.Name) > 0 {
			*s = found
			return nil
		}
	}
	return kubelog.ErrFormat
}

func (s *Scheduling) readFields(e *kubelog.Event, action SchedulingAction, message []byte) {
	c := cursor.At(e, message)
	*s = Scheduling{Action: action, Pod: podInFields(e), Node: c.Text("node"), Error: c.ErrorField()}
	switch {
	case action == SchedulingPreempted:
		s.Pod = podInValue(e.Fields.Get("victim"))
		s.PreemptorNamespace, s.PreemptorName = cursor.Reference(e.Fields.Get("preemptor"))
	case action != SchedulingNoFit, len(s.Error) > 0:
	case c.Skip("Unable to schedule pod; "): // the reason is the message
		s.Error = c.Until("; waiting")
	default:
		s.Error = c.Text("status")
	}
}

func (s *Scheduling) readText(e *kubelog.Event, w schedulingWording, message []byte) {
	c := cursor.At(e, message)
	before := c.Until(w.afterPod)
	if len(c.Rest) == 0 {
		return
	}
	*s = Scheduling{Action: w.action}
	s.Pod.Namespace, s.Pod.Name = cursor.SplitName(before[bytes.LastIndexByte(before, ' ')+1:])
	if w.action == SchedulingBound {
		s.Node = decode.Clip(bytes.Trim(c.Until(", "), `"`))
		return
	}
	c.TrimSuffix("; waiting")
	c.TrimSuffix("; retrying")
	s.Error = c.Tail()
}
