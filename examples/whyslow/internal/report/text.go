package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/diagnosis"
	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/examples/whyslow/internal/page"
)

// What fits on a screen or two.
const (
	shownFindings = 3
	shownEpisodes = 8
	shownExits    = 6
	shownShares   = 3
	shownErrors   = 3
	shownLoops    = 3
	shownLogs     = 10 // and all that are cited
)

// A text is a report on its way to a screen.
type text struct {
	*Report
	cited map[string]bool // the logs that it points into
}

// WriteText writes the report for a person.
func (r *Report) WriteText(w io.Writer, screen Screen) error {
	t, s := text{r, map[string]bool{}}, newSheet(screen)
	s.headline(r.Summary)
	s.paragraphs("Cause", fmt.Sprintf("%s (%s)", r.Cause, r.certainty()))
	s.paragraphs("Suspect", r.Culprit)
	if r.Cause != diagnosis.None && !r.Start.IsZero() {
		s.paragraphs("When", period(r.Start, r.End))
	}
	s.paragraphs("Read", r.extent())
	s.paragraphs("Guessed", r.guesses())
	s.paragraphs("Missing", r.Missing)
	s.gap()
	s.table("Evidence", t.evidenceRows(r.Evidence))
	s.gap()
	for _, f := range r.Others[:min(len(r.Others), shownFindings)] {
		s.paragraphs("Also found", fmt.Sprintf("%s (%s): %s", f.Cause, f.certainty(), f.Summary))
		if f.Missing != "" && f.Missing != r.Missing {
			s.paragraphs("", "Missing: "+f.Missing)
		}
		s.table("", t.evidenceRows(f.Evidence[:min(len(f.Evidence), 1)]))
	}
	s.gap()
	s.table("Episodes", t.episodeRows())
	s.gap()
	s.table("Exits", t.exitRows())
	s.gap()
	s.table("Latency", r.latencyRows())
	s.table("Time in", r.stepRows())
	s.table("Suffered", r.victimRows())
	s.table("Load", r.loadRows())
	s.gap()
	s.table("Errors", t.errorRows())
	s.table("Loops", t.loopRows())
	s.gap()
	s.paragraphs("Check next", r.Next...)
	s.paragraphs("Note", r.Notes...)
	s.gap()
	s.table("Logs", t.logRows())
	s.paragraphs("Skipped", r.skippedFiles()...)
	_, err := io.WriteString(w, s.String())
	return err
}

// cite writes where a line is.
func (t text) cite(source string, line int64) string {
	t.cited[source] = true
	return fmt.Sprintf("%s:%d", t.names.of(source), line)
}

func (t text) evidenceRows(all []evidence) (rows [][]string) {
	for _, e := range all {
		rows = append(rows, []string{t.cite(e.Source, e.Line), e.Why})
	}
	return rows
}

// datedRows are rows in time order, with a heading for each day.
type datedRows struct {
	rows [][]string
	day  string
}

func (d *datedRows) add(at time.Time, cells ...string) {
	clock := "no time"
	if !at.IsZero() {
		clock = at.Format("15:04:05.0")
		if today := "on " + at.Format("2 Jan 2006, ") + zoneName(at); today != d.day {
			d.day = today
			d.rows = append(d.rows, []string{today})
		}
	}
	d.rows = append(d.rows, append([]string{clock}, cells...))
}

func (t text) episodeRows() [][]string {
	var d datedRows
	merged := diagnosis.Merged(t.diagnosis.Episodes)
	shown := diagnosis.Serious(merged)
	if len(shown) == 0 {
		shown = merged
	}
	shown = diagnosis.Worst(shown, shownEpisodes)
	for _, e := range shown {
		cause := string(e.Cause)
		if e.Minor {
			cause = "minor"
		}
		d.add(t.local(e.Start), page.Duration(e.Length()), cause, toll(e))
	}
	if more := len(merged) - len(shown); more > 0 {
		d.rows = append(d.rows, []string{fmt.Sprintf("and %s; -json and -html have them all", plural(more, "lesser one"))})
	}
	return d.rows
}

// exitRows shows the first of each program's exits of one kind, and the planned ones only
// as far as there is room.
func (t text) exitRows() [][]string {
	type exitKind struct {
		kind           fact.Kind
		program, place string
	}
	key := func(f *fact.Fact) exitKind { return exitKind{f.Kind, f.Subject, f.Process.Place} }
	alike := map[exitKind]fact.Facts{}
	for _, f := range t.timeline.Exits {
		alike[key(f)] = append(alike[key(f)], f)
	}
	firsts := t.timeline.Exits.Where(func(f *fact.Fact) bool { return alike[key(f)][0] == f })
	shown := slices.Concat(firsts.Where(func(f *fact.Fact) bool { return f.Kind != fact.Stopped }), firsts.Of(fact.Stopped))

	var d datedRows
	rest := len(t.timeline.Exits)
	for _, f := range fact.Join(shown[:min(len(shown), shownExits)]) {
		same := alike[key(f)]
		what := describe(f)
		if len(same) > 1 {
			what = fmt.Sprintf("%s times in %s: %s", page.Thousands(len(same)), page.Duration(same.Period().Length()), what)
		}
		d.add(t.local(f.End), t.cite(f.Process.Source, f.Line), what)
		rest -= len(same)
	}
	if rest > 0 {
		d.rows = append(d.rows, []string{fmt.Sprintf("and %s more", page.Thousands(rest))})
	}
	return d.rows
}

func (r *Report) latencyRows() (rows [][]string) {
	add := func(name, count string, l latency) {
		rows = append(rows, []string{name, count, "p50 " + page.Duration(l.P50), "p90 " + page.Duration(l.P90), "p99 " + page.Duration(l.P99), "max " + page.Duration(l.Max)})
	}
	for _, l := range r.Layers {
		add(l.Name, plural(l.Count, "slow request"), l.latency)
	}
	if timed := r.timeline.Load.Count; timed > 0 {
		add("audit", "all "+plural(timed, "request"), r.Load.latency)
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
		names := counted(r.victims(who))
		if names != "" {
			rows = append(rows, []string{l.Name, names})
		}
		leases = leases || strings.Contains(" "+names, " leases (")
	}
	if leases && r.Cause != diagnosis.WriteContention && r.Cause != diagnosis.None {
		rows = append(rows, []string{"(leases are renewed all the time, so any pause hits them: victims, not the cause)"})
	}
	return rows
}

// counted lists the first shares with their counts.
func counted(shares []share) string {
	var names []string
	for _, s := range shares[:min(len(shares), shownShares)] {
		names = append(names, fmt.Sprintf("%s (%s)", withoutVersion(s.Name), page.Thousands(s.Count)))
	}
	return strings.Join(names, ", ")
}

// withoutVersion returns kubelet for the client kubelet/v1.34.3.
func withoutVersion(client string) string {
	name, _, _ := strings.Cut(client, "/")
	return name
}

func (r *Report) loadRows() [][]string {
	if r.Load == nil {
		return nil
	}
	rows := [][]string{{"clients", counted(r.Load.Clients)}, {"users", counted(r.Load.Users)}, {"resources", counted(r.Load.Resources)}}
	return slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" })
}

// errorRows leaves out what happened just a few times, or apart from the trouble.
func (t text) errorRows() (rows [][]string) {
	const often = 5
	trouble := fact.Period{Start: t.Start, End: t.End}.Widened(time.Minute)
	for _, e := range t.Errors {
		related := t.Start.IsZero() || len(e.facts.Within(trouble)) > 0
		if e.Count >= often && related && t.Cause != diagnosis.None && len(rows) < shownErrors {
			rows = append(rows, []string{t.cite(e.Source, e.Line), page.Thousands(e.Count) + " times: " + e.Pattern})
		}
	}
	return rows
}

func (t text) loopRows() (rows [][]string) {
	for _, l := range t.Repeats[:min(len(t.Repeats), shownLoops)] {
		rate := fmt.Sprintf("%s times, %.1f a second: ", page.Thousands(l.Count), l.PerSecond)
		rows = append(rows, []string{t.cite(l.Source, l.Line), rate + l.Message})
	}
	return rows
}

// logRows says what the logs of the control plane cover. It comes last, as it has to
// spell out the paths of those that were cited by number.
func (t text) logRows() (rows [][]string) {
	for _, note := range t.Notes {
		if source, _, found := t.names.cut(note); found {
			t.cited[source] = true
		}
	}
	shown := 0
	for _, l := range t.timeline.Logs {
		name, path := t.names.of(l.Source), t.timeline.Short(l.Source)
		matters := l.Roles&fact.ControlPlane != 0 || len(t.timeline.Logs) == 1
		if !t.cited[l.Source] && (!matters || shown >= shownLogs) {
			continue
		}
		shown++
		covers := "no times"
		if start, end := t.local(l.Start), t.local(l.End); !start.IsZero() && !end.IsZero() {
			covers = strings.TrimSuffix(period(start, end), " "+zoneName(end))
		}
		if program := strings.Join(l.Programs, ", "); !strings.Contains(name, program) {
			covers += ", " + program
		}
		rows = append(rows, []string{name, covers})
		if name != path && name != filepath.Base(path) {
			rows = append(rows, []string{"", path})
		}
	}
	if more := len(t.timeline.Logs) - shown; more > 0 && shown > 0 {
		rows = append(rows, []string{fmt.Sprintf("and %s; -json has them all", plural(more, "other log"))})
	}
	return rows
}

func (r *Report) skippedFiles() (lines []string) {
	for _, f := range r.SkippedFiles {
		lines = append(lines, r.timeline.Short(f.Source)+": "+f.Why)
	}
	return lines
}
