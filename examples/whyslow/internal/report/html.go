package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed" // for the page
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/chart.js
	chartJS string
	//go:embed page/page.js
	pageJS string

	pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{"brief": brief, "thousands": thousands[int]}).Parse(pageHTML))
)

// WriteHTML writes a page that needs nothing but itself. Text from the logs gets
// into it only through html/template and as JSON, and its policy lets no script run
// but its own.
func (r *Report) WriteHTML(w io.Writer) error {
	// A browser hashes a script with its line ends as "\n", whatever git made of them.
	script := strings.ReplaceAll(chartJS+pageJS, "\r", "")
	hash := sha256.Sum256([]byte(script))
	view := pageView{
		Report: r, Certainty: r.certainty(), Extent: r.extent(),
		Victims: r.victimRows(), Steps: r.stepRows(),
		Style: template.CSS(pageCSS), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	out := bufio.NewWriter(w)
	if err := pageTemplate.ExecuteTemplate(out, "head", view); err != nil {
		return err
	}
	fmt.Fprint(out, `<script id="data" type="application/x-ndjson">`)
	if err := r.writeChart(out); err != nil {
		return err
	}
	fmt.Fprint(out, "</script>")
	if err := pageTemplate.ExecuteTemplate(out, "tail", view); err != nil {
		return err
	}
	return out.Flush()
}

type pageView struct {
	*Report
	Certainty, Extent string
	Victims, Steps    [][]string
	Style             template.CSS
	Script            template.JS
	ScriptHash        string
}

// Place is for the template.
func (v pageView) Place(source string, line int64) string { return v.place(source, line) }

// The chart's data is lines of JSON: a chart, and then its points and its bands,
// written one by one to spare memory. Times are milliseconds after the Origin.
type (
	chart struct {
		Origin int64    `json:"origin"` // in Unix milliseconds
		East   int      `json:"east"`   // the zone, in seconds
		Lanes  []string `json:"lanes"`
	}
	point struct {
		Lane   int     `json:"l"`
		At     float64 `json:"t"` // its end
		Took   float64 `json:"d,omitempty"`
		Class  string  `json:"c"`
		Title  string  `json:"w"`
		Place  string  `json:"p"`
		Count  int     `json:"n,omitempty"`
		Client string  `json:"u,omitempty"`
		Object string  `json:"o,omitempty"`
		Raw    string  `json:"r,omitempty"`
		Spans  []bar   `json:"s,omitempty"`
	}
	bar struct {
		Name   string  `json:"name"`
		Depth  int     `json:"depth"`
		Offset float64 `json:"at"`
		Took   float64 `json:"took"`
		Own    float64 `json:"own"`
	}
	band struct {
		From  float64 `json:"from"`
		To    float64 `json:"to"`
		Cause string  `json:"cause"`
		Toll  string  `json:"toll"`
	}
)

func (r *Report) writeChart(w io.Writer) error {
	facts := r.timeline.Facts.Where(func(f *fact.Fact) bool { return !r.local(f.Start).IsZero() })
	c := chart{Lanes: lanes(facts)}
	var origin time.Time
	if len(facts) > 0 {
		origin = facts[0].Start.Truncate(time.Second)
		_, c.East = origin.In(r.zone).Zone()
		c.Origin = origin.UnixMilli()
	}
	enc := json.NewEncoder(w) // which escapes "<", so nothing can end the element
	err := enc.Encode(c)
	for _, f := range facts {
		lane := slices.Index(c.Lanes, laneOf(f))
		if lane < 0 {
			lane = len(c.Lanes) - 1
		}
		err = cmp.Or(err, enc.Encode(r.point(f, lane, origin)))
	}
	for _, e := range r.diagnosis.Episodes {
		if !r.local(e.Start).IsZero() {
			err = cmp.Or(err, enc.Encode(band{millis(e.Start.Sub(origin)), millis(e.End.Sub(origin)), string(e.Cause), toll(e)}))
		}
	}
	return err
}

func millis(d time.Duration) float64 { return float64(d.Microseconds()/100) / 10 }

func (r *Report) point(f *fact.Fact, lane int, origin time.Time) point {
	p := point{
		Lane: lane, At: millis(f.End.Sub(origin)), Took: millis(f.Took), Class: classOf(f),
		Title: describe(f), Place: r.place(f.Process.Source, f.Line), Client: f.Client, Object: f.Object,
	}
	if f.Count > 1 {
		p.Count = f.Count
	}
	if f.Detail != nil {
		for _, record := range f.Detail.Records {
			p.Raw = strings.TrimPrefix(p.Raw+"\n"+record.Text, "\n")
		}
		for _, s := range f.Detail.Spans {
			p.Spans = append(p.Spans, bar{s.Name, s.Depth, millis(s.Offset), millis(s.Took), millis(s.Own)})
		}
	}
	return p
}

// classOf returns the entry in the chart's legend that f belongs to.
func classOf(f *fact.Fact) string {
	switch class := f.Kind.Traits().Class; {
	case class == fact.Request && f.Wait == fact.WaitWebhook:
		return "webhook"
	case class == fact.Request && (f.Wait == fact.WaitStore || f.Wait == fact.WaitNowhere || f.Wait == fact.WaitOwnWork):
		return "work"
	case class == fact.Request:
		return "wait"
	case class == fact.Stall:
		return "stall"
	case class == fact.Failure || class == fact.Fault || class == fact.Exit:
		return "failure"
	}
	return "raft"
}

func laneOf(f *fact.Fact) string {
	return strings.TrimPrefix(f.Process.Name, "kube-") + "\n" + cmp.Or(f.Process.Member, f.Process.Place)
}

// lanes returns a role and a place for each, on two lines. If there are too many,
// the last stands for the rest.
func lanes(facts fact.Facts) []string {
	const most = 24
	names := []string{}
	for _, f := range facts {
		if name := laneOf(f); len(names) <= most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if slices.Sort(names); len(names) > most {
		names[most] = "others\n"
	}
	return names
}
