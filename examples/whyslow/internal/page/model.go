// Package page writes whyslow's report as one HTML file that loads nothing else.
// It knows nothing of logs or causes: its input is a [Page], which is plain data.
// Any text in a Page may come from a log, and is shown as text.
//
// The template in assets/page.html lays out what can be read without a script. The
// rest is packed into the file (pack.go) for the scripts in assets, of which main.js
// is the place to start. docs/page.md is the manual.
package page

import (
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
)

// A Page is all that a page shows. Every list may be empty.
//
// Evidence, episodes, loops and series refer to points by pointer. Such a point need
// not be in Points: then it can be opened, but is not in the chart or the table.
type Page struct {
	Findings []Finding // the first is the verdict
	Extent   string    // what was read: "557 events in 4 logs"
	Notes    []string  // caveats
	Next     []string  // what to check
	Evidence []Evidence
	Episodes []Episode // the worst first

	Zone   *time.Location // in which times are shown; nil means UTC
	Logs   []Log
	Points []*Point // in any order
	Errors []Series // a kind of error each, the weightiest first
	Rates  []Series // a client's requests in the audit log each, the busiest first

	Layers []Layer // the slow requests, by who logged them
	Load   *Layer  // all requests in the audit log, if there is one
	Loops  []Loop
}

// A Finding is one fault, or the lack of any.
type Finding struct {
	Cause      string // "disk"; "none" and "unknown" have colours of their own
	Certainty  string // "likely; could be stall"
	Culprit    string
	Summary    string
	Missing    string    // the log that would say more
	Start, End time.Time // zero if not known
}

// Evidence is a line that supports a finding.
type Evidence struct {
	Why   string
	Point *Point
}

// An Episode is a stretch of trouble.
type Episode struct {
	Start, End time.Time
	Cause      string
	Minor      bool   // any cluster has such episodes
	Toll       string // "20 etcd requests, up to 10.9s"
	Worst      *Point // what a click opens: the request that Toll speaks of; may be nil
}

// A Lane is a row of the chart: one program on one member or node.
type Lane struct {
	Program string // "etcd"
	Member  string // "cp-2"; may be empty
}

// A Log is a file, and the period that it covers.
type Log struct {
	Source     string    // spelled as in Point.Source
	Start, End time.Time // zero if its lines have no time
	Events     int64
	Lanes      []Lane // of the programs in it
}

// A Point is something that a log says: a slow request, a failure, an exit.
type Point struct {
	Class Class
	Lane  Lane
	End   time.Time     // zero if not known; then it is in the table only
	Took  time.Duration // zero for what takes no time
	Count int           // above 1 if it is the slowest of so many; End is then that of the last

	// Title says what happened. Where it has Took in it, written by [Duration],
	// points that differ in nothing else share their text.
	Title  string
	Source string
	Line   int64

	Verb, Resource string
	Client, User   string // Client is spelled as in Layer.Clients and in Page.Rates
	Object         string // an etcd key or a URL
	// Detail is what opening the point shows. If the page would grow too large, points
	// that nothing refers to lose their Detail and Object, the fastest first.
	Detail *fact.Detail
}

// A Class is an entry in the chart's legend.
type Class uint8

// The classes up to Slow are requests. Later ones are drawn on top.
const (
	Waited  Class = iota // for raft, etcd or a database
	Worked               // in the program itself
	Webhook              // waited for one
	Queued               // in Priority and Fairness
	Slow                 // and the log does not say where
	Stall                // a slow sync, a late heartbeat, a defragmentation
	Failure              // a failed request, a lost lease, an alarm
	Event                // an election, a lost peer
	Start                // of a program
	Exit                 // likewise
)

// A Series counts something over time.
type Series struct {
	Name    string
	Step    time.Duration // the width of a bin
	Bins    []Bin         // in any order; those with one start add up
	Example *Point        // for a kind of error, a line of that kind; may be nil
}

// A Bin is a count from Start to Start plus the Step of its series.
type Bin struct {
	Start time.Time
	Count int
}

// A Layer sums up requests.
type Layer struct {
	Name  string
	Count int
	Latency
	Steps                     []Share // where the time went
	Resources, Clients, Users []Share // the commonest
}

// Latency is the quantiles of a layer.
type Latency struct {
	P50, P90, P99, Max time.Duration
}

// A Share is a part of a layer's requests.
type Share struct {
	Name     string
	Count    int
	Fraction float64 // of the time
}

// A Loop is a message that repeats.
type Loop struct {
	Message   string
	Count     int
	PerSecond float64
	Point     *Point // where its longest run began
}
