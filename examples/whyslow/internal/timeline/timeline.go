// Package timeline reads logs into the facts that bear on slowness: slow and
// failed requests, and what raft was doing at the time. It is the part of whyslow
// that uses kubelog. Its memory does not grow with the number of lines.
package timeline

import (
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/examples/internal/input"
)

// A Timeline is what a set of logs says.
type Timeline struct {
	Facts Facts
	// Grain is 0, unless there were so many facts that those of a kind which
	// started this close together were counted as one.
	Grain time.Duration

	Logs            int
	Events, Damaged int64
	Errors          []error // from reading
	// Folder is the part of their paths that all logs share.
	Folder string
	// Moved lists the logs whose zone was guessed wrongly, and put right.
	Moved []Move

	Processes []*Process
	// Members has every member of etcd that a log mentions, with its name if known.
	Members map[etcdlog.MemberID]string

	Etcd, API, SQL Layer
	Loops          []Loop

	byKind [Kinds]Facts
}

// Of returns the facts of one kind.
func (t *Timeline) Of(k Kind) Facts { return t.byKind[k] }

// maxReaders bounds memory, since each may meet a record of 16 MiB.
const maxReaders = 4

// Read reads logs in parallel. With details, the slowest facts keep their spans
// and their raw lines.
func Read(logs []*input.Log, details bool) *Timeline {
	return read(logs, &store{limit: maxFacts, keepDetails: details})
}

func read(logs []*input.Log, facts *store) *Timeline {
	t := &Timeline{Logs: len(logs), Members: map[etcdlog.MemberID]string{}, Errors: make([]error, len(logs))}
	var mu sync.Mutex
	var readers sync.WaitGroup
	next := make(chan int)
	for range min(runtime.GOMAXPROCS(0), maxReaders) {
		readers.Go(func() {
			for i := range next {
				s := newScanner(logs[i], facts)
				t.Errors[i] = logs[i].Wrap(s.scan())
				mu.Lock()
				t.include(s)
				mu.Unlock()
			}
		})
	}
	for i := range logs {
		next <- i
	}
	close(next)
	readers.Wait()

	t.Errors = slices.DeleteFunc(t.Errors, func(err error) bool { return err == nil })
	t.Facts, t.Grain, t.Folder = facts.facts, facts.grain, sharedFolder(logs)
	t.identify()
	t.align()
	slices.SortFunc(t.Facts, (*Fact).compare)
	for _, f := range t.Facts {
		t.byKind[f.Kind] = append(t.byKind[f.Kind], f)
	}
	return t
}

// include adds the sums of one log. The order of logs makes no difference.
func (t *Timeline) include(s *scanner) {
	t.Events += s.events
	t.Damaged += s.damaged
	t.Processes = append(t.Processes, s.all...)
	for id := range s.members {
		t.Members[id] = ""
	}
	t.Etcd.include(&s.etcd)
	t.API.include(&s.api)
	t.SQL.include(&s.sql)
	t.Loops = busiest(append(t.Loops, s.loops.finish()...))
}
