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
	kind  *kind         // nil if the level is too low to count
	cause kubelog.ErrorKind
}

func (c *counter) add(e *kubelog.Event, least kubelog.Level) {
	last := &c.last
	if !c.lastLine.isRepeatedBy(e) || (last.kind != nil && last.kind.wantsSample(placeOf(e, last.level))) {
		c.lastLine.remember(e)
		c.last = c.classify(e, least)
	}
	c.see(e, last.level)
	if last.kind != nil {
		last.kind.add(e, last, c.log)
	}
}

// classify finds the kind of e or starts it, and makes e its sample if it is the best so far.
//
// It redacts only an event that may add more than a count to the report, which saves a quarter of the time on etcd's log. Those are
// the first of a kind, a sample, and one whose count redaction could change: it has a cause, or further lines.
func (c *counter) classify(e *kubelog.Event, least kubelog.Level) classification {
	level := e.Level
	if level < least && !lacksKernelsLevel(e) {
		return classification{level: level}
	}
	record, _ := c.records.Parse(e)
	if lacksKernelsLevel(e) {
		level = guessLevel(e, record)
	}
	if level < least {
		return classification{level: level}
	}
	at := placeOf(e, level)
	pattern, v := c.patternAndVariant(e, record)
	cause := errorKindOf(e, pattern)
	if cause == "" && bytes.IndexByte(e.Message, '\n') < 0 {
		if k := c.knownKind(pattern, v); k != nil && !k.wantsSample(at) {
			return classification{level: level, kind: k}
		}
	}

	redacted := c.redactor.Redact(e)
	if redacted != e {
		record, _ = c.records.Parse(redacted)
		pattern, v = c.patternAndVariant(redacted, record)
		cause = errorKindOf(redacted, pattern)
	}
	k := c.kind(pattern, v)
	if k.wantsSample(at) {
		k.Sample = sampleOf(redacted, record, at)
	}
	return classification{level, k, cause}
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
