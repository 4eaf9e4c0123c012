package page

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"time"
)

var markup = template.Must(template.New("page.html").Funcs(template.FuncMap{
	"duration":  Duration,
	"count":     Thousands[int],
	"count64":   Thousands[int64],
	"shortPath": shortPath,
	"percent":   func(fraction float64) string { return fmt.Sprintf("%.0f%%", 100*fraction) },
}).ParseFS(assets, "assets/page.html"))

// A view is what the template sees.
type view struct {
	*Page
	*index
	clock
	ScriptHash string
}

// Verdict returns the first finding.
func (v view) Verdict() Finding {
	if len(v.Findings) == 0 {
		return Finding{Cause: "unknown", Summary: "There is no verdict."}
	}
	return v.Findings[0]
}

// OtherFindings returns those after the first.
func (v view) OtherFindings() []Finding { return v.Findings[min(1, len(v.Findings)):] }

// Covered writes the period from the first line of any log to the last.
func (v view) Covered() string {
	var start, end time.Time
	for _, l := range v.Logs {
		if known(l.Start) && (start.IsZero() || l.Start.Before(start)) {
			start = l.Start
		}
		if known(l.End) && l.End.After(end) {
			end = l.End
		}
	}
	return v.Period(start, end)
}

// A victim is a name that filters the page when it is clicked.
type victim struct {
	Filter string // "client" or "resource"
	Share
}

// Victims returns the clients and then the resources of l.
func (v view) Victims(l Layer) []victim {
	var all []victim
	for _, s := range l.Clients {
		all = append(all, victim{"client", s})
	}
	for _, s := range l.Resources {
		all = append(all, victim{"resource", s})
	}
	return all
}

// ChiefVictims returns the few names for the header: clients if a layer knows them,
// and resources otherwise. A suspect is no victim.
func (v view) ChiefVictims() []victim {
	const most = 3
	if len(v.Layers) == 0 {
		return nil
	}
	withClients := slices.IndexFunc(v.Layers, func(l Layer) bool { return len(l.Clients) > 0 })
	all := v.Victims(v.Layers[max(withClients, 0)])
	all = slices.DeleteFunc(all, func(who victim) bool {
		suspect := slices.ContainsFunc(v.Findings, func(f Finding) bool { return f.Culprit == who.Name })
		return suspect || withClients >= 0 && who.Filter != "client"
	})
	return all[:min(len(all), most)]
}

// An episodeRow is an episode in the list.
type episodeRow struct {
	Episode
	Band int // its number among the timed episodes, or -1
}

// Length is how long the episode lasted.
func (e Episode) Length() time.Duration { return e.End.Sub(e.Start) }

func (e Episode) slowest() time.Duration {
	if e.Worst == nil {
		return 0
	}
	return e.Worst.Took
}

// EpisodeRows returns the episodes to list, in time order. Of very many, these are
// the ones with the slowest requests and the longest ones.
func (v view) EpisodeRows() []episodeRow {
	const mostOfEach = 50
	var rows []episodeRow
	for i, e := range v.timedEpisodes() {
		rows = append(rows, episodeRow{e, i})
	}
	for _, e := range v.Episodes {
		if !e.timed() {
			rows = append(rows, episodeRow{e, -1})
		}
	}
	if len(rows) > 2*mostOfEach {
		slices.SortStableFunc(rows, func(a, b episodeRow) int { return cmp.Compare(b.slowest(), a.slowest()) })
		slices.SortStableFunc(rows[mostOfEach:], func(a, b episodeRow) int { return cmp.Compare(b.Length(), a.Length()) })
		rows = rows[:2*mostOfEach]
		slices.SortStableFunc(rows, func(a, b episodeRow) int { return a.Start.Compare(b.Start) })
	}
	return rows
}
