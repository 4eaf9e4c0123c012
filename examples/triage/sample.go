package main

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/internal/cli"
	"github.com/kubelog/kubelog/klog"
)

// maxText is the most bytes that a sample keeps of each of its texts.
const maxText = 400

// A sample is a copy of one event, whose own text is gone with the next.
type sample struct {
	place
	Message string `json:"msg"`
	Error   string `json:"error,omitempty"`
	Cause   string `json:"cause,omitempty"`  // the innermost error, if that is not all of it
	Fields  string `json:"fields,omitempty"` // the others, as key=value
}

// sampleOf takes an event that has been redacted, and its record or nil.
func sampleOf(e *kubelog.Event, record kubelog.Record, at place) sample {
	s := sample{place: at, Message: cli.Shorten(e.Message, maxText), Error: cli.Shorten(errorOf(e), maxText)}
	if cause := cli.Shorten(causeOf(e, record), maxText); cause != s.Error {
		s.Cause = cause
	}
	if e.Format == klog.FormatAudit {
		return s // its message sums up its fields
	}
	var fields []byte
	for _, f := range e.Fields {
		if isError(f.Key) || len(fields) > maxText {
			continue
		}
		value := cli.Shorten(f.Value.Text(), maxText)
		if f.Value.Kind() == kubelog.KindString && strings.Contains(value, " ") {
			value = strconv.Quote(value)
		}
		fields = fmt.Appendf(fields, "%s=%s ", f.Key, value)
	}
	s.Fields = cli.Shorten(bytes.TrimSpace(fields), maxText)
	return s
}

func isError(key kubelog.Text) bool { return string(key) == "err" || string(key) == "error" }

// errorOf returns the error among e's fields, if there is one.
func errorOf(e *kubelog.Event) kubelog.Text {
	for i := range e.Fields {
		if f := &e.Fields[i]; isError(f.Key) {
			return f.Value.Text()
		}
	}
	return nil
}

// A place is where an event is, and what ranks it as a sample.
type place struct {
	Source string `json:"source,omitempty"`
	Line   int64  `json:"line"`
	time   time.Time
	level  kubelog.Level
}

func placeOf(e *kubelog.Event, level kubelog.Level) place {
	return place{Source: e.Origin.Source, Line: e.Line, time: e.Time, level: level}
}

// beats reports whether p is of a higher level than q, or else comes first.
func (p *place) beats(q *place) bool {
	switch {
	case p.level != q.level:
		return p.level > q.level
	case p.time.IsZero() != q.time.IsZero():
		return q.time.IsZero()
	case !p.time.Equal(q.time):
		return p.time.Before(q.time)
	case p.Source != q.Source:
		return p.Source < q.Source
	}
	return p.Line < q.Line
}
