//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/kubelog/kubelog/k3slog"
)

// An output is the folder that a Collector's file exporters write to.
type output struct {
	t   *testing.T
	dir string
}

// lines returns the requests that have been written in full.
func (o output) lines(name string) [][]byte {
	data, err := os.ReadFile(filepath.Join(o.dir, name))
	if !os.IsNotExist(err) {
		require.NoError(o.t, err)
	}
	lines := bytes.Split(data, []byte("\n"))
	return lines[:len(lines)-1]
}

// records returns the log records of one file, or of all if path is "".
func (o output) records(path string) (records []plog.LogRecord) {
	for _, line := range o.lines("logs.json") {
		batch, err := new(plog.JSONUnmarshaler).UnmarshalLogs(line)
		require.NoError(o.t, err)
		for _, record := range recordsOf(batch) {
			if path == "" || text(record.Attributes(), "log.file.path") == path {
				records = append(records, record)
			}
		}
	}
	return records
}

// recordsOf relies on the receiver having one scope.
func recordsOf(batch plog.Logs) (records []plog.LogRecord) {
	for _, rl := range batch.ResourceLogs().All() {
		for _, record := range rl.ScopeLogs().At(0).LogRecords().All() {
			records = append(records, record)
		}
	}
	return records
}

// A tree is the spans of one logged trace.
type tree struct {
	resource pcommon.Map
	spans    ptrace.SpanSlice
}

func (o output) trees() (trees []tree) {
	for _, line := range o.lines("traces.json") {
		batch, err := new(ptrace.JSONUnmarshaler).UnmarshalTraces(line)
		require.NoError(o.t, err)
		for _, rs := range batch.ResourceSpans().All() {
			trees = append(trees, tree{rs.Resource().Attributes(), rs.ScopeSpans().At(0).Spans()})
		}
	}
	return trees
}

func (o output) waitForRecords(path string, n int) {
	o.t.Helper()
	waitFor(o.t, fmt.Sprintf("%d records of %q", n, path), func() bool { return len(o.records(path)) >= n })
}

func text(m pcommon.Map, key string) string {
	if v, ok := m.Get(key); ok {
		return v.AsString()
	}
	return ""
}

// A gateway runs config/gateway.yaml.
type gateway struct {
	*collector
	output
	address string
}

func startGateway(t *testing.T) *gateway {
	t.Helper()
	for range 5 { // another process may take the port first
		if g := (&gateway{output: output{t, t.TempDir()}, address: freeAddress(t)}); g.start() {
			return g
		}
	}
	t.Fatal("the gateway does not start")
	return nil
}

func (g *gateway) start() bool {
	g.collector = launch(g.output.t, []string{"LISTEN=" + g.address, "OUT=" + g.dir}, "--config=config/gateway.yaml",
		"--set=exporters::file/logs::flush_interval=20ms", "--set=exporters::file/traces::flush_interval=20ms")
	return g.waitForLog("Everything is ready")
}

// A node has pods that log, and an agent that runs config/agent.yaml.
type node struct {
	t                       testing.TB
	name, podsDir, stateDir string
}

func newNode(t *testing.T, name string) *node {
	t.Helper()
	return &node{t, name, t.TempDir(), t.TempDir()}
}

// startAgent turns the idle timer off, so that a slow machine cannot split a record.
func (n *node) startAgent(gatewayAddress string, settings ...string) *collector {
	args := []string{"--config=config/agent.yaml"}
	for _, s := range append([]string{
		"processors::kubelog::flush_interval=1h",
		"receivers::file_log::force_flush_period=1h",
		"receivers::file_log::poll_interval=10ms",
		"receivers::file_log::include_file_record_number=true",
		"exporters::otlp_http::timeout=2m",
	}, settings...) {
		args = append(args, "--set="+s)
	}
	env := []string{"NODE_NAME=" + n.name, "PODS_DIR=" + n.podsDir, "STATE_DIR=" + n.stateDir, "GATEWAY=http://" + gatewayAddress}
	agent := launch(n.t, env, args...)
	require.True(n.t, agent.waitForLog("Everything is ready"))
	return agent
}

func (n *node) logPath(container string) string {
	pod := fmt.Sprintf("kube-system_%s-%s_%032x", container, n.name, len(container))
	return filepath.Join(n.podsDir, pod, container, "0.log")
}

func (n *node) write(container string, lines ...string) {
	path := n.logPath(container)
	require.NoError(n.t, os.MkdirAll(filepath.Dir(path), 0o755))
	f, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	require.NoError(n.t, err)
	_, err = f.WriteString(strings.Join(lines, ""))
	require.NoError(n.t, err)
	require.NoError(n.t, f.Close())
}

// sync returns when the agent has sent on all that was written before. It polls
// all files together, and ends one poll before it finds the new file of the next.
func (n *node) sync(g *gateway) {
	for range 2 {
		pods, err := os.ReadDir(n.podsDir)
		require.NoError(n.t, err)
		marker := fmt.Sprint("marker", len(pods))
		n.write(marker, marker+"\n")
		g.waitForRecords(n.logPath(marker), 1)
	}
}

// criLines returns a log of the test data as a container runtime writes it, if
// that splits lines at limit bytes.
func criLines(tb testing.TB, name string, limit int) (lines []string) {
	tb.Helper()
	f, err := os.Open(filepath.Join(testdataDir, name))
	require.NoError(tb, err)
	defer f.Close()
	r := k3slog.NewReader(f, nil)
	var written time.Time
	for r.Scan() {
		if !r.Event().Time.IsZero() { // a panic has none
			written = r.Event().Time
		}
		prefix := written.UTC().Add(time.Millisecond).Format(time.RFC3339Nano) + " stderr "
		for line := range strings.SplitSeq(r.Event().Raw.String(), "\n") {
			for ; len(line) > limit; line = line[limit:] {
				lines = append(lines, prefix+"P "+line[:limit]+"\n")
			}
			lines = append(lines, prefix+"F "+line+"\n")
		}
	}
	require.NoError(tb, r.Err())
	return lines
}
