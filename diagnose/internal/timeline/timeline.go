// Package timeline reads logs into facts, and works out whose they are. Its memory does not grow with the number of lines.
//
// A scanner takes one part of one log, on any core, and knows nothing of the rest. A
// collection adds up what the scanners found, in an order that makes no difference.
// What takes knowledge of the whole is done afterwards, in finish.
package timeline

import (
	"context"
	"slices"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/diagnose/internal/fact"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/logfile"
)

// A Timeline is what a set of logs says.
type Timeline struct {
	Facts fact.Facts
	// Exits are those facts that are the end of a program of the cluster.
	Exits fact.Facts
	// Grain is 0, unless there were so many facts that those of a kind which
	// started this close together were counted as one.
	Grain time.Duration

	Logs []*Log
	// Incomplete says that some could not be read to their ends.
	Incomplete bool
	// Events counts all that were read. Damaged and Duplicates are among them.
	Events, Damaged, Duplicates int64
	// Folder is the part of their paths that all logs share.
	Folder string
	// Moved lists the logs whose zone was guessed wrongly, and put right.
	Moved []Move

	Processes []*fact.Process
	// HostEnds has the time of the last line from each host, of any program.
	HostEnds map[string]time.Time
	// Members has every member of etcd that a log mentions and that was not removed.
	Members map[etcdlog.MemberID]bool
	// Clusters has the id of each cluster of etcd, and Endpoints the addresses under
	// which the apiserver is seen to know its storage.
	Clusters  []etcdlog.MemberID
	Endpoints []string

	// The slow requests, by who logged them, and all that the audit log has.
	Etcd, API, Audited, SQL Layer
	Load                    Load
	Loops                   []Loop

	names  map[etcdlog.MemberID]string
	byKind [fact.Kinds]fact.Facts
}

// A Log is what one file covers.
type Log struct {
	Source string
	// Programs names those in it that are known, and Roles has theirs.
	Programs []string
	Roles    fact.Role
	fact.Period
	Events int64
	// Assumed has the parts that had to be guessed for some of its times.
	Assumed kubelog.Assumed
	// Outside is set if it has events, and none within the window. Roles is then what its name suggests.
	Outside bool

	hasSystemd bool
}

// Of returns the facts of one kind.
func (t *Timeline) Of(k fact.Kind) fact.Facts { return t.byKind[k] }

// Options changes what Read does.
type Options struct {
	// Details has the weightiest facts keep their spans and their lines.
	Details bool
	// Watch, unless it is nil, gives a Watcher for each part. It is called on several goroutines at once.
	Watch func(*logfile.Part) Watcher
}

// A Watcher is shown the events of one part, with their records. Those that have one are redacted. It is not shown
// the audit log, or etcd's slow requests.
type Watcher struct {
	See  func(*kubelog.Event, kubelog.Record)
	Done func()
}

// Read reads logs on all cores. An error is of the logs that could not be read to their ends; the
// Timeline has the rest.
func Read(ctx context.Context, logs *logfile.Set, opts Options) (*Timeline, error) {
	c := newCollection(logs.Logs, opts, nil)
	err := logs.Each(ctx, c.scan)
	// Nearly always no two logs have the same lines, and then one reading is enough.
	if copies := c.copies(); len(copies) > 0 && CanReadAgain(logs) {
		c = newCollection(logs.Logs, Options{Details: opts.Details}, copies)
		err = logs.Each(ctx, c.scan)
	}
	t := c.finish()
	t.Incomplete = err != nil
	return t, err
}

// CanReadAgain reports whether none of the logs is a pipe.
func CanReadAgain(logs *logfile.Set) bool {
	return !slices.ContainsFunc(logs.Logs, func(l *logfile.Log) bool { return l.Pipe })
}

// finish settles all that no scanner could know by itself.
func (c *collection) finish() *Timeline {
	t := c.Timeline
	t.Facts = slices.Concat(c.rare.list(), c.floods.list(), c.background.list())
	t.Grain = c.rare.grain
	t.Loops = loops(c.repeats)
	c.identify()
	t.Facts = append(t.Facts, c.holes()...)
	t.keepCluster()
	t.align()
	c.cover()
	t.Index()
	t.findExits()
	t.Index()
	t.spanUnready()
	t.dropRoutine(c.removed)
	t.Index()
	return t
}

// AddPods adds the facts about pods, which are found in another way.
func (t *Timeline) AddPods(facts fact.Facts) {
	if len(facts) > 0 {
		t.Facts = append(t.Facts, facts...)
		t.Index()
		t.placeEvictions()
	}
}

// Index puts the Facts in order, and lists them by kind.
func (t *Timeline) Index() {
	slices.SortFunc(t.Facts, (*fact.Fact).Compare)
	t.byKind = [fact.Kinds]fact.Facts{}
	t.Exits = nil
	for _, f := range t.Facts {
		t.byKind[f.Kind] = append(t.byKind[f.Kind], f)
		if f.Kind.Traits().Class == fact.Exit {
			t.Exits = append(t.Exits, f)
		}
	}
}
