package browsertest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/examples/whyslow/internal/page"
)

var noon = time.Date(2026, 3, 7, 12, 0, 0, 0, time.UTC)

// at returns the time so many seconds after noon.
func at(seconds int) time.Time { return noon.Add(time.Duration(seconds) * time.Second) }

func logOf(source string, lane page.Lane, start, end time.Time) page.Log {
	return page.Log{Source: source, Start: start, End: end, Lanes: []page.Lane{lane}}
}

// busyPage has something of everything, at times and in numbers that are easy to
// check. Its logs cover ten minutes from noon, but for that of etcd, which starts
// after five.
func busyPage() *page.Page {
	api := page.Lane{Program: "kube-apiserver", Member: "cp-1"}
	etcd := page.Lane{Program: "etcd", Member: "cp-2"}
	scheduler := page.Lane{Program: "kube-scheduler", Member: "cp-1"}
	p := &page.Page{
		Findings: []page.Finding{
			{Cause: "overload", Certainty: "likely", Culprit: "flooder", Summary: "A flood of requests filled the queues.", Start: at(100), End: at(200)},
			{Cause: "disk", Certainty: "certain", Culprit: "cp-2", Summary: "The disk of cp-2 was slow.", Start: at(400), End: at(450)},
		},
		Extent: "9,000 events in 3 logs",
		Next:   []string{"apiserver_flowcontrol_rejected_requests_total, by flow schema"},
		Notes:  []string{"The log of etcd starts after the trouble."},
		Logs: []page.Log{
			logOf("audit.log", api, at(0), at(600)),
			logOf("etcd.log", etcd, at(300), at(600)),
			logOf("scheduler.log", scheduler, at(0), at(600)),
		},
		Layers: []page.Layer{{Name: "apiserver", Count: 30, Clients: []page.Share{{Name: "kubelet", Count: 10}}}},
	}
	for i := range 30 { // a third are the kubelet's
		r := &page.Point{
			Class: page.Queued, Lane: api, End: at(100 + 3*i), Took: time.Duration(1000+100*i) * time.Millisecond, Source: "audit.log", Line: int64(i + 1),
			Verb: "list", Resource: "pods", Client: "flooder", User: "ann", Object: "/api/v1/pods",
		}
		if i%3 == 0 {
			r.Class = page.Waited
			r.Verb = "update"
			r.Resource = "leases"
			r.Client = "kubelet"
			r.User = "system:node:n1"
			r.Object = "/leases/n1"
		}
		r.Title = fmt.Sprintf("%s of %s took %s", r.Verb, r.Resource, page.Duration(r.Took))
		r.Detail = &fact.Detail{
			Records:  []fact.Record{{Line: r.Line, Text: fmt.Sprintf(`{"auditID":"id-(%d)"}`, i)}},
			Spans:    []fact.Span{{Name: r.Verb, Took: r.Took}, {Name: "apf-queue-wait", Depth: 1, Took: r.Took / 2, Own: r.Took / 2}},
			Unplaced: true,
		}
		p.Points = append(p.Points, r)
	}
	slowest := p.Points[29]
	sync := &page.Point{Class: page.Stall, Lane: etcd, End: at(450), Took: 2 * time.Second, Title: "a sync took 2.0s", Source: "etcd.log", Line: 7}
	exit := &page.Point{Class: page.Exit, Lane: scheduler, End: at(420), Title: "kube-scheduler lost its lease and ended", Source: "scheduler.log", Line: 50}
	start := &page.Point{Class: page.Start, Lane: scheduler, End: at(440), Title: "kube-scheduler started", Source: "scheduler.log", Line: 50}
	p.Points = append(p.Points, sync, exit, start)
	p.Evidence = []page.Evidence{{Why: slowest.Title, Point: slowest}, {Why: sync.Title, Point: sync}}
	p.Episodes = []page.Episode{
		{Start: at(100), End: at(200), Cause: "overload", Toll: "30 API requests, up to 3.9s", Worst: slowest},
		{Start: at(400), End: at(450), Cause: "disk", Toll: "1 exit", Worst: sync},
	}
	steady := func(name string, from, to, perSecond int) page.Series {
		s := page.Series{Name: name, Step: 10 * time.Second}
		for second := from; second < to; second += 10 {
			s.Bins = append(s.Bins, page.Bin{Start: at(second), Count: 10 * perSecond})
		}
		return s
	}
	p.Rates = []page.Series{steady("flooder", 100, 200, 50), steady("kubelet", 0, 600, 2)}
	for i := range 6 {
		s := steady(fmt.Sprintf("error of kind %d", i), 400, 450, 6-i)
		s.Example = &page.Point{Lane: etcd, End: at(401), Title: s.Name, Source: "etcd.log", Line: int64(20 + i)}
		p.Errors = append(p.Errors, s)
	}
	return p
}

// longNamesPage has more members than the chart has lanes, named as a cloud names them.
func longNamesPage() *page.Page {
	p := &page.Page{}
	for i := range 20 {
		lane := page.Lane{Program: "etcd", Member: fmt.Sprint("ci-ln-k7vx6h2-002ac-w7gjh-master-", i)}
		p.Points = append(p.Points, &page.Point{Lane: lane, End: at(i), Took: time.Second, Count: 3, Title: "a request", Line: int64(i)})
	}
	return p
}

// weekPage has 600,000 slow requests in a week, each at its own time, and with more
// different objects and more lines than a page can hold. On the fourth day they are
// ten times as slow for an hour. The slowest of all took 59s.
var weekPage = sync.OnceValue(func() *page.Page {
	const requests, week = 600_000, 7 * 24 * time.Hour
	random := rand.New(rand.NewPCG(1, 2))
	p := &page.Page{Findings: []page.Finding{{Cause: "disk", Summary: "The disks were slow.", Start: noon, End: noon.Add(week)}}}
	for i := range 6 {
		lane := page.Lane{Program: []string{"etcd", "kube-apiserver"}[i/3], Member: fmt.Sprint("cp-", i%3+1)}
		p.Logs = append(p.Logs, logOf(lane.Program+"-"+lane.Member+".log", lane, noon, noon.Add(week)))
	}
	for i := range requests {
		log := &p.Logs[random.IntN(len(p.Logs))]
		log.Events += 1 + random.Int64N(8)
		r := &page.Point{
			Class: page.Class(random.IntN(2)), Lane: log.Lanes[0], Source: log.Source, Line: log.Events,
			End:  noon.Add(time.Duration(random.Int64N(int64(week/requests))) + week/requests*time.Duration(i)),
			Took: time.Duration(float64(100*time.Millisecond) * math.Exp(min(random.ExpFloat64()/2, 4))),
			Verb: []string{"get", "list", "update", "create"}[random.IntN(4)], Resource: fmt.Sprint("resource-", random.IntN(20)),
		}
		if int(r.End.Sub(noon).Hours()) == 80 {
			r.Took *= 10
		}
		if i == requests/3 {
			r.Took = 59 * time.Second
		}
		if log.Lanes[0].Program != "etcd" {
			r.Client = fmt.Sprint("client-", random.IntN(20))
		}
		r.Title = r.Verb + " of " + r.Resource + " took " + page.Duration(r.Took)
		r.Object = fmt.Sprintf("/registry/%s/shop/%x", r.Resource, random.IntN(5000))
		if r.Took > 300*time.Millisecond {
			text := fmt.Sprintf(`{"level":"warn","ts":%q,"msg":"apply request took too long","took":%q,"request":"ID:%d key:%s"}`, r.End, r.Took, random.Int64(), r.Object)
			r.Detail = &fact.Detail{Records: []fact.Record{{Line: r.Line, Text: text}}}
		}
		p.Points = append(p.Points, r)
	}
	return p
})
