package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
)

// A StorageError is an error of etcd's, or of what stands in for it, that reached
// another program.
//
//	apiserver received an error that is not an metav1.Status: rpctypes.EtcdError{code:0xe, desc:"etcdserver: no leader"}: etcdserver: no leader
//	"Failed to update lease" err="etcdserver: request timed out"
//
// Its Parse takes any error that names etcd's server, also in a line that [Records]
// gives to a type that says more, such as [WatchFailure].
type StorageError struct {
	_      struct{}
	Action StorageAction
	Error  kubelog.Text
}

// A StorageAction is the side from which a [StorageError] is seen.
type StorageAction string

// The actions of a [StorageError]. One failure can be logged as both.
const (
	StorageReturned StorageAction = "returned" // the apiserver failed a request with it
	StorageReceived StorageAction = "received" // a client got it
)

var storageCues = catalog.Cues{Start: []string{statusWording}, Search: catalog.SearchCause, InError: []string{"etcdserver"}}

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *StorageError) Parse(e *kubelog.Event) error {
	const etcd = "etcdserver: "
	c := cursor.At(e, cursor.Message(e))
	if c.Skip(statusWording) {
		cause := statusError(c.Rest)
		if cursor.Find(cause, etcd) < 0 && cursor.Find(cause, "rpc error: ") < 0 {
			return kubelog.ErrFormat
		}
		*s = StorageError{Action: StorageReturned, Error: cause}
		return nil
	}
	text := cursor.ErrorText(e)
	at := cursor.Find(text, etcd)
	if at < 0 {
		return kubelog.ErrFormat
	}
	*s = StorageError{Action: StorageReceived, Error: text[at:]}
	return nil
}
