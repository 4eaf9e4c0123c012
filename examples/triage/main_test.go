package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/secrettest"
	"github.com/kubelog/kubelog/logfile"
)

// triage runs the program in a folder that has the given files.
func triage(t *testing.T, files map[string]string, stdin string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	var out, errs strings.Builder
	status = run(t.Context(), args, strings.NewReader(stdin), &out, &errs)
	return filepath.ToSlash(out.String()), errs.String(), status
}

var start = time.Date(2025, 3, 7, 9, 0, 0, 0, time.UTC)

// repeat returns n lines of etcd, a step apart from start on.
func repeat(n int, step time.Duration, level, message string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, `{"level":%q,"ts":%q,"msg":%q}`+"\n", level, start.Add(time.Duration(i)*step).Format(time.RFC3339Nano), message)
	}
	return b.String()
}

var twoLogs = map[string]string{
	"etcd.log": `{"level":"info","ts":"2025-03-07T09:15:00Z","msg":"ready"}
{"level":"warn","ts":"2025-03-07T09:15:01Z","msg":"failed to get version","peer":"a1","error":"EOF"}
`,
	"syslog": `2025-03-07T09:15:02Z cp-1 manager[8]: W0307 09:15:02.000000 8 a.go:7] error retrieving lock a/b: EOF
2025-03-07T09:15:03Z cp-1 manager[9]: E0307 09:15:03.000000 9 a.go:7] "Unhandled Error" err="error retrieving lock c/d: timeout"
2025-03-07T09:15:04Z cp-1 cron[10]: hello
`,
}

func TestText(t *testing.T) {
	stdout, stderr, status := triage(t, twoLogs, "", "etcd.log", "syslog")
	assert.Empty(t, stderr)
	assert.Zero(t, status)
	assert.Equal(t, `2 kinds at level warn or above in 5 events, 2025-03-07 09:15:00 to 09:15:04 UTC.
Not looked at: 1 event with no level (-level unknown takes all).

      2 error  error retrieving lock <*>: <*>
               2025-03-07 09:15:02 to 09:15:03  manager  (closed: 1, timeout: 1)
               error retrieving lock c/d: timeout
               syslog:2

      1 warn   failed to get version
               2025-03-07 09:15:01  etcd.log  (closed: 1)
               EOF
               peer=a1
               etcd.log:2
`, stdout)
}

func TestJSON(t *testing.T) {
	stdout, _, _ := triage(t, twoLogs, "", "-json", "-level", "error", "etcd.log", "syslog")
	assert.JSONEq(t, `{
		"events": 5, "without_level": 1, "first": "2025-03-07T09:15:00Z", "last": "2025-03-07T09:15:04Z", "level": "error",
		"kinds": [{
			"pattern": "error retrieving lock <*>: <*>", "program": "manager", "level": "error", "count": 1,
			"first": "2025-03-07T09:15:03Z", "last": "2025-03-07T09:15:03Z", "programs": ["manager"], "error_kinds": {"timeout": 1},
			"sample": {"source": "syslog", "line": 2, "msg": "Unhandled Error", "error": "error retrieving lock c/d: timeout"}
		}]}`, stdout)
}

type listed struct {
	Pattern, Change string
	Count           int64
}

func kindsIn(t *testing.T, stdout string) []listed {
	t.Helper()
	var got struct{ Kinds []listed }
	require.NoError(t, json.Unmarshal([]byte(stdout), &got))
	return got.Kinds
}

func TestBase(t *testing.T) {
	quietHour := repeat(2, time.Hour, "info", "ok")
	for name, c := range map[string]struct{ base, run, change string }{
		"new":                      {quietHour, repeat(1, 0, "warn", "slow"), "new"},
		"the same":                 {repeat(60, time.Minute, "warn", "slow"), repeat(60, time.Minute, "warn", "slow"), ""},
		"three times as many":      {quietHour + repeat(20, time.Minute, "warn", "slow"), quietHour + repeat(60, time.Minute, "warn", "slow"), "more"},
		"a few more":               {quietHour + repeat(1, 0, "warn", "slow"), quietHour + repeat(9, time.Minute, "warn", "slow"), ""},
		"a longer run":             {repeat(20, time.Second, "warn", "slow"), repeat(600, time.Second, "warn", "slow"), ""},
		"fewer, in much less time": {repeat(60, time.Minute, "warn", "slow"), repeat(50, time.Second, "warn", "slow"), "more"},
		"the burst of each start":  {quietHour + repeat(50, time.Second, "warn", "slow"), repeat(50, time.Second, "warn", "slow"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			stdout, _, status := triage(t, map[string]string{"good.log": c.base}, c.run, "-json", "-base", "good.log")
			require.Zero(t, status)
			var changes string
			for _, k := range kindsIn(t, stdout) {
				changes += k.Change
			}
			assert.Equal(t, c.change, changes)
		})
	}
}

func TestWindowLeavesTheBaseWhole(t *testing.T) {
	files := map[string]string{"good.log": repeat(1, 0, "warn", "old"), "bad.log": repeat(3, time.Hour, "warn", "old") + repeat(3, time.Hour, "warn", "young")}
	stdout, _, _ := triage(t, files, "", "-json", "-since", "2025-03-07T10:00:00Z", "-base", "good.log", "bad.log")
	assert.Equal(t, []listed{{"young", "new", 2}}, kindsIn(t, stdout))
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		args           string
		status         int
		stderr, stdout string
	}{
		{"-level loud", 2, `unknown level "loud"`, ""},
		{"-base -", 2, "standard input cannot be both", ""},
		{"missing", 1, "missing", ""},
		{"etcd.log missing", 1, "missing", "failed to get version"},
		{"-base missing -base etcd.log etcd.log", 1, "missing", ""},
		{"-base - etcd.log", 1, "the base has no events", ""},
	} {
		t.Run(c.args, func(t *testing.T) {
			stdout, stderr, status := triage(t, twoLogs, "", strings.Fields(c.args)...)
			assert.Equal(t, c.status, status)
			assert.Contains(t, stderr, c.stderr)
			assert.Contains(t, stdout, c.stdout)
			assert.Equal(t, c.stdout == "", stdout == "")
		})
	}
}

func TestOutputIsSafeInATerminal(t *testing.T) {
	const log = `2025-03-07T09:15:02Z cp-1 etcd[8]: {"level":"warn","ts":"2025-03-07T09:15:02Z","msg":"a\u202eb \u009bc\nd","k\u0007":"\u001b[2J"}`
	stdout, _, _ := triage(t, nil, log)
	assert.Contains(t, stdout, `a\u202eb \u009bc\nd`)
	assert.Contains(t, stdout, `k\a=\x1b[2J`)
	assert.False(t, strings.ContainsAny(stdout, "\u202e\u009b\a\x1b"), stdout)

	stdout, _, _ = triage(t, nil, log, "-json")
	assert.Equal(t, "a\u202eb \u009bc", kindsIn(t, stdout)[0].Pattern)
	assert.False(t, strings.ContainsAny(stdout, "\u202e\u009b\a\x1b"), stdout)
}

func TestPartsAddUp(t *testing.T) {
	if testing.Short() {
		t.Skip("reads a file that is large enough to be split")
	}
	const lines = 20_000
	log := repeat(lines, time.Second, "warn", "took "+strings.Repeat("1", 1000))
	fromFile, _, _ := triage(t, map[string]string{"a.log": log}, "", "-json", "a.log")
	assert.Equal(t, []listed{{"took <*>", "", lines}}, kindsIn(t, fromFile))
	assert.Contains(t, fromFile, `"line": 1,`)
	assert.Less(t, len(fromFile), maxText+600)
}

func TestFrequentKindIsFoundAfterTooManyRareOnes(t *testing.T) {
	tally := newTally()
	const rare = 2 * maxKinds
	for i := range rare {
		tally.kind(fmt.Append(nil, i), variant{}).Count++
	}
	tally.kind([]byte("frequent"), variant{}).Count += 5
	assert.LessOrEqual(t, len(tally.kinds), maxKinds)
	assert.Equal(t, "frequent", tally.ranked()[0].Pattern)
	assert.EqualValues(t, rare, int(tally.Forgotten)+len(tally.kinds)-1)
	assert.Contains(t, newReport(tally, nil, kubelog.LevelWarn).caveats()[0], "Too many kinds")
}

func TestMergingInAnyOrderGivesTheSameKind(t *testing.T) {
	var parts [maxPrograms + 2]kind
	for i := range parts {
		origin := kubelog.Origin{Program: fmt.Sprint("p", i), Source: fmt.Sprint("s", i)}
		c := counter{tally: newTally(), log: &logfile.Log{}}
		c.add(&kubelog.Event{Origin: origin, Time: start.Add(time.Duration(i / 2))}, kubelog.LevelUnknown)
		parts[i] = *c.all()[0]
	}
	var forwards, backwards kind
	for i := range parts {
		forwards.merge(&parts[i])
		backwards.merge(&parts[len(parts)-1-i])
	}
	assert.Equal(t, forwards, backwards)
	assert.Equal(t, "s0", forwards.Sample.Source)
	assert.Len(t, forwards.Programs, maxPrograms)
	assert.True(t, forwards.MorePrograms)
}

func TestNoOutputHasASecret(t *testing.T) {
	for _, shape := range secrettest.Shapes {
		var outputs strings.Builder
		for _, log := range shape.Logs() {
			for _, args := range [][]string{{"-level", "unknown"}, {"-level", "unknown", "-json"}} {
				require.Zero(t, run(t.Context(), args, strings.NewReader(log), &outputs, &outputs))
			}
		}
		require.Empty(t, secrettest.Leak(outputs.String()), shape)
		assert.Contains(t, outputs.String(), "[redacted]", shape)
	}
}

func TestSkippedFiles(t *testing.T) {
	files := map[string]string{"etcd.log": twoLogs["etcd.log"], "notes.txt": "hello\n"}
	for args, want := range map[string]string{
		".":                "\nFiles skipped because they are not logs: 1 (-skipped lists them).\n",
		"-skipped .":       "\nSkipped notes.txt: ",
		"-base . etcd.log": "\nIn the base, files skipped because they are not logs: 1",
		"-json .":          `"skipped": 1,`,
		"-json -skipped .": `"source": "notes.txt",`,
	} {
		stdout, _, _ := triage(t, files, "", strings.Fields(args)...)
		assert.Contains(t, stdout, want, args)
	}
}

func TestKindsAreToldApartByProgramAndReason(t *testing.T) {
	const header = "E0307 09:15:02.000000 8 a.go:7] "
	sync := func(reason, err string) string {
		step := fmt.Sprintf(`failed to "StartContainer" for "web" with %s: %q`, reason, err)
		return fmt.Sprintf(header+`"Error syncing pod, skipping" err=%q pod="shop/web-0"`+"\n", step)
	}
	wrapped := strings.Repeat("failed to go on: ", 40) + `exec: "/app": ` + strings.Repeat("x", 120)
	stdout, _, _ := triage(t, map[string]string{
		"kubelet-a.log":   header + "it broke\n" + sync("ErrImagePull", "not found") + sync("RunContainerError", wrapped),
		"kubelet-b.log":   header + "it broke\n",
		"b-apiserver.log": header + "it broke\n",
	}, "", ".")
	assert.Contains(t, stdout, "4 kinds")
	assert.Contains(t, stdout, "2 error  it broke")
	assert.Contains(t, stdout, "Error syncing pod, skipping  [ErrImagePull]")
	assert.Contains(t, stdout, `… exec: "/app": xxx`)
}

func TestAFileOfAnotherNameIsStillItsBase(t *testing.T) {
	log := repeat(1, 0, "warn", "slow")
	stdout, _, _ := triage(t, map[string]string{"good.log": log, "etcd.log": log}, "", "-base", "good.log", "etcd.log")
	assert.Contains(t, stdout, "Of those, 0 new")
}

func TestTheKernelsErrorsCount(t *testing.T) {
	var log string
	for _, message := range []string{
		"EXT4-fs error (device sdc): reading directory lblock 0", "EXT4-fs warning (device sdb): error -5", "INFO: task etcd:812 blocked for more than 120 seconds.",
		"EXT4-fs (sda1): mounted. Opts: errors=remount-ro", "ERST: Error Record Serialization Table (ERST) support is initialized.",
	} {
		log += "Mar  7 09:15:02 node-a kernel: " + message + "\n"
	}
	stdout, _, _ := triage(t, nil, log+"Mar  7 09:15:02 node-a cron[7]: error\n")
	assert.Equal(t, []int{2, 1}, []int{strings.Count(stdout, " error? "), strings.Count(stdout, " warn? ")}, stdout)
	assert.Contains(t, stdout, "Not looked at: 3 events with no level")
	assert.Contains(t, stdout, "A level with a ? is guessed")
}
