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

	last     classification // of the last event
	lastLine plainLine
}

// A classification says where an event is counted.
type classification struct {
	level kubelog.Level // the event's, or else a guess
	kind  *kind         // nil until it is known
	cause kubelog.ErrorKind
}

// add counts e. It redacts only an event that may add more than a count to the report, which saves a quarter
// of the time on etcd's log.
func (c *counter) add(e *kubelog.Event, least kubelog.Level) {
	if !c.lastLine.isRepeatedBy(e) {
		c.lastLine.remember(e)
		c.last = c.classifyUnredacted(e, least)
	}
	class := &c.last
	c.see(e, class.level)
	if class.level < least {
		return
	}
	at := place{Source: e.Origin.Source, Line: e.Line, time: e.Time, level: class.level}
	if class.kind == nil || class.kind.wantsSample(&at) {
		redacted := c.redactor.Redact(e)
		record, _ := c.records.Parse(redacted)
		class.kind = c.kind(c.patternAndVariant(redacted, record))
		class.cause = errorKindOf(redacted, c.pattern)
		if class.kind.wantsSample(&at) {
			class.kind.Sample = sampleOf(redacted, record, at)
		}
	}
	class.kind.add(e, class, c.log)
}

// classifyUnredacted finds the level of e. It also finds the kind, if an earlier event has started that and e
// has nothing that redaction could change the count for: a cause, or further lines.
func (c *counter) classifyUnredacted(e *kubelog.Event, least kubelog.Level) classification {
	class := classification{level: e.Level}
	if e.Level < least && !lacksKernelsLevel(e) {
		return class
	}
	record, _ := c.records.Parse(e)
	if lacksKernelsLevel(e) {
		class.level = guessLevel(e, record)
	}
	if class.level < least || bytes.IndexByte(e.Message, '\n') >= 0 {
		return class
	}
	if pattern, v := c.patternAndVariant(e, record); errorKindOf(e, pattern) == "" {
		class.kind = c.knownKind(pattern, v)
	}
	return class
}

func (c *counter) patternAndVariant(e *kubelog.Event, record kubelog.Record) ([]byte, variant) {
	c.pattern = e.AppendPattern(c.pattern[:0])
	return c.pattern, variant{programOf(e, c.programOfFile), reasonOf(record)}
}

// A plainLine is a copy of an event in no known format. A line that repeats it has the same classification. That
// saves a fifth of the time on a bundle whose kernel floods its log.
type plainLine struct {
	isSet              bool
	text               []byte
	program, container string
}

func (p *plainLine) remember(e *kubelog.Event) {
	p.isSet = e.Format == kubelog.FormatPlain
	if p.isSet {
		p.text = append(p.text[:0], e.Message...)
		p.program, p.container = e.Origin.Program, e.Origin.Container
	}
}

func (p *plainLine) isRepeatedBy(e *kubelog.Event) bool {
	if !p.isSet || e.Format != kubelog.FormatPlain {
		return false
	}
	return bytes.Equal(e.Message, p.text) && e.Origin.Program == p.program && e.Origin.Container == p.container
}
