package diagnose

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog/diagnose/internal/fact"
	"github.com/kubelog/kubelog/diagnose/internal/timeline"
)

// A Timeline is what it takes to draw the logs, as whyslow's page does.
type Timeline struct {
	_ struct{}

	Points []*Point
	// Errors counts each of [Report.Errors] over time, and Rates the requests of the 20 busiest clients in the audit log.
	Errors, Rates []Series
}

// A Point is something that a log says: a slow request, a failure, an exit.
type Point struct {
	_ struct{}

	// Class says for a slow request where its time went: "waited" for storage, "worked" in the program itself,
	// "webhook", "queued", or "slow" if the log does not say. The others are "stall", "failure", "event", "start" and "exit".
	Class string
	Lane  Lane
	End   time.Time     // zero if not known
	Took  time.Duration // zero for what takes no time
	Count int           // above 1 if it is the slowest of so many; End is then that of the last

	Title  string // what happened
	Source string
	Line   int64

	Verb, Resource string
	Client, User   string // Client has no version
	Object         string // an etcd key or a URL

	// Lines is the text in the log, and Spans the waterfall of a request, with the whole of it first. If there are
	// very many points, only the slowest have them.
	Lines []Line
	Spans []Span
	// Unplaced says that the Spans overlap and that their offsets are not known, as in an audit event.
	Unplaced bool
}

// A Lane is one program on one member or node. The failing pods of a workload have the Program "pods", and a Member such as "shop/web".
type Lane struct {
	_ struct{}

	Program string // "etcd"
	Member  string // "cp-2"; may be empty
}

// A Line is one record of a log, which may go on over further lines.
type Line struct {
	_ struct{}

	Number int64
	Text   string
}

// A Span is a part of a request.
type Span struct {
	_ struct{}

	Name  string
	Depth int
	// Offset is from the start of the request. Own is the part of Took that no other span accounts for.
	Offset, Took, Own time.Duration
}

// A Series counts something over time.
type Series struct {
	_ struct{}

	Name string
	// Counts has a count for each Step that has any, by the Unix second of its start.
	Step    time.Duration
	Counts  map[int64]int
	Example *Point // for a kind of error, its first line
}

// drawable returns nil if no Timeline is wanted, as the other methods in this file do.
func (m *reportMaker) drawable(errors []errorFacts) *Timeline {
	if m.points == nil {
		return nil
	}
	t := &Timeline{Rates: rateSeries(&m.timeline.Load)}
	for _, f := range m.timeline.Facts {
		trace := m.diagnosis.TraceOf(f)
		switch {
		case trace != nil: // which says more, but not who made the request or how it ended
			p := m.point(trace)
			p.User = f.User
			if f.Kind == fact.RequestFailed {
				p.Title = trace.Describe() + ", and failed: " + f.Error
			}
		case f.Kind == fact.PodProblem && f.Start.Before(f.End):
			t.Points = append(t.Points, m.startOfProblem(f), m.point(f))
		case !f.Kind.Traits().Background:
			t.Points = append(t.Points, m.point(f))
		}
	}
	for _, e := range errors {
		t.Errors = append(t.Errors, m.errorSeries(e))
	}
	return t
}

func (m *reportMaker) point(f *fact.Fact) *Point {
	if p := m.points[f]; p != nil || m.points == nil {
		return p
	}
	p := &Point{
		Class: classOf(f), Lane: laneOfFact(f), End: m.local(f.End), Took: f.Took, Count: f.Count,
		Title: f.Describe(), Source: f.Process.Source, Line: f.Line,
		Resource: f.Resource, Client: withoutVersion(f.Client), User: f.User, Object: f.Object,
	}
	if f.Resource != "" || f.Object != "" || f.Kind.Traits().Class == fact.Request { // in other facts, Op is no verb
		p.Verb = strings.ToLower(strings.TrimSuffix(f.Op, " etcd3")) // a trace's List is the audit log's list
	}
	if f.Detail != nil {
		p.Unplaced = f.Detail.Unplaced
		for _, r := range f.Detail.Records {
			p.Lines = append(p.Lines, Line{Number: r.Line, Text: r.Text})
		}
		for _, s := range f.Detail.Spans {
			p.Spans = append(p.Spans, Span{Name: s.Name, Depth: s.Depth, Offset: s.Offset, Took: s.Took, Own: s.Own})
		}
	}
	m.points[f] = p
	return p
}

// startOfProblem marks when a pod began to fail, as the point of its problem is at the last time.
func (m *reportMaker) startOfProblem(f *fact.Fact) *Point {
	p := *m.point(f)
	p.End, p.Count = m.local(f.Start), 1
	p.Title = f.Subject + " began to fail (" + f.Op + "); the line is the one that tells most"
	return &p
}

func (m *reportMaker) loopPoint(l timeline.Loop) *Point {
	if m.points == nil {
		return nil
	}
	return &Point{Class: otherClasses[fact.Event], End: m.local(l.Start), Title: l.Message, Source: l.Source, Line: l.Line, Lines: []Line{{Number: l.Line, Text: l.Text}}}
}

// lanesBySource gives a lane to each program of the cluster, also if it has no points: that it is silent is evidence.
func (m *reportMaker) lanesBySource() map[string][]Lane {
	if m.points == nil {
		return nil
	}
	lanes := map[string][]Lane{}
	for _, p := range m.timeline.Processes {
		if p.Roles != 0 && !slices.Contains(lanes[p.Source], laneOf(p)) {
			lanes[p.Source] = append(lanes[p.Source], laneOf(p))
		}
	}
	return lanes
}

// laneOfFact returns the lane of what f is about, which is not always the program that has logged it.
func laneOfFact(f *fact.Fact) Lane {
	lane := laneOf(f.Process)
	switch class := f.Kind.Traits().Class; {
	case f.Kind == fact.PodProblem, f.Kind == fact.TaintEviction:
		namespace, name := path.Split(f.Subject)
		lane.Member = namespace + (&Pod{Name: name}).Workload()
	case class == fact.Start, class == fact.Exit: // which the kernel or systemd may have reported
		lane.Program = cmp.Or(f.Subject, lane.Program)
	}
	return lane
}

// laneOf leaves the program's name out of that of its pod or its file.
func laneOf(p *fact.Process) Lane {
	program := cmp.Or(p.Name, "log")
	place := strings.TrimPrefix(cmp.Or(p.Member, p.Place), program+"-")
	if place == program {
		return Lane{Program: program}
	}
	return Lane{Program: program, Member: place}
}

var (
	requestClasses = [fact.Waits]string{
		fact.WaitUnknown: "slow",
		fact.WaitRaft:    "waited",
		fact.WaitStore:   "worked",
		fact.WaitNowhere: "worked",
		fact.WaitEtcd:    "waited",
		fact.WaitWebhook: "webhook",
		fact.WaitQueue:   "queued",
		fact.WaitAuth:    "worked",
		fact.WaitOwnWork: "worked",
	}
	otherClasses = map[fact.Class]string{
		fact.Event:   "event",
		fact.Failure: "failure",
		fact.Fault:   "failure",
		fact.Stall:   "stall",
		fact.Start:   "start",
		fact.Exit:    "exit",
	}
)

func classOf(f *fact.Fact) string {
	class := f.Kind.Traits().Class
	switch {
	case f.Kind == fact.SQL:
		return requestClasses[fact.WaitEtcd]
	case f.Kind == fact.PodProblem:
		return otherClasses[fact.Failure]
	case class == fact.Request:
		return requestClasses[f.Wait]
	}
	return otherClasses[class]
}

// withoutVersion returns kubelet for the client kubelet/v1.34.3.
func withoutVersion(client string) string {
	name, _, _ := strings.Cut(client, "/")
	return name
}

// errorSeries makes its Step as wide as the widest fact that stands for several, or their rate would seem higher than it was.
func (m *reportMaker) errorSeries(e errorFacts) Series {
	s := Series{Name: e.pattern, Step: time.Second, Counts: map[int64]int{}, Example: m.point(e.facts[0])}
	for _, f := range e.facts {
		if f.Count > 1 {
			s.Step = max(s.Step, (f.End.Sub(f.Start) - f.Took).Round(time.Second))
		}
	}
	for _, f := range e.facts {
		if !m.local(f.End).IsZero() {
			s.Counts[f.End.Truncate(s.Step).Unix()] += f.Count
		}
	}
	return s
}

// rateSeries counts the requests of the busiest clients over time.
func rateSeries(load *timeline.Load) (all []Series) {
	const most = 20
	counts := map[string]map[int64]int{}
	totals := map[string]int{}
	for b, count := range load.Rates {
		client := withoutVersion(b.Client)
		if counts[client] == nil {
			counts[client] = map[int64]int{}
		}
		counts[client][b.Start] += count
		totals[client] += count
	}
	clients := slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Or(totals[b]-totals[a], cmp.Compare(a, b)) })
	for _, client := range clients[:min(len(clients), most)] {
		all = append(all, Series{Name: client, Step: load.Step, Counts: counts[client]})
	}
	return all
}
