// Package report shows a diagnosis: on a screen, as JSON, or as a page.
package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/internal/cli"
	"github.com/kubelog/kubelog/examples/whyslow/internal/diagnosis"
	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/examples/whyslow/internal/page"
	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// A Report is all that whyslow has to say, but for its episodes, which can be too
// many to hold twice. docs/whyslow.md describes the keys.
type Report struct {
	finding
	Next   []string  `json:"next,omitempty"`
	Notes  []string  `json:"notes,omitempty"`
	Others []finding `json:"other_findings,omitempty"`

	Logs         int   `json:"logs"`
	Skipped      int   `json:"skipped"`
	Events       int64 `json:"events"`
	Damaged      int64 `json:"damaged"`
	Duplicates   int64 `json:"duplicates"`
	SlowRequests int   `json:"slow_requests"`

	Assumed kubelog.Assumed `json:"assumed,omitzero"`

	Layers       []layer           `json:"layers,omitempty"`
	Load         *load             `json:"load,omitempty"`
	Errors       []errorKind       `json:"errors,omitempty"`
	Repeats      []repeat          `json:"repeats,omitempty"`
	Exits        []exit            `json:"exits,omitempty"`
	Coverage     []coverage        `json:"coverage,omitempty"`
	SkippedFiles []cli.SkippedFile `json:"skipped_files,omitempty"`
	MostlyPlain  []cli.PlainLog    `json:"mostly_plain,omitempty"`

	timeline  *timeline.Timeline
	diagnosis *diagnosis.Diagnosis
	names     logNames
	zone      *time.Location // in which people are shown times
}

type finding struct {
	Cause      diagnosis.Cause   `json:"cause"`
	Summary    string            `json:"summary"`
	Confidence string            `json:"confidence"`
	Also       []diagnosis.Cause `json:"also_possible,omitempty"`
	Culprit    string            `json:"culprit,omitempty"`
	Missing    string            `json:"missing,omitempty"`
	Start      time.Time         `json:"start,omitzero"`
	End        time.Time         `json:"end,omitzero"`
	Evidence   []evidence        `json:"evidence,omitempty"`
}

type evidence struct {
	Source string `json:"source,omitempty"`
	Line   int64  `json:"line"`
	Why    string `json:"why"`
}

type episode struct {
	Start           time.Time       `json:"start,omitzero"`
	End             time.Time       `json:"end,omitzero"`
	Cause           diagnosis.Cause `json:"cause"`
	Culprit         string          `json:"culprit,omitempty"`
	Minor           bool            `json:"minor"`
	SlowRequests    int             `json:"slow_requests"`
	SlowAPIRequests int             `json:"slow_api_requests"`
	SlowSQL         int             `json:"slow_sql"`
	Failures        int             `json:"failures"`
	Max             time.Duration   `json:"max_ns"`
	Evidence        []evidence      `json:"evidence,omitempty"`
}

type repeat struct {
	Message   string  `json:"msg"`
	Count     int     `json:"count"`
	PerSecond float64 `json:"per_second"`
	Source    string  `json:"source,omitempty"`
	Line      int64   `json:"line"`
}

type exit struct {
	Time    time.Time `json:"time,omitzero"`
	Program string    `json:"program,omitempty"`
	Reason  string    `json:"reason"`
	Source  string    `json:"source,omitempty"`
	Line    int64     `json:"line"`
}

type coverage struct {
	Source  string    `json:"source"`
	Program string    `json:"program,omitempty"`
	Start   time.Time `json:"start,omitzero"`
	End     time.Time `json:"end,omitzero"`
	Events  int64     `json:"events"`

	Assumed kubelog.Assumed `json:"assumed,omitzero"`
}

// New returns the report of d, which is of t.
func New(t *timeline.Timeline, d *diagnosis.Diagnosis, skipped cli.Skipped) *Report {
	r := &Report{
		Next: d.Checks(), Logs: len(t.Logs), Skipped: skipped.Count, SkippedFiles: skipped.Files, MostlyPlain: skipped.MostlyPlain,
		Events: t.Events, Damaged: t.Damaged, Duplicates: t.Duplicates, SlowRequests: t.Etcd.Count,
		Layers: layers(t), Load: loadOf(&t.Load),
		timeline: t, diagnosis: d, zone: zoneOf(t), names: newLogNames(t),
	}
	r.finding = r.findingOf(&d.Finding)
	if d.Cause == diagnosis.None {
		r.Summary += " " + r.scope()
	}
	for i := range d.Others {
		r.Others = append(r.Others, r.findingOf(&d.Others[i]))
	}
	r.Notes = r.notes()
	for _, line := range cli.DescribePlain(skipped, t.Short) {
		r.Notes = append(r.Notes, strings.ToUpper(line[:1])+line[1:]+".")
	}
	r.Errors = r.errorKinds()
	for _, l := range t.Loops {
		r.Repeats = append(r.Repeats, repeat{l.Message, l.Count, l.PerSecond(), l.Source, l.Line})
	}
	for _, f := range t.Exits {
		r.Exits = append(r.Exits, exit{r.local(f.End), f.Subject, f.Kind.Traits().Exit, f.Process.Source, f.Line})
	}
	for _, l := range t.Logs {
		r.Coverage = append(r.Coverage, coverage{l.Source, strings.Join(l.Programs, ", "), r.local(l.Start), r.local(l.End), l.Events, l.Assumed})
		r.Assumed |= l.Assumed
	}
	return r
}

func (r *Report) findingOf(f *diagnosis.Finding) finding {
	return finding{
		Cause: f.Cause, Summary: f.Summary, Confidence: f.Confidence.String(), Also: f.Also, Culprit: f.Culprit, Missing: f.Missing,
		Start: r.local(f.When.Start), End: r.local(f.When.End), Evidence: evidenceOf(f.Evidence),
	}
}

func evidenceOf(all []diagnosis.Evidence) (list []evidence) {
	for _, e := range all {
		why := describe(e.Fact)
		if e.Among > 1 {
			why += fmt.Sprintf(" (1 of %s)", page.Thousands(e.Among))
		}
		list = append(list, evidence{e.Process.Source, e.Line, why})
	}
	return list
}

func (r *Report) episode(e *diagnosis.Episode) episode {
	return episode{
		Start: r.local(e.Start), End: r.local(e.End), Cause: e.Cause, Culprit: e.Culprit, Minor: e.Minor,
		SlowRequests: e.EtcdRequests, SlowAPIRequests: e.APIRequests, SlowSQL: e.Statements, Failures: e.Failures,
		Max: e.Worst.Took, Evidence: evidenceOf(e.Evidence),
	}
}

// zoneOf returns the zone of the cluster's machines: etcd's, or else that of any log but
// the audit log, which is always in UTC.
func zoneOf(t *timeline.Timeline) *time.Location {
	for _, roles := range []fact.Role{fact.Etcd, ^fact.Audit} {
		for _, p := range t.Processes {
			const day = 24 * 60 * 60 // RFC 3339 has no offset of that size
			if _, east := p.End.Zone(); p.Is(roles) && !p.End.IsZero() && -day < east && east < day {
				return p.End.Location()
			}
		}
	}
	return time.UTC
}

// local returns t in the report's zone, or zero if RFC 3339 cannot write it.
func (r *Report) local(t time.Time) time.Time {
	t = t.In(r.zone)
	if t.Year() <= 1 || t.Year() > 9999 {
		return time.Time{}
	}
	return t
}
