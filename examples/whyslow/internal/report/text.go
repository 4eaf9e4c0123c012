package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/kubelog/kubelog/examples/whyslow/internal/diagnosis"
)

// What fits on one screen.
const (
	shownEpisodes = 8
	shownShares   = 3
	shownLoops    = 3
)

// WriteText writes the report for a person.
func (r *Report) WriteText(w io.Writer, screen Screen) error {
	s := newSheet(screen)
	s.headline(r.Summary)
	s.paragraphs("Cause", fmt.Sprintf("%s (%s)", r.Cause, r.certainty()))
	if r.Culprit != "" {
		s.paragraphs("Suspect", r.Culprit)
	}
	s.paragraphs("Read", r.extent())
	s.gap()
	s.table("Evidence", r.evidenceRows())
	s.gap()
	s.table("Episodes", r.episodeRows())
	s.gap()
	s.table("Latency", r.latencyRows())
	s.table("Time in", r.stepRows())
	s.table("Suffered", r.victimRows())
	s.gap()
	s.table("Loops", r.loopRows())
	s.gap()
	s.paragraphs("Check next", r.Next...)
	s.paragraphs("Note", r.Notes...)
	_, err := io.WriteString(w, s.String())
	return err
}

func (r *Report) evidenceRows() (rows [][]string) {
	for _, e := range r.Evidence {
		rows = append(rows, []string{r.place(e.Source, e.Line), e.Why})
	}
	return rows
}

func (r *Report) episodeRows() (rows [][]string) {
	var day string
	for _, worst := range diagnosis.Worst(r.episodes, shownEpisodes) {
		e, clock := r.episode(worst), "no time"
		if !e.Start.IsZero() {
			if today := e.Start.Format("2 Jan 2006, UTC-07:00"); today != day {
				day, rows = today, append(rows, []string{"on " + strings.TrimSuffix(today, "+00:00")})
			}
			clock = e.Start.Format("15:04:05.0")
		}
		rows = append(rows, []string{clock, brief(e.End.Sub(e.Start)), string(e.Cause), e.toll()})
	}
	if more := len(r.episodes) - shownEpisodes; more > 0 {
		rows = append(rows, []string{fmt.Sprintf("and %s; -json and -html have them all", plural(more, "lesser episode"))})
	}
	return rows
}

func (r *Report) latencyRows() (rows [][]string) {
	for _, l := range r.Layers {
		rows = append(rows, []string{
			l.Name, plural(l.Count, "slow request"),
			"p50 " + brief(l.P50), "p90 " + brief(l.P90), "p99 " + brief(l.P99), "max " + brief(l.Max),
		})
	}
	return rows
}

func (r *Report) stepRows() (rows [][]string) {
	for _, l := range r.Layers {
		var steps []string
		for _, s := range l.Steps[:min(len(l.Steps), 2)] {
			if s.Share >= 0.1 {
				name := strings.TrimSuffix(s.Name, " before linearized reading")
				steps = append(steps, fmt.Sprintf("%.0f%% %s", 100*s.Share, name))
			}
		}
		if len(steps) > 0 {
			rows = append(rows, []string{l.Name, strings.Join(steps, ", ")})
		}
	}
	return rows
}

// victimRows names who waited most often. The suspect is not among them.
func (r *Report) victimRows() (rows [][]string) {
	var leases bool
	for _, l := range r.Layers {
		who := l.Clients
		if len(who) == 0 {
			who = l.Resources
		}
		var names []string
		for _, s := range who {
			if s.Name != r.Culprit && len(names) < shownShares {
				name, _, _ := strings.Cut(s.Name, "/") // a client's version
				names = append(names, fmt.Sprintf("%s (%s)", name, thousands(s.Count)))
				leases = leases || name == "leases"
			}
		}
		if len(names) > 0 {
			rows = append(rows, []string{l.Name, strings.Join(names, ", ")})
		}
	}
	if leases && r.Cause != diagnosis.WriteContention {
		rows = append(rows, []string{"(leases are renewed all the time, so any pause hits them: victims, not the cause)"})
	}
	return rows
}

func (r *Report) loopRows() (rows [][]string) {
	for _, l := range r.Repeats[:min(len(r.Repeats), shownLoops)] {
		rate := fmt.Sprintf("%s times, %.1f a second: ", thousands(l.Count), l.PerSecond)
		rows = append(rows, []string{r.place(l.Source, l.Line), rate + l.Message})
	}
	return rows
}
