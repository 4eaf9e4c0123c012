package eventjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

// printedKeys returns the members of the object that the one event in log becomes.
func printedKeys(t *testing.T, log string) (keys map[string]json.RawMessage) {
	t.Helper()
	var out bytes.Buffer
	var p Printer
	for r := k3slog.NewReader(strings.NewReader(log), &kubelog.Options{Year: 2025}); r.Scan(); {
		require.NoError(t, p.Print(&out, r.Event()))
	}
	require.True(t, utf8.Valid(out.Bytes()))
	require.NoError(t, json.Unmarshal(out.Bytes(), &keys), out.String())
	return keys
}

func TestEventAsJSON(t *testing.T) {
	keys := printedKeys(t, `Mar  7 09:15:03 cp-1 k3s[812]: W0307 09:15:02.120000     812 a.go:7] "Hello" logger="l" k=1 k={"a": [true]} empty="" cut="`)
	got, err := json.Marshal(keys)
	require.NoError(t, err)
	require.JSONEq(t, `{"line":1,"time":"2025-03-07T09:15:02.12Z","received":"2025-03-07T09:15:03Z","assumed":["zone"],"level":"warn","format":"klog",
		"msg":"Hello","caller":"a.go:7","logger":"l","thread":812,"origin":{"host":"cp-1","program":"k3s","pid":812},
		"fields":{"k":{"a":[true]},"empty":"","cut":""},"error":"string is cut off at byte 90"}`, string(got))
}

func TestLastOfManyRepeatedKeysWins(t *testing.T) {
	line := `I0307 09:15:02.120000 1 a.go:7] "m"`
	for i := range 100 {
		line += fmt.Sprintf(" k%d=%d", i%3, i)
	}
	require.Equal(t, `{"k1":97,"k2":98,"k0":99}`, string(printedKeys(t, line)["fields"]))
}

func TestTraceAsJSON(t *testing.T) {
	const header = `I0307 09:15:03.100000 1 trace.go:236] Trace[0]: "Get" url:/api (07-Mar-2025 09:15:02.400) (total time: 700ms):`
	const step = "\nTrace[0]: ---\"Done\" 600ms (09:15:03.000)"
	keys := printedKeys(t, header+step)
	require.JSONEq(t, `{"id":0,"complete":false,"spans":[
		{"name":"Get","kind":"root","depth":0,"start":"2025-03-07T09:15:02.4Z","duration_ns":700000000,"own_ns":100000000,"fields":{"url":"/api"}},
		{"name":"Done","kind":"step","depth":1,"start":"2025-03-07T09:15:02.4Z","duration_ns":600000000,"own_ns":600000000}]}`, string(keys["trace"]))
	require.NotContains(t, keys, "error")

	keys = printedKeys(t, header+"\nTrace[0]: ---\"Do")
	require.Contains(t, string(keys["trace"]), `"problem":"line 1: bad step`)
	require.NotContains(t, keys, "error")

	require.Contains(t, string(printedKeys(t, header+strings.Repeat(step, 5000))["error"]), "more than 4096 spans")
}

func TestNamesFromALogStayText(t *testing.T) {
	keys := printedKeys(t, `{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"a","annotations":{"apiserver.latency.k8s.io/a\"\u001b":"2ns","apiserver.latency.k8s.io/":"3ns"}}`)
	require.Contains(t, string(keys["record"]), `"latency":{"a\"\u001b":2,"":3}`)

	var out bytes.Buffer
	require.NoError(t, new(Printer).Print(&out, &kubelog.Event{Format: `my "own"`, Level: 3, Caller: kubelog.Caller{Line: -7}}))
	require.Equal(t, `{"line":0,"level":"3","format":"my \"own\"","caller":":-7"}`+"\n", out.String())
}

// The origin's text is kept for the next event, wherever a flush falls.
func TestLongLinesHaveTheirOrigins(t *testing.T) {
	var p Printer
	for size := 60<<10 - 100; size < 60<<10+10; size++ {
		e := kubelog.Event{Message: bytes.Repeat([]byte("m"), size), Origin: kubelog.Origin{Host: "a", Pod: strconv.Itoa(size / 2)}}
		var out bytes.Buffer
		require.NoError(t, p.Print(&out, &e))
		want := fmt.Sprintf(`{"line":0,"format":"plain","msg":"%s","origin":{"host":"a","pod":"%d"}}`+"\n", e.Message, size/2)
		require.True(t, want == out.String(), "a message of %d bytes", size)
	}
}

func TestAHeaderIsRepeatedOnlyIfAllOfItIsTheSame(t *testing.T) {
	var p Printer
	for i, change := range []func(*kubelog.Event){
		func(*kubelog.Event) {},
		func(e *kubelog.Event) { e.Level++ },
		func(e *kubelog.Event) { e.Format = "other" },
		func(e *kubelog.Event) { e.Thread++ },
		func(e *kubelog.Event) { e.Caller.Line += len(p.headers) },
		func(e *kubelog.Event) { e.Caller.File[0]++ },
		func(e *kubelog.Event) { e.Message[0]++ },
		func(e *kubelog.Event) { e.Logger[0]++ },
	} {
		e := kubelog.Event{Message: []byte("m"), Logger: []byte("l"), Caller: kubelog.Caller{File: []byte("a.go"), Line: 1}, Fields: make(kubelog.Fields, 1)}
		require.NoError(t, p.Print(io.Discard, &e))
		change(&e)
		var got, want bytes.Buffer
		require.NoError(t, p.Print(&got, &e))
		require.NoError(t, new(Printer).Print(&want, &e))
		require.Equal(t, want.String(), got.String(), "change %d", i)
	}
}

func TestAPrinterGoesOnAfterAFailedWrite(t *testing.T) {
	closed, w := io.Pipe()
	require.NoError(t, closed.Close())
	var p Printer
	require.ErrorIs(t, p.Print(w, &kubelog.Event{Line: 1}), io.ErrClosedPipe)
	var out bytes.Buffer
	require.NoError(t, p.Print(&out, &kubelog.Event{Line: 2}))
	require.Equal(t, `{"line":2,"format":"plain"}`+"\n", out.String())
}

// loggedEvents returns the events of a file of test data, and its size.
func loggedEvents(tb testing.TB, name string) (events []*kubelog.Event, size int64) {
	tb.Helper()
	log, err := os.ReadFile("../testdata/" + name)
	require.NoError(tb, err)
	for r := k3slog.NewReader(bytes.NewReader(log), &kubelog.Options{Source: name}); r.Scan(); {
		events = append(events, r.Event().Clone())
	}
	return events, int64(len(log))
}

func TestPrinterDoesNotAllocate(t *testing.T) {
	events, _ := loggedEvents(t, "k3s.log")
	var p Printer
	require.Zero(t, testing.AllocsPerRun(10, func() {
		for _, e := range events {
			_ = p.Print(io.Discard, e)
		}
	}))
}

// BenchmarkPrinter leaves out reading. Its bytes are those of the log.
func BenchmarkPrinter(b *testing.B) {
	for _, name := range []string{"etcd.log", "kube-apiserver.log", "k3s.log"} {
		events, size := loggedEvents(b, name)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			for p := new(Printer); b.Loop(); {
				for _, e := range events {
					_ = p.Print(io.Discard, e)
				}
			}
		})
	}
}
