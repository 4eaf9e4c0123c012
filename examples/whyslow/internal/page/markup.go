package page

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"sync"
	"time"
)

// markup is parsed on first use, since most runs write no page.
var markup = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page.html").Funcs(template.FuncMap{
		"duration":   Duration,
		"count":      Thousands[int],
		"count64":    Thousands[int64],
		"shortPath":  ShortPath,
		"splitAfter": strings.SplitAfter,
		"percent":    func(fraction float64) string { return fmt.Sprintf("%.0f%%", 100*fraction) },
	}).ParseFS(assets, "assets/page.html"))
})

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

// names are shares that filter the page when they are clicked.
type names struct {
	Filter string // "client", "user" or "resource"
	Shares []Share
}

// Names is for the template, which cannot make a struct.
func (view) Names(filter string, shares []Share) names { return names{filter, shares} }

// ChiefVictims returns the few names for the header: clients if a layer knows them,
// and resources otherwise. It returns nil if there are none, or nothing was wrong.
func (v view) ChiefVictims() *names {
	const most = 3
	var chief *names
	for _, l := range v.Layers {
		if len(l.Clients) > 0 {
			chief = &names{"client", l.Clients}
			break
		}
		if chief == nil && len(l.Resources) > 0 {
			chief = &names{"resource", l.Resources}
		}
	}
	if chief == nil || v.Verdict().Cause == "none" {
		return nil
	}
	chief.Shares = chief.Shares[:min(len(chief.Shares), most)]
	return chief
}

// Programs names those that ran in l.
func (l Log) Programs() string {
	var programs []string
	for _, lane := range l.Lanes {
		programs = append(programs, lane.Program)
	}
	slices.Sort(programs)
	return strings.Join(slices.Compact(programs), ", ")
}

// An episodeRow is an episode in the list.
type episodeRow struct {
	Episode
	Number int // in Page.Episodes
}

// Timed reports whether the chart can show the episode.
func (e Episode) Timed() bool { return known(e.Start) && known(e.End) }

// Length is how long the episode lasted.
func (e Episode) Length() time.Duration { return e.End.Sub(e.Start) }

func (e Episode) slowest() time.Duration {
	if e.Worst == nil {
		return 0
	}
	return e.Worst.Took
}

// EpisodeRows returns the episodes to list. Of very many, these are the worst, and
// then those with the slowest requests.
func (v view) EpisodeRows() []episodeRow {
	const mostOfEach = 50
	rows := make([]episodeRow, len(v.Episodes))
	for i, e := range v.Episodes {
		rows[i] = episodeRow{e, i}
	}
	if len(rows) <= 2*mostOfEach {
		return rows
	}
	slices.SortStableFunc(rows[mostOfEach:], func(a, b episodeRow) int { return cmp.Compare(b.slowest(), a.slowest()) })
	return rows[:2*mostOfEach]
}
