package main

import (
	"context"
	"encoding/json"
	"html"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A visit is what testdata/visit.js saw.
type visit struct {
	Error                            string
	Lanes, Bars                      []string
	Points, Drawn                    int
	Clicked, Raw, Cited, Next, Title string
	Zoomed, Restored, Ran            bool
	Fetched, Images                  int
}

func TestBrowserClicksThroughThePage(t *testing.T) {
	v := open(t, load(t, "partition"))
	assert.Equal(t, []string{"apiserver\nkube-apiserver", "etcd\ncp-1", "etcd\ncp-2", "etcd\ncp-3"}, v.Lanes)
	assert.Equal(t, "Get of leases took 5.0s, waiting for etcd", v.Clicked)
	assert.Equal(t, []string{"Get", "cacher.Get"}, v.Bars)
	assert.Contains(t, v.Raw, `["cacher.Get"`)
	assert.Equal(t, "cp-2 called an election", v.Cited)
	assert.NotEqual(t, v.Cited, v.Next)
	assert.True(t, v.Zoomed)
	assert.True(t, v.Restored)
	assert.Zero(t, v.Fetched)
}

func TestBrowserShowsMarkupAsText(t *testing.T) {
	v := open(t, hostile(t))
	assert.Contains(t, v.Title, "<script>window.ran=1</script>")
	assert.Contains(t, v.Raw, "<script>window.ran=1</script>")
	assert.False(t, v.Ran)
	assert.Zero(t, v.Images)
}

func TestBrowserCopesWithManyRequests(t *testing.T) {
	if testing.Short() {
		t.Skip("takes several seconds")
	}
	const requests = 100_000
	var text strings.Builder
	for i := range requests {
		text.WriteString(slowRead(float64(i)/10+float64(i/500*5), (time.Duration(100+i*7919%2000) * time.Millisecond).String()))
	}
	v := open(t, logs{"etcd.log": text.String()})
	assert.Equal(t, requests, v.Points)
	assert.Less(t, v.Drawn, requests/5, "points on the same spot are drawn once")
	assert.Contains(t, v.Clicked, "range of leases")
	assert.True(t, v.Zoomed)
}

// open has a browser run testdata/visit.js in the page for l.
func open(t *testing.T, l logs) (v visit) {
	t.Helper()
	browser, dir := findBrowser(t), t.TempDir()
	path := filepath.Join(dir, "page.html")
	whyslow(t, "-html", path, l.write(t))
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	script, err := os.ReadFile("testdata/visit.js")
	require.NoError(t, err)
	// The page's policy stays, and lets in this one script more.
	visited := strings.Replace(string(page), "script-src ", "script-src 'nonce-visit' ", 1) + `<script nonce="visit">` + string(script) + "</script>"
	require.NoError(t, os.WriteFile(path, []byte(visited), 0o644))

	// Not t.TempDir: the browser's helpers may still write there as the test ends.
	profile, err := os.MkdirTemp("", "whyslow-browser") //nolint:usetesting // see above
	require.NoError(t, err)
	defer os.RemoveAll(profile)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + profile, "--window-size=1280,900", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, browser, append(args, address.String())...).Output()
	require.NoError(t, err)
	seen := regexp.MustCompile(`<output>(.*)</output>`).FindSubmatch(dom)
	require.NotNil(t, seen, "the script did not run")
	require.NoError(t, json.Unmarshal([]byte(html.UnescapeString(string(seen[1]))), &v))
	require.Empty(t, v.Error)
	return v
}

// findBrowser skips the test if there is none, unless KUBELOG_REQUIRE_BROWSER is set.
func findBrowser(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	require.Empty(t, os.Getenv("KUBELOG_REQUIRE_BROWSER"), "there is no Chromium on the PATH")
	t.Skip("there is no Chromium on the PATH")
	return ""
}
