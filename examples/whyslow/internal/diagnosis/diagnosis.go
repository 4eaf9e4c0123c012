// Package diagnosis says what was wrong with a cluster. It asks three questions, in
// this order:
//
//  1. Did anyone suffer, and when? symptom.go picks the facts that are harm,
//     episode.go groups them, and minor.go sets aside what any cluster has.
//  2. What could the logs have shown? cluster.go knows who wrote them and what they cover.
//  3. Why? cause.go has a row for each cause, and each cause has a file of its name.
//
// verdict.go then weighs the episodes against each other.
package diagnosis

import (
	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// A Diagnosis is the verdict on all logs, and the episodes that it rests on.
type Diagnosis struct {
	Finding
	Others   []Finding  // further faults, the worst first
	Episodes []*Episode // in time order
	// Daily is the time of day at which the worst trouble recurs, if it does.
	Daily *Recurrence
	// Caveats are what the logs cannot show.
	Caveats []string
}

// A Finding is a cause, and the grounds for it.
type Finding struct {
	Cause      Cause
	Confidence Confidence
	Summary    string  // one sentence
	Also       []Cause // what the logs cannot rule out; at most two
	Culprit    string
	Missing    string // the log that would say more
	Evidence   []Evidence
	// When is the period that it speaks for. A rule sets it only to reach back before
	// the first symptom.
	When fact.Period
}

// A Confidence is how far the logs bear out a finding.
type Confidence int

// From least to most.
const (
	Guessed  Confidence = iota // nothing else fits
	Possible                   // it fits, and so do others
	Likely                     // the pattern is typical of it
	Certain                    // a line says so
)

func (c Confidence) String() string {
	return [...]string{"possible", "possible", "likely", "certain"}[c]
}

// Evidence is the slowest of some facts that point the same way.
type Evidence struct {
	*fact.Fact
	Among int
}

// cite returns the slowest of each list of facts as evidence, as far as a screen has room.
func cite(lists ...fact.Facts) (evidence []Evidence) {
	const most = 5
	for _, facts := range lists {
		if f := facts.Slowest(); f != nil && len(evidence) < most {
			evidence = append(evidence, Evidence{f, facts.Count()})
		}
	}
	return evidence
}

// Diagnose explains t.
func Diagnose(t *timeline.Timeline) *Diagnosis {
	c := newCluster(t)
	var tracks [fact.Tracks][]*Episode
	for track, symptoms := range c.findSymptoms() {
		tracks[track] = group(symptoms, fact.Track(track))
		for _, e := range tracks[track] {
			e.explain(c)
		}
	}
	shareCauses(tracks[fact.MainTrack])

	d := &Diagnosis{Episodes: c.markMinor(tracks)}
	findings := c.findings(d.Episodes)
	d.Finding = findings[0]
	d.Others = findings[1:]
	d.Daily = daily(Serious(d.Episodes))
	d.Caveats = c.caveats(&d.Finding)
	return d
}
