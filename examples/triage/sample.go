package main

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/klog"
)

// maxText is the most bytes that a sample keeps of each of its texts.
const maxText = 400

// A sample is a copy of one event, whose own text is gone with the next.
type sample struct {
	place
	Message string `json:"msg"`
	Error   string `json:"error,omitempty"`
	Fields  string `json:"fields,omitempty"` // the others, as key=value
}

func sampleOf(e *kubelog.Event) sample {
	s := sample{place: placeOf(e), Message: shorten(e.Message, maxText), Error: shorten(errorOf(e), maxText)}
	if e.Format == klog.FormatAudit {
		return s // its message sums up its fields
	}
	var fields []byte
	for _, f := range e.Fields {
		if isError(f.Key) || len(fields) > maxText {
			continue
		}
		value := shorten(f.Value.Text(), maxText)
		if f.Value.Kind() == kubelog.KindString && strings.Contains(value, " ") {
			value = strconv.Quote(value)
		}
		fields = fmt.Appendf(fields, "%s=%s ", f.Key, value)
	}
	s.Fields = shorten(bytes.TrimSpace(fields), maxText)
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

// shorten returns a copy of text, without the middle if it has more than limit
// bytes. The end stays because that is where an error names its cause.
func shorten(text []byte, limit int) string {
	if len(text) <= limit {
		return string(text)
	}
	half := (limit - len("…")) / 2
	return strings.ToValidUTF8(string(text[:half])+"…"+string(text[len(text)-half:]), "")
}

// A place is where an event is, and what ranks it as a sample.
type place struct {
	Source string `json:"source,omitempty"`
	Line   int64  `json:"line"`
	time   time.Time
	level  kubelog.Level
}

func placeOf(e *kubelog.Event) place {
	return place{Source: e.Origin.Source, Line: e.Line, time: e.Time, level: e.Level}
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
