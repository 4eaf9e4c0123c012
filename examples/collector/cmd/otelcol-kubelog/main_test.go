//go:build unix

package main

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const apiserver, etcd = "kube-apiserver", "etcd"

// blockEnds returns the indexes of the END lines of Trace blocks.
func blockEnds(t *testing.T, lines []string) (ends []int) {
	t.Helper()
	for i, line := range lines {
		if strings.Contains(line, " F Trace[") && strings.HasSuffix(line, " END\n") {
			ends = append(ends, i)
		}
	}
	require.NotEmpty(t, ends)
	return ends
}

// assertDelivered compares all that g got of a container's log with tojson.
func assertDelivered(t *testing.T, g *gateway, n *node, container string, want []event) {
	t.Helper()
	assert.True(t, slices.ContainsFunc(want, func(e event) bool { return len(e.Trace.Spans) > 1 }))
	assert.Empty(t, cmp.Diff(want, g.events(n.logPath(container))))
}

func TestTwoAgentsAndAGateway(t *testing.T) {
	g := startGateway(t)
	one, two := newNode(t, "cp-1"), newNode(t, "cp-2")
	agents := []*collector{one.startAgent(g.address), two.startAgent(g.address)}

	// The last line of every block comes in a later batch than its first.
	apiLines, etcdLines := criLines(t, "kube-apiserver.log", 200), criLines(t, "etcd.log", 200)
	ends, from := blockEnds(t, apiLines), 0
	for i, end := range ends {
		one.write(apiserver, apiLines[from:end]...)
		two.write(etcd, etcdLines[i*len(etcdLines)/len(ends):(i+1)*len(etcdLines)/len(ends)]...)
		one.sync(g)
		from = end
	}
	one.write(apiserver, apiLines[from:]...)
	one.sync(g)
	two.sync(g)
	for _, agent := range agents {
		agent.stop()
	}
	// What an agent flushes as it stops may still be in its queue.
	agents = []*collector{one.startAgent(g.address), two.startAgent(g.address)}
	wantAPI, wantEtcd := tojson(t, one.logPath(apiserver)), tojson(t, two.logPath(etcd))
	g.waitForRecords(one.logPath(apiserver), len(wantAPI))
	g.waitForRecords(two.logPath(etcd), len(wantEtcd))
	one.sync(g)
	two.sync(g)
	for _, c := range append(agents, g.collector) {
		c.stop()
	}

	assertDelivered(t, g, one, apiserver, wantAPI)
	assertDelivered(t, g, two, etcd, wantEtcd)
	services := map[string]bool{}
	for _, tree := range g.trees() {
		services[text(tree.resource, "service.name")+" in "+text(tree.resource, "k8s.pod.name")+" on "+text(tree.resource, "k8s.node.name")] = true
	}
	assert.Equal(t, map[string]bool{"kube-apiserver in kube-apiserver-cp-1 on cp-1": true, "etcd in etcd-cp-2 on cp-2": true}, services)
}

func TestAgentStopsInMidBlock(t *testing.T) {
	g, n := startGateway(t), newNode(t, "cp-1")
	lines := criLines(t, "kube-apiserver.log", 16<<10)
	ends := blockEnds(t, lines)
	lines, cut := lines[:ends[len(ends)-1]+1], ends[0]-1
	require.Contains(t, lines[cut], " F Trace[")

	agent := n.startAgent(g.address, "processors::kubelog::keep_original=true")
	n.write(apiserver, lines[:cut]...)
	n.sync(g)
	agent.stop()
	n.write(apiserver, lines[cut:]...)
	agent = n.startAgent(g.address, "processors::kubelog::keep_original=true")
	g.waitForRecords(n.logPath(apiserver), len(tojson(t, n.logPath(apiserver)))+1) // the block is now two
	n.sync(g)
	agent.stop()
	g.stop()

	var want, got []string
	for _, line := range lines {
		_, line, _ = strings.Cut(line, " F ")
		want = append(want, strings.TrimSuffix(line, "\n"))
	}
	for _, record := range g.records(n.logPath(apiserver)) {
		got = append(got, strings.Split(text(record.Attributes(), "log.record.original"), "\n")...)
	}
	slices.Sort(want)
	slices.Sort(got)
	assert.Empty(t, cmp.Diff(want, got))
}

// With no queue and no retries in the exporter, each refusal reaches the processor
// and, through it, the receiver.
func TestGatewayThatRefuses(t *testing.T) {
	g, n := startGateway(t), newNode(t, "cp-1")
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: g.address})
	var requests atomic.Int64
	flaky := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1)%4 != 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	defer flaky.Close()

	n.write(apiserver, criLines(t, "kube-apiserver.log", 50)...)
	n.write(apiserver, "2026-12-25T05:19:00Z stderr F I1225 05:19:00.000000       1 main.go:7] open until shutdown\n")
	agent := n.startAgent(flaky.Listener.Addr().String(),
		"exporters::otlp_http::sending_queue::enabled=false", "exporters::otlp_http::retry_on_failure::enabled=false",
		"receivers::file_log::retry_on_failure::initial_interval=1ms")
	want := tojson(t, n.logPath(apiserver))
	// With the timer off, only more input sends the last batch that was refused.
	waitFor(t, "all but the last record", func() bool {
		n.write("sidecar", "more input\n")
		return len(g.records(n.logPath(apiserver))) >= len(want)-1
	})
	agent.stop()
	g.stop()
	assertDelivered(t, g, n, apiserver, want)
}

func TestTypedRecordsAreThoseOfTojson(t *testing.T) {
	g, n := startGateway(t), newNode(t, "cp-1")
	for _, folder := range []string{"records", "failures"} {
		cases, err := filepath.Glob(filepath.Join(testdataDir, "cases", folder, "*.log"))
		require.NoError(t, err)
		for _, path := range cases {
			n.write("k3s", criLines(t, filepath.Join("cases", folder, filepath.Base(path)), 16<<10)...)
		}
	}
	n.write("k3s", `2026-12-25T05:19:00Z stderr F time="2026-12-25T05:19:00Z" level=info msg="closes the last record"`+"\n")
	want, types := tojson(t, n.logPath("k3s")), map[any]bool{}
	agent := n.startAgent(g.address)
	g.waitForRecords(n.logPath("k3s"), len(want))
	agent.stop()
	g.stop()

	assert.Empty(t, cmp.Diff(want, g.events(n.logPath("k3s"))))
	for _, e := range want {
		if e.Record != nil {
			types[e.Record["type"]] = true
		}
	}
	assert.GreaterOrEqual(t, len(types), 37)
}

func TestDemo(t *testing.T) {
	out := output{t, t.TempDir()}
	demo := launch(t, []string{"OUT=" + out.dir}, "--config=config/demo.yaml")
	paths, err := filepath.Glob(filepath.Join(testdataDir, "*.log"))
	require.NoError(t, err)
	for i, path := range paths {
		paths[i] = filepath.Join("testdata", filepath.Base(path))
	}
	want, traces := tojson(t, paths...), 0
	for _, e := range want {
		traces += min(len(e.Trace.Spans), 1)
	}
	out.waitForRecords("", len(want)) // the last by the timer
	demo.stop()
	assert.Len(t, out.records(""), len(want))
	assert.Len(t, out.trees(), traces)
}

func TestBadSettingIsNamed(t *testing.T) {
	c := launch(t, nil, "validate", "--config=config/demo.yaml", "--set=processors::kubelog::timezone=Mars/Olympus")
	<-c.exited
	assert.Equal(t, 1, c.cmd.ProcessState.ExitCode())
	assert.Contains(t, string(c.log()), "timezone must be an IANA name")
}

func TestReadmeShowsWhatIsTested(t *testing.T) {
	readme, err := os.ReadFile(filepath.Join(moduleDir, "README.md"))
	require.NoError(t, err)
	agent, err := os.ReadFile(filepath.Join(moduleDir, "config", "agent.yaml"))
	require.NoError(t, err)
	assert.Contains(t, string(readme), string(agent))
}
