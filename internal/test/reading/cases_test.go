package reading

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/trace"
)

type object = map[string]any

// A golden is a log in testdata/cases and the events that it must give.
type golden struct {
	name string
	log  []byte

	Args   []string
	Count  int
	Events []object
}

func goldens(tb testing.TB) []golden {
	tb.Helper()
	paths, err := filepath.Glob("../../../testdata/cases/*/*.log")
	require.NoError(tb, err)
	require.NotEmpty(tb, paths)
	all := make([]golden, len(paths))
	for i, path := range paths {
		stem := strings.TrimSuffix(path, ".log")
		all[i] = golden{name: filepath.ToSlash(stem[len("../../../testdata/cases/"):]), log: readFile(tb, path)}
		unmarshal(tb, readFile(tb, stem+".want.json"), &all[i])
	}
	return all
}

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	b, err := os.ReadFile(path)
	require.NoError(tb, err)
	return b
}

func unmarshal(tb testing.TB, b []byte, into any) {
	tb.Helper()
	d := json.NewDecoder(bytes.NewReader(b))
	d.UseNumber()
	require.NoError(tb, d.Decode(into))
}

func (g *golden) options(tb testing.TB) *kubelog.Options {
	tb.Helper()
	opts := &kubelog.Options{Lookahead: 1 << 20, Now: now}
	for i := 0; i < len(g.Args); i += 2 {
		var err error
		if value := g.Args[i+1]; g.Args[i] == "-year" {
			opts.Year, err = strconv.Atoi(value)
		} else {
			var t time.Time
			t, err = time.Parse("Z07:00", strings.Replace(value, "UTC", "Z", 1))
			_, east := t.Zone()
			opts.Location = time.FixedZone(value, east)
		}
		require.NoError(tb, err)
	}
	return opts
}

func TestCases(t *testing.T) {
	for _, g := range goldens(t) {
		t.Run(g.name, func(t *testing.T) {
			byLine := map[string]object{}
			r := k3slog.NewReader(bytes.NewReader(g.log), g.options(t))
			for r.Scan() {
				logtest.CheckEvent(t, r.Event())
				byLine[fmt.Sprint(r.Event().Line)] = asJSON(t, r.Event())
			}
			require.NoError(t, r.Err())
			if g.Count > 0 {
				assert.Len(t, byLine, g.Count)
			}
			for _, want := range g.Events {
				line := fmt.Sprint(want["line"])
				require.Contains(t, byLine, line)
				assertContained(t, "line "+line, want, byLine[line])
			}
		})
	}
}

// asJSON returns e in the shape of the wanted events.
func asJSON(t *testing.T, e *kubelog.Event) (printed object) {
	t.Helper()
	flat, o := logtest.Flatten(e), e.Origin
	event := object{
		"line": e.Line, "time": flat.Time, "received": flat.Received, "format": cmp.Or(e.Format, "plain"),
		"msg": flat.Message, "caller": flat.Caller, "logger": flat.Logger, "thread": e.Thread, "error": flat.Err,
		"fields": fieldsAsJSON(e.Fields),
		"origin": withoutZeros(object{
			"host": o.Host, "program": o.Program, "pid": o.PID, "stream": o.Stream,
			"namespace": o.Namespace, "pod": o.Pod, "container": o.Container,
		}),
	}
	if e.Assumed != 0 {
		event["assumed"] = strings.Split(flat.Assumed, ",")
	}
	if e.Level != kubelog.LevelUnknown {
		event["level"] = e.Level
	}
	var tr trace.Trace
	if tr.Parse(e) != kubelog.ErrFormat {
		var spans []object
		for _, s := range tr.Spans {
			span := withoutZeros(object{"name": s.Name.String(), "start": logtest.Stamp(s.Start), "fields": fieldsAsJSON(s.Fields)})
			span["kind"] = s.Kind.String()
			span["depth"] = s.Depth
			span["duration_ns"] = s.Duration
			spans = append(spans, span)
		}
		event["trace"] = object{"id": tr.ID, "complete": tr.Complete, "spans": spans}
	}
	var records k3slog.Records
	if record, err := records.Parse(e); record != nil {
		members := attrsAsJSON(record)
		members["type"] = record.RecordType()
		if err != nil {
			members["problem"] = err.Error()
		}
		event["record"] = members
	}
	b, err := json.Marshal(withoutZeros(event))
	require.NoError(t, err)
	unmarshal(t, b, &printed)
	return printed
}

func attrsAsJSON(parent kubelog.Attrs) object {
	members := object{}
	for _, a := range parent.AppendAttrs(nil) {
		members[a.Key] = attrAsJSON(&a)
	}
	return members
}

func attrAsJSON(a *kubelog.Attr) any {
	switch a.Kind() {
	case kubelog.AttrInt, kubelog.AttrDuration:
		return a.Int64()
	case kubelog.AttrUint:
		return a.Uint64()
	case kubelog.AttrBool:
		return a.Bool()
	case kubelog.AttrGroup:
		return attrsAsJSON(a)
	case kubelog.AttrList:
		var elems []any
		for _, elem := range a.AppendAttrs(nil) {
			elems = append(elems, attrAsJSON(&elem))
		}
		return elems
	default:
		return string(a.AppendTo(nil))
	}
}

func fieldsAsJSON(fields kubelog.Fields) object {
	o := object{}
	for _, f := range fields {
		o[f.Key.String()] = f.Value
	}
	return o
}

func withoutZeros(o object) object {
	for key, v := range o {
		if inner, ok := v.(object); ok && len(inner) == 0 || !ok && (v == "" || v == 0) {
			delete(o, key)
		}
	}
	return o
}

// assertContained compares as testdata/README.md describes.
func assertContained(t *testing.T, path string, want, got any) {
	t.Helper()
	switch want := want.(type) {
	case object:
		if part, ok := want["$has"]; ok {
			assert.Contains(t, got, part, path)
		} else if _, ok := want["$any"]; ok {
			assert.NotNil(t, got, path)
		} else {
			members, _ := got.(object)
			for key, v := range want {
				assertContained(t, path+"."+key, v, members[key])
			}
		}
	case []any:
		if elems, _ := got.([]any); assert.Len(t, elems, len(want), path) {
			for i, v := range want {
				assertContained(t, fmt.Sprintf("%s[%d]", path, i), v, elems[i])
			}
		}
	default:
		if !strings.Contains(path, ".fields.") {
			want, got = inUTC(want), inUTC(got)
		}
		assert.Equal(t, want, got, path)
	}
}

// inUTC spells an instant in one way, and leaves other values alone.
func inUTC(v any) any {
	if t, err := time.Parse(time.RFC3339, fmt.Sprint(v)); err == nil {
		return logtest.Stamp(t.UTC())
	}
	return v
}
