package report

import (
	"cmp"
	"strings"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/examples/whyslow/internal/page"
)

// point returns the point that stands for f.
func (m pageMaker) point(f *fact.Fact) *page.Point {
	if p, ok := m.points[f]; ok {
		return p
	}
	p := &page.Point{
		Class: classOf(f), Lane: laneOf(f.Process), End: f.End, Took: f.Took, Count: f.Count,
		Title: describe(f), Source: m.timeline.Short(f.Process.Source), Line: f.Line,
		Verb:     strings.ToLower(strings.TrimSuffix(f.Op, " etcd3")), // a trace's List is the audit log's list
		Resource: f.Resource, Client: withoutVersion(f.Client), User: f.User, Object: f.Object,
	}
	if f.Detail != nil && len(f.Detail.Records) > 0 { // or else the timeline had no room for it
		p.Detail = f.Detail
	}
	if p.Class == page.Start || p.Class == page.Exit { // which the kernel or systemd may have reported
		p.Lane.Program = cmp.Or(f.Subject, p.Lane.Program)
	}
	m.points[f] = p
	return p
}

// laneOf leaves the program's name out of that of its pod or its file.
func laneOf(p *fact.Process) page.Lane {
	program := cmp.Or(p.Name, "log")
	place := strings.TrimPrefix(cmp.Or(p.Member, p.Place), program+"-")
	if place == program {
		return page.Lane{Program: program}
	}
	return page.Lane{Program: program, Member: place}
}

var (
	requestClasses = [fact.Waits]page.Class{
		fact.WaitUnknown: page.Slow,
		fact.WaitRaft:    page.Waited,
		fact.WaitStore:   page.Worked,
		fact.WaitNowhere: page.Worked,
		fact.WaitEtcd:    page.Waited,
		fact.WaitWebhook: page.Webhook,
		fact.WaitQueue:   page.Queued,
		fact.WaitOwnWork: page.Worked,
	}
	otherClasses = map[fact.Class]page.Class{
		fact.Event:   page.Event,
		fact.Failure: page.Failure,
		fact.Fault:   page.Failure,
		fact.Stall:   page.Stall,
		fact.Start:   page.Start,
		fact.Exit:    page.Exit,
	}
)

func classOf(f *fact.Fact) page.Class {
	class := f.Kind.Traits().Class
	if f.Kind == fact.SQL {
		return page.Waited
	}
	if class == fact.Request {
		return requestClasses[f.Wait]
	}
	return otherClasses[class]
}
