package diagnose

import (
	"cmp"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile"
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

// senders knows them by their host, or else by their series of files.
type senders struct {
	byName   map[string]*sender
	seriesOf map[string]string // by the name of each log
}

func newSenders(logs []*logfile.Log) senders {
	all := senders{byName: map[string]*sender{}, seriesOf: map[string]string{}}
	for _, l := range logs {
		all.seriesOf[l.Name] = l.Series
	}
	return all
}

func (all senders) of(e *kubelog.Event) *sender {
	name := cmp.Or(e.Origin.Host, all.seriesOf[e.Origin.Source], e.Origin.Source)
	if all.byName[name] == nil {
		all.byName[name] = &sender{node: e.Origin.Host}
	}
	return all.byName[name]
}
