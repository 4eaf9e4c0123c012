package main

import (
	"cmp"
	"path"
	"slices"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile"
)

const maxPrograms = 8

// A kind is the events that have one pattern and one variant. It comes out the same in whatever
// order the parts are merged.
type kind struct {
	Pattern string `json:"pattern"`
	variant
	Level kubelog.Level `json:"level"` // the highest
	// LevelGuessed is set if the lines have no level, and this one is from their words.
	LevelGuessed bool  `json:"level_guessed,omitzero"`
	Count        int64 `json:"count"`
	period
	// Programs is sorted. If there are more than maxPrograms, it has the first.
	Programs     []string `json:"programs,omitempty"`
	MorePrograms bool     `json:"more_programs,omitzero"`
	// Errors counts the causes that the events name, which the pattern masks.
	Errors map[kubelog.ErrorKind]int64 `json:"error_kinds,omitempty"`
	Sample sample                      `json:"sample"` // the earliest of the highest level
}

// A variant tells apart the kinds with one pattern. Each part is empty if it is not known.
type variant struct {
	Program string `json:"program,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

func (k *kind) wantsSample(at place) bool { return k.Count == 0 || at.beats(&k.Sample.place) }

func (k *kind) add(e *kubelog.Event, c *classification, log *logfile.Log) {
	k.Count++
	k.Level = max(k.Level, c.level)
	k.LevelGuessed = k.LevelGuessed || c.level != e.Level
	k.include(e.Time)
	k.addProgram(program(&e.Origin, log))
	k.addError(c.cause, 1)
}

func (k *kind) merge(other *kind) {
	if k.wantsSample(other.Sample.place) {
		k.Sample = other.Sample
	}
	k.Count += other.Count
	k.Level = max(k.Level, other.Level)
	k.LevelGuessed = k.LevelGuessed || other.LevelGuessed
	k.include(other.First)
	k.include(other.Last)
	k.MorePrograms = k.MorePrograms || other.MorePrograms
	for _, name := range other.Programs {
		k.addProgram(name)
	}
	for cause, n := range other.Errors {
		k.addError(cause, n)
	}
}

func (k *kind) addError(cause kubelog.ErrorKind, n int64) {
	if cause == "" {
		return
	}
	if k.Errors == nil {
		k.Errors = map[kubelog.ErrorKind]int64{}
	}
	k.Errors[cause] += n
}

func (k *kind) addProgram(name string) {
	if name == "" || slices.Contains(k.Programs, name) {
		return
	}
	k.Programs = append(k.Programs, name)
	slices.Sort(k.Programs)
	if len(k.Programs) > maxPrograms {
		k.Programs = k.Programs[:maxPrograms]
		k.MorePrograms = true
	}
}

// program names the writer of an event: by its envelope or path, or else by its file.
func program(o *kubelog.Origin, log *logfile.Log) string {
	if name := cmp.Or(o.Program, o.Container, o.Pod); name != "" || log.Name == "" {
		return name
	}
	return path.Base(log.Series)
}

// A period is the first and the last of some times.
type period struct {
	First time.Time `json:"first,omitzero"`
	Last  time.Time `json:"last,omitzero"`
}

func (p *period) include(t time.Time) {
	if t.IsZero() {
		return
	}
	if p.First.IsZero() || t.Before(p.First) {
		p.First = t.UTC()
	}
	if t.After(p.Last) {
		p.Last = t.UTC()
	}
}

func (p *period) length() time.Duration { return p.Last.Sub(p.First) }
