//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
)

// An event is what tojson and the Collector must agree on.
type event struct {
	Line                       int64
	Time                       time.Time
	Level, Format, Msg, Caller string
	Fields, Record             map[string]any
	Trace                      struct{ Spans []span }
}

type span struct {
	Name, Kind string
	Depth      int
	Start      time.Time
	Duration   time.Duration `json:"duration_ns"`
}

// tojson returns the events that examples/tojson -redact prints for those files.
func tojson(t *testing.T, paths ...string) (events []event) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"run", "./examples/tojson", "-redact"}, paths...)...)
	cmd.Dir = filepath.Dir(testdataDir)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	for line := range bytes.Lines(out) {
		var e event
		require.NoError(t, json.Unmarshal(line, &e))
		roundIDs(e.Fields)
		for i, s := range e.Trace.Spans {
			if s.Kind == "nested" { // printed too long, and corrected in its span
				e.Trace.Spans[i].Duration = 0
			}
		}
		events = append(events, e)
	}
	require.NotEmpty(t, events)
	return events
}

// events returns the records and spans of one file in the shape of tojson.
func (o output) events(path string) (events []event) {
	trees := o.trees()
	for _, record := range o.records(path) {
		e := eventOf(o.t, record)
		for _, tree := range trees {
			if root := tree.spans.At(0); root.TraceID() == record.TraceID() && root.SpanID() == record.SpanID() {
				e.Trace.Spans = append(e.Trace.Spans, spansOf(o.t, tree)...)
			}
		}
		events = append(events, e)
	}
	// The exporter sends several requests at once.
	slices.SortStableFunc(events, func(a, b event) int { return int(a.Line - b.Line) })
	return events
}

func eventOf(t *testing.T, record plog.LogRecord) event {
	t.Helper()
	m := record.Attributes()
	line, _ := m.Get("log.file.record_number")
	e := event{
		Line: line.Int(), Time: record.Timestamp().AsTime(), Level: record.SeverityText(), Msg: record.Body().Str(),
		Format: text(m, "kubelog.format"), Fields: under(t, m, "kubelog.field."), Record: under(t, m, "kubelog.record."),
	}
	roundIDs(e.Fields)
	if e.Format == "" {
		e.Format = "plain"
	}
	if file := text(m, "code.file.path"); file != "" {
		e.Caller = file + ":" + text(m, "code.line.number")
	}
	return e
}

// roundIDs makes alike the integers that tojson prints as numbers, and that are
// too large to be anything but text in OTLP.
func roundIDs(fields map[string]any) {
	for key, value := range fields {
		digits, _ := value.(string)
		if id, err := strconv.ParseUint(digits, 10, 64); err == nil && id > math.MaxInt64 {
			fields[key] = float64(id)
		}
	}
}

// under returns the attributes with that prefix, with the types of decoded JSON.
func under(t *testing.T, m pcommon.Map, prefix string) (values map[string]any) {
	t.Helper()
	for name, v := range m.All() {
		if key, ok := strings.CutPrefix(name, prefix); ok {
			data, err := json.Marshal(map[string]any{key: v.AsRaw()})
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(data, &values))
		}
	}
	return values
}

// spansOf takes each depth from the parent ids.
func spansOf(t *testing.T, tree tree) (spans []span) {
	t.Helper()
	path := []pcommon.SpanID{{}} // from the root's parent to the last span
	for _, s := range tree.spans.All() {
		depth := slices.Index(path, s.ParentSpanID())
		require.GreaterOrEqual(t, depth, 0, "%q is not within its parent", s.Name())
		require.Equal(t, tree.spans.At(0).TraceID(), s.TraceID())
		path = append(path[:depth+1], s.SpanID())
		out := span{Name: s.Name(), Kind: text(s.Attributes(), "kubelog.span.kind"), Depth: depth, Start: s.StartTimestamp().AsTime()}
		if out.Kind != "nested" {
			out.Duration = time.Duration(s.EndTimestamp() - s.StartTimestamp())
		}
		spans = append(spans, out)
	}
	return spans
}
