//go:build unix

package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/kubelog/kubelog/klog"
)

const (
	benchConfig = "cmd/otelcol-kubelog/testdata/bench"
	benchLines  = 300_000 // enough to make the Collector's start a small part of a run
)

// BenchmarkAgainstOperators reads one klog file and sends it over OTLP: with the
// kubelog processor, with the receiver's own operators, and unparsed, which is
// what both have to pay. Each iteration is one round of the three. The figures are
// medians, and the ratios are taken within each round.
//
//	go test -run '^$' -bench . -benchtime 5x ./cmd/otelcol-kubelog
func BenchmarkAgainstOperators(b *testing.B) {
	for _, c := range [][2]string{{"cri", "none"}, {"cri", "gzip"}, {"bare", "none"}} {
		b.Run(c[0]+"/"+c[1], func(b *testing.B) {
			w, rounds := newWorkload(b, c[0], c[1]), map[string][]float64{}
			note := func(unit string, figure float64) { rounds[unit] = append(rounds[unit], figure) }
			for b.Loop() {
				costs := map[string]cost{}
				for _, side := range []string{"kubelog", "operators", "unparsed"} {
					costs[side] = w.run(b, side)
					note(side+"-lines/s", float64(w.lines)/costs[side].wall.Seconds())
					note(side+"-cpu-µs/line", float64(costs[side].cpu.Microseconds())/float64(w.lines))
				}
				note("wall-ratio", float64(costs["operators"].wall)/float64(costs["kubelog"].wall))
				note("cpu-ratio", float64(costs["operators"].cpu)/float64(costs["kubelog"].cpu))
			}
			b.ReportMetric(0, "ns/op")
			for unit, figures := range rounds {
				slices.Sort(figures)
				b.ReportMetric(figures[len(figures)/2], unit)
			}
		})
	}
}

type workload struct {
	env            []string
	lines, records int
}

// newWorkload writes the API server's log over and over.
func newWorkload(b *testing.B, envelope, compression string) workload {
	b.Helper()
	bare, err := os.ReadFile(filepath.Join(testdataDir, "kube-apiserver.log"))
	require.NoError(b, err)
	log, operator := string(bare), "noop"
	if envelope == "cri" {
		log, operator = strings.Join(criLines(b, "kube-apiserver.log", 16<<10), ""), "container"
	}
	var w workload
	copies := benchLines / strings.Count(log, "\n")
	for r := klog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		w.records += copies
	}
	w.lines = copies * strings.Count(log, "\n")

	// One more record closes the last, so that neither side waits for a timer.
	first, _, _ := strings.Cut(log, "\n")
	n := &node{t: b, name: "cp-1", podsDir: b.TempDir()}
	n.write(apiserver, strings.Repeat(log, copies), first+"\n")
	w.env = []string{"INPUT=" + n.logPath(apiserver), "ENVELOPE=" + operator, "COMPRESSION=" + compression}
	return w
}

type cost struct {
	wall time.Duration // from the Collector being ready until the last record arrives
	cpu  time.Duration // of its whole process, user and system
}

func (w workload) run(b *testing.B, side string) cost {
	b.Helper()
	args := []string{"--config=" + benchConfig + ".yaml"}
	want := w.lines
	counts := func(plog.LogRecord) bool { return true }
	if side != "unparsed" {
		args, want = append(args, "--config="+benchConfig+"-"+side+".yaml"), w.records
		counts = func(r plog.LogRecord) bool { return r.Timestamp() != 0 && r.SeverityNumber() != 0 }
	}
	var got atomic.Int64
	sink := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		n, err := count(r, counts)
		assert.NoError(b, err)
		got.Add(n)
	}))
	defer sink.Close()

	c := launch(b, append(w.env, "SINK="+sink.URL), args...)
	require.True(b, c.waitForLog("Everything is ready"))
	start := time.Now()
	waitFor(b, fmt.Sprint(want, " records"), func() bool { return got.Load() >= int64(want) })
	wall := time.Since(start)
	c.stop()
	require.LessOrEqual(b, got.Load(), int64(want+1))
	return cost{wall, c.cmd.ProcessState.UserTime() + c.cmd.ProcessState.SystemTime()}
}

// count returns how many records of an OTLP request count.
func count(r *http.Request, counts func(plog.LogRecord) bool) (n int64, err error) {
	body := io.Reader(r.Body)
	if r.Header.Get("Content-Encoding") == "gzip" {
		body, err = gzip.NewReader(body)
		if err != nil {
			return 0, err
		}
	}
	data, err := io.ReadAll(body)
	if err != nil {
		return 0, err
	}
	batch, err := new(plog.ProtoUnmarshaler).UnmarshalLogs(data)
	if err != nil {
		return 0, err
	}
	for _, record := range recordsOf(batch) {
		if counts(record) {
			n++
		}
	}
	return n, nil
}
