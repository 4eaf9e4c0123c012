// Package recordtest checks what every typed record promises.
package recordtest

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/k3slog"
)

// A Parser is a pointer to a typed record.
type Parser[R any] interface {
	*R
	kubelog.Record
}

// A Case is a record as logged, and what Parse must make of it.
type Case[R any] struct {
	Log  string
	Want R
	Bad  string // the field that the error names, if there is one
}

// Zap returns a line of etcd's with the message and the members of an object.
func Zap(msg, fields string) string {
	if fields != "" {
		fields = "," + fields
	}
	return `{"level":"warn","ts":"2025-03-07T09:15:02.120000Z","caller":"a/b.go:1","msg":"` + msg + `"` + fields + "}"
}

// Capnslog returns a line of an older etcd's.
func Capnslog(text string) string { return "2020-03-07 09:15:02.120000 W | etcdserver: " + text }

// Klog returns a line of a Kubernetes component's.
func Klog(text string) string { return "E0307 09:15:02.120000       1 a.go:1] " + text }

// Time returns the instant that s spells in RFC 3339.
func Time(s string) time.Time {
	t, err := time.Parse(time.RFC3339Nano, s)
	if err != nil {
		panic(err)
	}
	return t
}

// Events returns the events in log, whose year is 2025 and zone UTC unless it
// says otherwise.
func Events(log string) []*kubelog.Event {
	var events []*kubelog.Event
	for r := k3slog.NewReader(strings.NewReader(log), &kubelog.Options{Year: 2025, Location: time.UTC}); r.Scan(); {
		e := r.Event().Clone()
		e.Message = slices.Clip(e.Message)
		for i, f := range e.Fields { // as tight as the Reader's, so that Clipped means something
			e.Fields[i].Value = kubelog.JSONValue(f.Value.Text())
			if f.Value.Kind() == kubelog.KindString {
				e.Fields[i].Value = kubelog.StringValue(f.Value.Text())
			}
		}
		events = append(events, e)
	}
	return events
}

// Event returns the only event in log.
func Event(tb testing.TB, log string) *kubelog.Event {
	tb.Helper()
	events := Events(log)
	require.Len(tb, events, 1, log)
	return events[0]
}

// Equal compares two values. Nil equals empty.
func Equal[T any](tb testing.TB, want, got T, about string) {
	tb.Helper()
	notText := func(p cmp.Path) bool { return p.Last().Type() != reflect.TypeFor[kubelog.Text]() }
	asString := cmp.Transformer("string", kubelog.Text.String)
	if diff := cmp.Diff(want, got, cmp.FilterPath(notText, cmpopts.EquateEmpty()), asString); diff != "" {
		tb.Errorf("%s\n(-want +got):\n%s", about, diff)
	}
}

// Run checks each case, with one record for all so that leftovers show. It also
// checks that the others are not taken for records of this type, that Records finds
// each case, and that an unknown line after a case changes nothing.
func Run[R any, P Parser[R]](t *testing.T, cases []Case[R], others ...string) {
	t.Helper()
	var record R
	for _, c := range append(cases[len(cases)-1:len(cases):len(cases)], cases...) {
		e := Event(t, c.Log)
		err := P(&record).Parse(e)
		if c.Bad == "" {
			require.NoError(t, err, c.Log)
			checkLookUp(t, P(&record), e)
			checkUnknownLine[R, P](t, c)
		} else {
			var bad *kubelog.FieldError
			require.ErrorAs(t, err, &bad, c.Log)
			require.Equal(t, c.Bad, bad.Field, c.Log)
		}
		Equal(t, c.Want, record, c.Log)
		for _, other := range append(others[:len(others):len(others)], Klog(""), Klog("Caches are synced")) {
			require.True(t, P(&record).Parse(Event(t, other)) == kubelog.ErrFormat, "%s is taken for a %T", other, record)
		}
		Equal(t, c.Want, record, "after ErrFormat")
		checkCuts[R, P](t, e)
	}
}

// checkLookUp checks that Records finds record, which is that of e, and that
// neither this nor its Attrs allocate.
func checkLookUp(t *testing.T, record kubelog.Record, e *kubelog.Event) {
	t.Helper()
	var records k3slog.Records
	found, err := records.Parse(e)
	require.NoError(t, err, "%s", e.Raw)
	Equal(t, record, found, string(e.Raw))
	var list []kubelog.Attr
	require.Zero(t, Allocations(e, func(e *kubelog.Event) {
		found, _ = records.Parse(e)
		list = found.AppendAttrs(list[:0])
	}), "allocations for %s", e.Raw)
}

// Allocations returns how often a warm call of f allocates, if it gets e as if from a Reader.
func Allocations(e *kubelog.Event, f func(*kubelog.Event)) float64 {
	var lender cursor.Lender
	return testing.AllocsPerRun(10, func() { f(lender.WithArena(e)) })
}

// checkUnknownLine parses c with a line after it that a Reader may join to it.
func checkUnknownLine[R any, P Parser[R]](t *testing.T, c Case[R]) {
	t.Helper()
	var record R
	log := c.Log + "\nFlag --port has been deprecated: see (1s) [a b], requeuing"
	require.NoError(t, P(&record).Parse(Events(log)[0]), log)
	Equal(t, c.Want, record, log)
}

// Stride is the step of a test that tries every byte. It is longer with -short, which
// emulators and the race detector use.
func Stride() int {
	if testing.Short() {
		return 7
	}
	return 1
}

// checkCuts parses e with its message, and then each of its fields, cut at every
// byte.
func checkCuts[R any, P Parser[R]](t *testing.T, whole *kubelog.Event) {
	t.Helper()
	var record R
	e := &kubelog.Event{Format: whole.Format, Origin: whole.Origin, Fields: slices.Clone(whole.Fields)}
	for n := 0; n <= len(whole.Message); n += Stride() {
		e.Message = whole.Message[:n:n]
		Check(t, P(&record), e)
	}
	for i, f := range whole.Fields {
		for text, n := f.Value.Text(), 0; n <= len(text); n += Stride() {
			e.Fields[i].Value = kubelog.StringValue(text[:n])
			Check(t, P(&record), e)
		}
	}
}

// Check parses any event into record, and checks the error and the texts. The result
// must be the same without the fast paths.
func Check(tb testing.TB, record kubelog.Record, e *kubelog.Event) {
	tb.Helper()
	err := record.Parse(e)
	if err == kubelog.ErrFormat {
		return
	}
	if err != nil {
		require.IsType(tb, new(kubelog.FieldError), err)
	}
	Clipped(tb, record)
	fast := fmt.Sprint(record.AppendAttrs(nil), err)
	fastpath.Without(func() { err = record.Parse(e) })
	require.Equal(tb, fmt.Sprint(record.AppendAttrs(nil), err), fast, "%s %v", e.Message, e.Fields)
}

// Clipped checks that no Text in v has room to append to.
func Clipped(tb testing.TB, v any) {
	tb.Helper()
	var walk func(reflect.Value)
	walk = func(v reflect.Value) {
		switch {
		case v.Type() == reflect.TypeFor[kubelog.Text]():
			if v.Len() != v.Cap() {
				tb.Fatalf("%q has spare capacity", v.Bytes())
			}
		case v.Kind() == reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i))
			}
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				if v.Type().Field(i).IsExported() {
					walk(v.Field(i))
				}
			}
		}
	}
	walk(reflect.Indirect(reflect.ValueOf(v)))
}

// Benchmark measures Parse on the event of the first case, and on events of
// other kinds, which are those of the test data's k3s.log.
func Benchmark[R any, P Parser[R]](b *testing.B, cases []Case[R]) {
	b.Helper()
	var record R
	own := Event(b, cases[0].Log)
	b.Run(reflect.TypeFor[R]().Name()+"/own", func(b *testing.B) {
		b.ReportAllocs()
		var lender cursor.Lender
		for b.Loop() {
			_ = P(&record).Parse(lender.WithArena(own))
		}
	})
	var others []*kubelog.Event
	for _, e := range File(b, "k3s.log") {
		if P(&record).Parse(e) == kubelog.ErrFormat {
			others = append(others, e)
		}
	}
	b.Run(reflect.TypeFor[R]().Name()+"/other", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			if i == len(others) {
				i = 0
			}
			_ = P(&record).Parse(others[i])
		}
	})
}

// File returns the events of a file in the testdata folder, for a test in a
// package beside that.
func File(tb testing.TB, name string) []*kubelog.Event {
	tb.Helper()
	log, err := os.ReadFile("../testdata/" + name)
	require.NoError(tb, err)
	return Events(string(log))
}
