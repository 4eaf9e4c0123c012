package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// A LeaderElection is a step in a component's hold on its lock. One that cannot
// renew it in time exits.
//
//	"Failed to renew lease" lock="kube-system/kube-scheduler" err="context deadline exceeded"
//	failed to renew lease kube-system/kube-scheduler: timed out waiting for the condition
type LeaderElection struct {
	_      struct{}
	Action ElectionAction
	// Lock is "namespace/name". ElectionLost does not name it, nor before 1.35 do
	// failures to write it.
	Lock  kubelog.Text
	Error kubelog.Text
}

// An ElectionAction is what happened in a [LeaderElection] record.
type ElectionAction string

// The actions of a [LeaderElection] record.
const (
	ElectionAcquiring   ElectionAction = "acquiring"
	ElectionAcquired    ElectionAction = "acquired"
	ElectionReadFailed  ElectionAction = "read_failed"  // one attempt; more will follow
	ElectionWriteFailed ElectionAction = "write_failed" // likewise, unless it was to release the lock
	ElectionRenewFailed ElectionAction = "renew_failed" // for good: the lock is gone
	ElectionLost        ElectionAction = "lost"         // the component's last words
)

type electionWording struct {
	action ElectionAction
	rest   electionRest
}

// An electionRest is what follows the first words.
type electionRest uint8

const (
	restFields electionRest = iota
	restLock                // and then an error, if there is one
	restError
	restNothing
)

var electionWordings = phrase.NewTable(map[string]electionWording{
	"Attempting to acquire leader lease": {ElectionAcquiring, restFields},
	"Successfully acquired lease":        {ElectionAcquired, restFields},
	"Error retrieving lease lock":        {ElectionReadFailed, restFields},
	"error retrieving resource lock":     {ElectionReadFailed, restFields},
	"Failed to release lease":            {ElectionWriteFailed, restFields},
	"Failed to update lease":             {ElectionWriteFailed, restFields},
	"Failed to update lock":              {ElectionWriteFailed, restFields},
	"Error initially creating lease":     {ElectionWriteFailed, restFields},
	"Failed to renew lease":              {ElectionRenewFailed, restFields},

	"attempting to acquire leader lease ": {ElectionAcquiring, restLock},
	"successfully acquired lease ":        {ElectionAcquired, restLock},
	"error retrieving resource lock ":     {ElectionReadFailed, restLock},
	"failed to renew lease ":              {ElectionRenewFailed, restLock},

	"Failed to release lock: ":                          {ElectionWriteFailed, restError},
	"Failed to update lock: ":                           {ElectionWriteFailed, restError},
	"Failed to update lock optimitically: ":             {ElectionWriteFailed, restError}, // as 1.30 and 1.31 spell it
	"Failed to update lock optimistically: ":            {ElectionWriteFailed, restError},
	"error initially creating leader election record: ": {ElectionWriteFailed, restError},

	"leaderelection lost":  {ElectionLost, restNothing},
	"leader election lost": {ElectionLost, restNothing}, // OpenShift's operators
	"Leaderelection lost":  {ElectionLost, restNothing},
})

// Parse fills in l from e, or returns [kubelog.ErrFormat] for another kind of event.
func (l *LeaderElection) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	w, n := electionWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	// The kubelet says "Failed to update lease" of its heartbeat, which is no lock.
	if w.rest == restFields && e.Fields.Get("lock").Kind() == kubelog.KindMissing {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	*l = LeaderElection{Action: w.action}
	switch w.rest {
	case restFields:
		l.Lock = c.Text("lock")
		l.Error = c.ErrorField()
	case restLock:
		c.Skip(" ") // 1.17 to 1.19 print two
		if w.action == ElectionAcquiring || w.action == ElectionAcquired {
			c.Rest = c.Until("\n")
			c.TrimFrom("...")
		}
		l.Lock = c.Need("lock", c.Until(": "))
		l.Error = c.Tail()
	case restError:
		c.TrimFrom(", falling back to slow path")
		l.Error = c.Tail()
	}
	return c.Err
}
