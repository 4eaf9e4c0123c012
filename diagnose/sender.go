package diagnose

import (
	"cmp"

	"github.com/kubelog/kubelog"
)

// A sender is the kubelet or the runtime of one node, or both if they write to one file.
type sender struct {
	node string // as far as it is known

	// Of the kubelet.
	wasReady   bool // and then became not ready
	shortage   string
	shortageAt instant

	// Of the runtime.
	pulls pullHistory
}

// senders knows them by their host, or else by their file.
type senders map[string]*sender

func (all senders) of(e *kubelog.Event) *sender {
	name := cmp.Or(e.Origin.Host, e.Origin.Source)
	if all[name] == nil {
		all[name] = &sender{node: e.Origin.Host}
	}
	return all[name]
}
