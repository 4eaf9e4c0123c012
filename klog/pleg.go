package klog

import (
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// PLEG says that the kubelet's pod lifecycle event generator cannot list the node's
// containers in time. While it cannot, the node is not ready.
//
//	"Skipping pod synchronization" err="PLEG is not healthy: pleg was last seen active 3m12.5s ago; threshold is 3m0s"
//	"GenericPLEG: Unable to retrieve pods" err="rpc error: code = DeadlineExceeded desc = context deadline exceeded"
type PLEG struct {
	_      struct{}
	Action PLEGAction
	// Took is the time since the last list, and Expected its limit. Both are set for
	// PLEGStalled.
	Took, Expected time.Duration
	// Error can be a list in brackets, with the runtime's other troubles.
	Error kubelog.Text
}

// A PLEGAction is what happened in a [PLEG] record.
type PLEGAction string

// The actions of a [PLEG] record.
const (
	PLEGStalled    PLEGAction = "stalled"
	PLEGStarting   PLEGAction = "starting" // no list yet, which is normal at a start
	PLEGListFailed PLEGAction = "list_failed"
)

var plegWordings = phrase.NewTable(map[string]PLEGAction{
	"Skipping pod synchronization":         PLEGStalled, // or as its error says
	"skipping pod synchronization":         PLEGStalled,
	"GenericPLEG: Unable to retrieve pods": PLEGListFailed,
})

// Parse fills in p from e, or returns [kubelog.ErrFormat] for another kind of event.
func (p *PLEG) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	action, n := plegWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	if !c.Skip(" - ") {
		c.Rest = c.Cause()
	}
	cause := c.Tail()
	switch {
	case action == PLEGListFailed:
		*p = PLEG{Action: action, Error: cause}
	case c.Past("PLEG is not healthy: pleg has yet to be successful"):
		*p = PLEG{Action: PLEGStarting, Error: cause}
	case c.Past("PLEG is not healthy: pleg was last seen active "):
		*p = PLEG{Action: PLEGStalled, Error: cause}
		p.Took = c.Next("last seen active").Duration()
		p.Expected = c.After("threshold is ", "threshold").Duration()
	default:
		return kubelog.ErrFormat
	}
	return c.Err
}
