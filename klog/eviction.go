package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// An Eviction is a step that the kubelet takes when its node runs short.
//
//	"Eviction manager: attempting to reclaim" resourceName="memory"
//	eviction manager: pod web-0_shop(1b2c) is evicted successfully
type Eviction struct {
	_      struct{}
	Action EvictionAction
	// Shortage is set for EvictionPressure: "memory", "ephemeral-storage", "inodes" or "pids".
	Shortage kubelog.Text
	// Namespace and Name are the pod's.
	Namespace, Name kubelog.Text
	Error           kubelog.Text
}

// An EvictionAction is what happened in an [Eviction] record.
type EvictionAction string

// The actions of an [Eviction] record.
const (
	EvictionPressure EvictionAction = "pressure" // it tries to free something, perhaps without evicting
	EvictionEvicted  EvictionAction = "evicted"
	EvictionFailed   EvictionAction = "failed"
)

var evictionWordings = phrase.NewTable(map[string]EvictionAction{
	"Eviction manager: attempting to reclaim":       EvictionPressure,
	"Eviction manager: pod is evicted successfully": EvictionEvicted,
	"Eviction manager: pod failed to evict":         EvictionFailed,
	"eviction manager: attempting to reclaim ":      EvictionPressure,
	"eviction manager: pod ":                        EvictionEvicted, // or failed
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
	case structured:
		*v = Eviction{Action: action, Shortage: c.Text("resourceName"), Error: c.ErrorField()}
		v.Namespace, v.Name = cursor.Reference(e.Fields.Get("pod"))
	case action == EvictionPressure:
		*v = Eviction{Action: action, Shortage: c.Tail()}
	default:
		namespace, name := splitPod(c.Until(" "))
		switch {
		case c.Skip("is evicted successfully"):
			*v = Eviction{Action: EvictionEvicted, Namespace: namespace, Name: name}
		case c.Skip("failed to evict "):
			*v = Eviction{Action: EvictionFailed, Namespace: namespace, Name: name, Error: c.Tail()}
		default:
			return kubelog.ErrFormat
		}
	}
	return nil
}
