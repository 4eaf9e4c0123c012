// Package browsertest uses whyslow's page in Chromium. The Go side writes the pages,
// and the tests themselves are the files *.test.js, which need "npm ci" in this folder.
package browsertest

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/examples/whyslow/internal/page"
	_ "github.com/kubelog/kubelog/examples/whyslow/internal/report" // so that a change to it ends a cached result
)

var (
	keep = flag.String("keep", "", "write the pages into this `folder`, to look at them")
	only = flag.String("only", ".", "run the browser's tests whose names match this `pattern`")
)

func TestInBrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a browser")
	}
	requireBrowser(t)
	dir, err := filepath.Abs(cmp.Or(*keep, t.TempDir()))
	require.NoError(t, err)
	writePagesOfLogs(t, dir)
	for name, p := range map[string]*page.Page{"busy": busyPage(), "week": weekPage(), "long-names": longNamesPage(), "empty": {}} {
		require.NoError(t, page.WriteFile(filepath.Join(dir, name+".html"), p))
	}
	t.Log(node(t, dir, "--test-reporter=spec", "--test-name-pattern="+*only, "all.js"))
}

func TestAWeekFitsInEightMegabytes(t *testing.T) {
	if testing.Short() {
		t.Skip("takes some seconds")
	}
	var html bytes.Buffer
	require.NoError(t, page.Write(&html, weekPage()))
	t.Logf("%d bytes", html.Len())
	assert.Less(t, html.Len(), 8_000_000)
}

// BenchmarkOpenAWeek reports the time from asking for the file to the first frame
// with the chart in it, by the browser's clock, and the CPU time of the tab's process.
func BenchmarkOpenAWeek(b *testing.B) {
	requireBrowser(b)
	dir := b.TempDir()
	require.NoError(b, page.WriteFile(filepath.Join(dir, "week.html"), weekPage()))
	var elapsed, busy float64
	for b.Loop() {
		var ms, cpu float64
		_, err := fmt.Sscan(node(b, dir, "opening.js", "week"), &ms, &cpu)
		require.NoError(b, err)
		elapsed += ms
		busy += cpu
	}
	b.ReportMetric(0, "ns/op") // which is mostly the start of the browser
	b.ReportMetric(elapsed/float64(b.N), "ms/open")
	b.ReportMetric(busy/float64(b.N), "cpu-ms/open")
}

// node runs a script on the pages in dir, and returns what it printed.
func node(tb testing.TB, dir string, args ...string) string {
	tb.Helper()
	scripts, err := filepath.Glob("*.js")
	require.NoError(tb, err)
	for _, script := range scripts {
		require.FileExists(tb, script) // looking at it makes go test notice a change
	}
	cmd := exec.CommandContext(tb.Context(), "node", args...)
	cmd.Env = append(os.Environ(), "PAGES="+dir, "CHROMIUM="+chromium())
	out, err := cmd.CombinedOutput()
	if err != nil {
		tb.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

func chromium() string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// requireBrowser skips the test if something is missing, or fails it if
// KUBELOG_REQUIRE_BROWSER is set.
func requireBrowser(tb testing.TB) {
	tb.Helper()
	giveUp := tb.Skip
	if os.Getenv("KUBELOG_REQUIRE_BROWSER") != "" {
		giveUp = tb.Fatal
	}
	if chromium() == "" {
		giveUp("there is no Chromium on the PATH")
	}
	if _, err := exec.LookPath("node"); err != nil {
		giveUp("there is no Node.js on the PATH")
	}
	if _, err := os.Stat("node_modules"); err != nil {
		giveUp(`run "npm ci" in examples/whyslow/browsertest`)
	}
}
