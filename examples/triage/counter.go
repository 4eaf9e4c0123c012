package main

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/logfile"
)

// A counter tallies the events of one part of a log.
type counter struct {
	*tally
	log           *logfile.Log
	programOfFile string

	redactor kubelog.Redactor
	records  k3slog.Records
	pattern  []byte

	last judgement
}

// A judgement is what the text of an event comes to. It holds for all that repeat that text, as a flood does.
type judgement struct {
	wording
	level kubelog.Level // the event's, or else a guess
	kind  *kind         // nil if that is new, or if the level is too low to count
	cause kubelog.ErrorKind
}

// add counts e. Only an event that starts a kind or becomes its sample gives text to the report, so the others
// are spared the search for secrets. That saves a quarter of the time on etcd's log.
func (c *counter) add(e *kubelog.Event, least kubelog.Level) {
	if !c.last.isRepeatedBy(e) {
		c.judge(e, least)
	}
	j := &c.last
	c.see(e, j.level)
	if j.level < least {
		return
	}
	at := place{Source: e.Origin.Source, Line: e.Line, time: e.Time, level: j.level}
	if j.kind == nil || j.kind.wantsSample(&at) {
		redacted := c.redactor.Redact(e)
		record, _ := c.records.Parse(redacted)
		j.kind = c.kind(c.classify(redacted, record))
		if j.kind.wantsSample(&at) {
			j.kind.Sample = sampleOf(redacted, record, at)
		}
	}
	j.kind.add(e, j, c.log)
}

// judge makes e the last event.
func (c *counter) judge(e *kubelog.Event, least kubelog.Level) {
	j := &c.last
	j.remember(e)
	j.level, j.kind = e.Level, nil
	if e.Level < least && !lacksKernelsLevel(e) {
		return
	}
	record, _ := c.records.Parse(e)
	if lacksKernelsLevel(e) {
		j.level = guessLevel(e, record)
	}
	if j.level >= least {
		j.kind = c.knownKind(c.classify(e, record))
		j.cause = errorKindOf(e, c.pattern)
	}
}

// classify returns what makes the kind of an event.
func (c *counter) classify(e *kubelog.Event, record kubelog.Record) (pattern []byte, v variant) {
	c.pattern = e.AppendPattern(c.pattern[:0])
	return c.pattern, variant{programOf(e, c.programOfFile), reasonOf(record)}
}

// A wording is all that a judgement goes by, of an event without fields. Knowing it again saves a fifth
// of the time on a bundle whose kernel floods its log.
type wording struct {
	isSet              bool
	message            []byte
	format             kubelog.Format
	givenLevel         kubelog.Level
	program, container string
}

func (w *wording) remember(e *kubelog.Event) {
	w.isSet = len(e.Fields) == 0
	if w.isSet {
		*w = wording{true, append(w.message[:0], e.Message...), e.Format, e.Level, e.Origin.Program, e.Origin.Container}
	}
}

func (w *wording) isRepeatedBy(e *kubelog.Event) bool {
	if !w.isSet || len(e.Fields) > 0 || !bytes.Equal(e.Message, w.message) {
		return false
	}
	return e.Format == w.format && e.Level == w.givenLevel && e.Origin.Program == w.program && e.Origin.Container == w.container
}
