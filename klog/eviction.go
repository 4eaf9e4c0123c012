package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// An Eviction is a step that the kubelet takes when its node runs short, or a pod that the controller
// manager deletes for a taint of its node.
//
//	"Eviction manager: attempting to reclaim" resourceName="memory"
//	eviction manager: pod web-0_shop(1b2c) is evicted successfully
type Eviction struct {
	_      struct{}
	Action EvictionAction
	// Shortage is set for EvictionPressure: "memory", "ephemeral-storage", "inodes" or "pids".
	Shortage kubelog.Text
	// Namespace, Name and UID are the pod's.
	Namespace, Name, UID kubelog.Text
	Error                kubelog.Text
}

// An EvictionAction is what happened in an [Eviction] record.
type EvictionAction string

// The actions of an [Eviction] record.
const (
	EvictionPressure EvictionAction = "pressure" // it tries to free something, perhaps without evicting
	EvictionEvicted  EvictionAction = "evicted"
	EvictionFailed   EvictionAction = "failed"
	EvictionTaint    EvictionAction = "taint" // as when the node has not been ready for five minutes
)

var evictionWordings = phrase.NewTable(map[string]EvictionAction{
	"Eviction manager: attempting to reclaim":       EvictionPressure,
	"Eviction manager: pod is evicted successfully": EvictionEvicted,
	"Eviction manager: pod failed to evict":         EvictionFailed,
	"eviction manager: attempting to reclaim ":      EvictionPressure,
	"eviction manager: pod ":                        EvictionEvicted, // or failed

	"NoExecuteTaintManager is deleting ": EvictionTaint,
	"Deleting pod":                       EvictionTaint, // if that controller says so
})

// Parse fills in v from e, or returns [kubelog.ErrFormat] for another kind of event.
func (v *Eviction) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	action, n := evictionWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	switch structured := message[0] == 'E'; {
	case action == EvictionTaint:
		return v.parseTaint(e, &c, message[0] == 'D')
	case structured:
		*v = Eviction{Action: action, Shortage: c.Text("resourceName"), Error: c.ErrorField()}
		v.setPod(podInFields(e))
	case action == EvictionPressure:
		*v = Eviction{Action: action, Shortage: c.Tail()}
	default:
		pod := podInText(c.Until(" "))
		switch {
		case c.Skip("is evicted successfully"):
			*v = Eviction{Action: EvictionEvicted}
		case c.Skip("failed to evict "):
			*v = Eviction{Action: EvictionFailed, Error: c.Tail()}
		default:
			return kubelog.ErrFormat
		}
		v.setPod(pod)
	}
	return nil
}

func (v *Eviction) parseTaint(e *kubelog.Event, c *cursor.Cursor, needsController bool) error {
	if needsController && string(c.Text("controller")) != "taint-eviction-controller" {
		return kubelog.ErrFormat
	}
	*v = Eviction{Action: EvictionTaint}
	v.setPod(podInFields(e))
	if c.Skip("Pod: ") {
		v.Namespace, v.Name = cursor.SplitName(c.Tail())
	}
	c.Need("pod", v.Name)
	return c.Err
}

func (v *Eviction) setPod(pod Pod) { v.Namespace, v.Name, v.UID = pod.Namespace, pod.Name, pod.UID }
