package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/diagnose"
)

func whypod(t *testing.T, stdin string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	status = run(t.Context(), append([]string{"-year", "2025", "-zone", "UTC"}, args...), strings.NewReader(stdin), &out, &errs)
	return filepath.ToSlash(out.String()), errs.String(), status
}

func syncError(second int, pod, reason, err string) string {
	step := fmt.Sprintf(`failed to "StartContainer" for "app" with %s: %q`, reason, err)
	return fmt.Sprintf("E0307 09:15:%02d.000000 1 a.go:1] \"Error syncing pod, skipping\" err=%q pod=\"shop/%s\" podUID=\"uid-%[3]s\"\n", second, step, pod)
}

var twoFaults = syncError(1, "db-0", "CreateContainerConfigError", "no key in Secret shop/db") +
	syncError(2, "web-5d8f7c9b6-x2x7k", "ErrImagePull", "failed to pull: web:1: not found") +
	syncError(3, "web-5d8f7c9b6-q7nb8", "ErrImagePull", "failed to pull: web:1: not found") +
	`I0307 09:15:09.000000 1 a.go:1] "Observed pod startup duration" pod="shop/db-0" podCreationTimestamp="2025-03-07 09:15:00 +0000 UTC" observedRunningTime="2025-03-07 09:15:09 +0000 UTC"` + "\n"

func TestSummary(t *testing.T) {
	stdout, stderr, status := whypod(t, twoFaults)
	assert.Empty(t, stderr)
	assert.Zero(t, status)
	assert.Equal(t, `3 of 3 pods had problems (4 events, 2025-03-07 09:15:01 to 09:15:09 UTC).

image-pull     shop/web, container app  (2 pods, 2 times, 2025-03-07 09:15:02 to 09:15:03)
               web:1: not found
               (standard input):3  shop/web-5d8f7c9b6-q7nb8

config         shop/db, container app  (1 pod, 1 time, 2025-03-07 09:15:01, then it ran)
               no key in Secret shop/db
               (standard input):1  shop/db-0

The slowest of 1 start, of which the median took 9s:
           9s  shop/db-0  (until its kubelet named it 1s, not known 8s)

Failed probes are not shown: run the kubelet with -v=2.
Restarts, slow stops and slow pulls may be missed: add the log of containerd or CRI-O.
Pods that fit no node, or were preempted, are not shown: add the scheduler's log, at -v=2.
For one pod's timeline, add -pod shop/web-5d8f7c9b6-q7nb8
`, stdout)
}

func TestOnlyTheWorstGroupsArePrinted(t *testing.T) {
	var log string
	for i := range maxGroups + 2 {
		log += syncError(i, fmt.Sprint("app", i), "ErrImagePull", "EOF")
	}
	stdout, _, _ := whypod(t, log)
	assert.Equal(t, maxGroups, strings.Count(stdout, "image-pull"))
	assert.Contains(t, stdout, "And 2 more groups (-all prints them).")
	stdout, _, _ = whypod(t, log, "-all")
	assert.Equal(t, maxGroups+2, strings.Count(stdout, "image-pull"))
}

func TestTimeline(t *testing.T) {
	stdout, _, status := whypod(t, "", "-year", "2026", "-pod", "payments/refunds-7dbcf6bcd6-7t6vb", "../../testdata/node")
	assert.Zero(t, status)
	assert.Regexp(t, `^payments/refunds-7dbcf6bcd6-7t6vb, uid \S+, on \S+, 3 restarts\n`, stdout)
	assert.Regexp(t, `\n\S+  containerd.log:\d+ +container refunds exited with code 1  \(4 times, until \S+\)\n\S+  kubelet.log:\d+ +! refunds CrashLoopBackOff`, stdout)
}

func TestAPodThatIsNotThere(t *testing.T) {
	stdout, stderr, status := whypod(t, twoFaults, "-pod", "shop/db")
	assert.Empty(t, stdout)
	assert.Equal(t, "whypod: no line names the pod shop/db; there are shop/db-0\n", stderr)
	assert.Equal(t, 1, status)
	_, stderr, status = whypod(t, twoFaults, "-pod", "db-0")
	assert.Contains(t, stderr, "want a namespace and a name")
	assert.Equal(t, 2, status)
}

func TestJSON(t *testing.T) {
	for args, want := range map[string]int{"-json": 3, "-json -pod shop/db-0": 1, "-json -since 2026-01-01": 0} {
		stdout, _, _ := whypod(t, twoFaults, strings.Fields(args)...)
		var got diagnose.PodReport
		require.NoError(t, json.Unmarshal([]byte(stdout), &got), stdout)
		assert.Len(t, got.Pods, want, args)
		assert.Contains(t, stdout, `"pods": [`)
	}
}

func TestTextFromLogsStaysText(t *testing.T) {
	log := syncError(1, "a\\x1b[2J", "ErrImagePull", "\x1b[2J\u202e\u009b")
	for _, args := range [][]string{nil, {"-json"}, {"-pod", "shop/a\x1b[2J"}} {
		stdout, _, _ := whypod(t, log, args...)
		assert.Contains(t, stdout, "[2J", args)
		assert.NotRegexp(t, "[\x1b\u202e\u009b]", stdout, args)
	}
}
