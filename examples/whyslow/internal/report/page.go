package report

import (
	"cmp"
	"slices"

	"github.com/kubelog/kubelog/examples/whyslow/internal/diagnosis"
	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/examples/whyslow/internal/page"
)

// A pageMaker turns a report into a page. Each fact becomes one point, however many
// parts of the page refer to it.
type pageMaker struct {
	*Report
	points map[*fact.Fact]*page.Point
}

// Page returns the report as the page shows it.
func (r *Report) Page() *page.Page {
	m := pageMaker{Report: r, points: map[*fact.Fact]*page.Point{}}
	p := &page.Page{
		Extent: r.extent(), Notes: m.notesWithPaths(), Next: r.Next, Zone: r.zone, Episodes: m.episodes(),
		Logs: m.logs(), Errors: m.errorSeries(), Rates: rateSeries(&r.timeline.Load), Loops: m.loops(),
	}
	if guesses := r.guesses(); guesses != "" {
		p.Notes = slices.Insert(p.Notes, 0, "Guessed: "+guesses+".")
	}
	for _, f := range r.timeline.Facts {
		p.Points = append(p.Points, m.point(f))
	}
	m.addFinding(p, &r.finding, r.diagnosis.Evidence)
	for i := range r.Others {
		evidence := r.diagnosis.Others[i].Evidence
		m.addFinding(p, &r.Others[i], evidence[:min(len(evidence), 1)])
	}
	for _, l := range r.Layers {
		p.Layers = append(p.Layers, page.Layer{
			Name: l.Name, Count: l.Count, Latency: page.Latency(l.latency),
			Steps: pageShares(l.Steps), Resources: pageShares(m.victims(l.Resources)), Clients: clientShares(m.victims(l.Clients)),
		})
	}
	if l := r.Load; l != nil && l.Count > l.Untimed {
		p.Load = &page.Layer{
			Count: l.Count, Latency: page.Latency(l.latency),
			Resources: pageShares(l.Resources), Clients: clientShares(l.Clients), Users: pageShares(l.Users),
		}
	}
	return p
}

func (m pageMaker) addFinding(p *page.Page, f *finding, grounds []diagnosis.Evidence) {
	culprit := f.Culprit
	if slices.ContainsFunc(m.timeline.Facts, func(f *fact.Fact) bool { return f.Client == culprit }) {
		culprit = withoutVersion(culprit) // as the page spells all clients
	}
	p.Findings = append(p.Findings, page.Finding{
		Cause: string(f.Cause), Certainty: f.certainty(), Culprit: culprit, Summary: f.Summary, Missing: f.Missing,
		Start: f.Start, End: f.End,
	})
	for i, e := range grounds {
		p.Evidence = append(p.Evidence, page.Evidence{Why: f.Evidence[i].Why, Point: m.point(e.Fact)})
	}
}

// victims leaves out the suspect.
func (r *Report) victims(all []share) []share {
	return slices.DeleteFunc(slices.Clone(all), func(s share) bool { return s.Name == r.Culprit })
}

func pageShares(all []share) (shares []page.Share) {
	for _, s := range all {
		shares = append(shares, page.Share{Name: s.Name, Count: s.Count, Fraction: s.Share})
	}
	return shares
}

// clientShares counts the versions of a client as one.
func clientShares(all []share) (shares []page.Share) {
	for _, s := range pageShares(all) {
		s.Name = withoutVersion(s.Name)
		if i := slices.IndexFunc(shares, func(other page.Share) bool { return other.Name == s.Name }); i >= 0 {
			shares[i].Count += s.Count
			shares[i].Fraction += s.Fraction
		} else {
			shares = append(shares, s)
		}
	}
	return shares
}

// episodes returns the episodes as the screen joins them, the most harmful first.
func (m pageMaker) episodes() []page.Episode {
	merged := diagnosis.Merged(m.diagnosis.Episodes)
	slices.SortStableFunc(merged, func(a, b *diagnosis.Episode) int { return cmp.Compare(b.Harm, a.Harm) })
	var serious, minor []page.Episode
	for _, e := range merged {
		episode := page.Episode{Start: e.Start, End: e.End, Cause: string(e.Cause), Minor: e.Minor, Toll: toll(e), Worst: m.point(e.Worst)}
		if e.Minor {
			minor = append(minor, episode)
		} else {
			serious = append(serious, episode)
		}
	}
	return append(serious, minor...)
}

// logs says what each file covers. Only the control plane gets lanes for being silent.
func (m pageMaker) logs() (logs []page.Log) {
	lanes := map[string][]page.Lane{}
	for _, p := range m.timeline.Processes {
		if p.Is(fact.ControlPlane) && !slices.Contains(lanes[p.Source], laneOf(p)) {
			lanes[p.Source] = append(lanes[p.Source], laneOf(p))
		}
	}
	for _, l := range m.timeline.Logs {
		logs = append(logs, page.Log{Source: m.timeline.Short(l.Source), Lanes: lanes[l.Source], Start: l.Start, End: l.End, Events: l.Events})
	}
	return logs
}

// notesWithPaths spells out the logs that the notes, to fit a terminal, call by number.
func (m pageMaker) notesWithPaths() []string {
	notes := slices.Clone(m.Notes)
	for i, note := range notes {
		if source, rest, found := m.names.cut(note); found {
			notes[i] = page.ShortPath(m.timeline.Short(source)) + rest
		}
	}
	return notes
}

func (m pageMaker) loops() (loops []page.Loop) {
	for _, l := range m.timeline.Loops {
		first := &page.Point{
			Class: page.Event, End: l.Start, Title: l.Message, Source: m.timeline.Short(l.Source), Line: l.Line,
			Detail: &fact.Detail{Records: []fact.Record{{Line: l.Line, Text: l.Text}}},
		}
		loops = append(loops, page.Loop{Message: l.Message, Count: l.Count, PerSecond: l.PerSecond(), Point: first})
	}
	return loops
}
