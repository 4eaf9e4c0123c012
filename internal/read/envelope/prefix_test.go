package envelope_test

import (
	"cmp"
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
	"github.com/kubelog/kubelog/k3slog"
)

const (
	klogLine = "I0307 09:15:02.000431       1 a.go:7] text"
	zapLine  = `{"level":"warn","ts":"2024-03-07T09:15:02.12Z","caller":"a/b.go:7","msg":"slow"}`
	sent     = "2024-03-07T09:15:03Z"
)

// manyLines has records of one line and of several, and plain text.
const manyLines = klogLine + ` of three lines:
	indented
, and not
E0307 09:15:02.000500       1 a.go:8] "m" err=<
	` + klogLine + `
 > n=1
I0307 09:15:02.000600       1 trace.go:236] Trace[42]: "Get" url:/api (07-Mar-2024 09:15:01.300) (total time: 700ms):
Trace[42]: ---"About to write a response" 690ms (09:15:01.990)
Trace[42]: [700.31ms] [700.31ms] END
` + zapLine + `
404: page not found
2024-03-07 09:15:02.120000 W | wal: sync duration of 1.2s
raft2024/03/07 09:15:02 INFO: a1 became leader at term 2
2024-03-07T09:15:02.120Z	info	a/b.go:7	ready	{"a": 1}
time="2024-03-07T09:15:02Z" level=info msg=Retrying attempt=2
panic: boom

goroutine 57 [running]:
main.f()`

func read(tb testing.TB, log string) (events []*kubelog.Event) {
	tb.Helper()
	r := k3slog.NewReader(strings.NewReader(log), &kubelog.Options{Year: 2024, Location: time.UTC})
	for r.Scan() {
		events = append(events, r.Event().Clone())
	}
	require.NoError(tb, r.Err())
	return events
}

// contents returns what the events' writers said.
func contents(events []*kubelog.Event) (all []string) {
	for _, e := range events {
		all = append(all, fmt.Sprintln(e.Line, e.Format, e.Level, e.Err, string(e.Raw)))
	}
	return all
}

func received(e *kubelog.Event) string {
	if e.Received.IsZero() {
		return ""
	}
	return e.Received.UTC().Format(time.RFC3339Nano)
}

func eachLine(log string, wrap func(number int, line string) string) string {
	lines := strings.Split(strings.TrimSuffix(log, "\n"), "\n")
	for i, line := range lines {
		lines[i] = wrap(i+1, line)
	}
	return strings.Join(lines, "\n") + "\n"
}

// names is Origin.String with the place of each name.
func names(o kubelog.Origin) string {
	var parts []string
	for _, p := range [][2]string{
		{"source", o.Source}, {"host", o.Host}, {"program", o.Program}, {"pid", strings.TrimPrefix(strconv.Itoa(o.PID), "0")},
		{"ns", o.Namespace}, {"pod", o.Pod}, {"container", o.Container}, {"stream", o.Stream},
	} {
		if p[1] != "" {
			parts = append(parts, p[0]+"="+p[1])
		}
	}
	return strings.Join(parts, " ")
}

// prefixes are what tools put before a line. # stands for the line's number.
var prefixes = []struct{ text, names, received string }{
	// Clocks and dates.
	{"04:20:11 ", "", ""},
	{"[04:20:11] ", "", ""},
	{"[04:20:11.123] [Step 2/5] ", "program=Step", ""},
	{"9:15:03 AM ", "", ""},
	{"00:00:#.120 ", "", ""},
	{"[2024-03-07T09:15:03.000Z] ", "", sent},
	{"2024-03-07 09:15:03,000 ", "", sent},
	{"2024-03-07 10:15:03 +0100 CET: ", "", sent},
	{"2024-03-07 09:15:03 UTC | ", "", sent},
	{"2024-03-07T09:15:03 ", "", sent},
	{"2024-03-07 09:15:03.000\t", "", sent},
	{"2024-03-07T09:15:03.000Z\t", "", sent},
	{"1709802903000\t2024-03-07T09:15:03.000Z\t", "", sent},
	{"1709802903 ", "", sent},
	{"3/7/2024 9:15:03 AM", "", sent},
	{"3/7/2024, 9:15:03 AM ", "", sent},
	{"07.03.2024 09:15:03 ", "", sent},
	{"03/07/2024 09:15:03 ", "", ""},
	{"3/7/24, 9:15:03 AM ", "", ""},
	{"Mar 7, 2024 @ 09:15:03.000\t", "", sent},
	{"Thu, 07 Mar 2024 09:15:03 GMT ", "", sent},
	{"Thu Mar  7 09:15:03 UTC 2024: ", "", sent},
	{"Thu, Mar 7 2024 9:15:03 am ", "", sent},
	{"[07/Mar/2024:10:15:03 +0100] ", "", sent},
	{"March 7th 2024, 09:15:03.000\t", "", sent},
	{"March 7, 2024 at 10:15:03 +01:00 ", "", sent},
	{"7 mars 2024 à 09:15:03 ", "", sent},
	{"2024年3月7日 09:15:03 ", "", sent},
	{"2024/3/7 上午9:15:03", "", sent},
	{"[   61.#] ", "", ""},
	{"##12 0.53# ", "", ""},

	// grep and its like.
	{"#:", "", ""},
	{"#-", "", ""},
	{"#:30145#:", "", ""},
	{"     #\t", "", ""},
	{"#  ", "", ""},
	{"cp-1/etcd.log:", "source=cp-1/etcd.log", ""},
	{"cp-1/etcd.log-#-", "source=cp-1/etcd.log", ""},
	{"\tLine #: ", "", ""},
	{"(standard input):#:", "source=(standard input)", ""},
	{"syslog:#:", "source=syslog", ""},
	{"messages-20240307-#-", "source=messages-20240307", ""},
	{"./the-logs/error.log.1.gz:#:", "source=./the-logs/error.log.1.gz", ""},
	{`C:\logs\etcd.txt:#:`, `source=C:\logs\etcd.txt`, ""},
	{"etcd-2024-03-07T08-00-00.000.log:", "source=etcd-2024-03-07T08-00-00.000.log", ""},
	{"/var/log/pods/shop_etcd-0_0f1e/etcd/0.log:" + sent + " stderr F ",
		"source=/var/log/pods/shop_etcd-0_0f1e/etcd/0.log ns=shop pod=etcd-0 container=etcd stream=stderr", sent},
	{"syslog.1:Mar  7 09:15:03 node-a k3s[812]: ", "source=syslog.1 host=node-a program=k3s pid=812", sent},
	{"syslog-#-Mar  7 09:15:03 node-a k3s[812]: ", "source=syslog host=node-a program=k3s pid=812", sent},
	{"#:node-a: ", "host=node-a", ""},
	{"#:k3s[812]: ", "program=k3s pid=812", ""},
	{"\x1b[35m\x1b[Ka.log\x1b[m\x1b[K\x1b[36m\x1b[K:\x1b[m\x1b[K", "source=a.log", ""},

	// Names.
	{"kube-apiserver ", "container=kube-apiserver", ""},
	{"etcd     ", "container=etcd", ""},
	{"etcd_1  | ", "container=etcd_1", ""},
	{"cp-0.example.com ", "host=cp-0.example.com", ""},
	{"192.0.2.10: ", "host=192.0.2.10", ""},
	{"2001:db8::1: ", "host=2001:db8::1", ""},
	{"node-a k3s: ", "host=node-a program=k3s", ""},
	{"shop/etcd-0:etcd ", "program=shop/etcd-0:etcd", ""},
	{"[volume-manager] ", "program=volume-manager", ""},
	{"[etcd-0 etcd] ", "program=etcd-0 etcd", ""},
	{"shop/etcd-0[etcd]: ", "program=shop/etcd-0[etcd]", ""},
	{"shop etcd-0 etcd ", "ns=shop pod=etcd-0 container=etcd", ""},
	{"monitoring etcd-7d4b9c8f6-x2k4j main ", "ns=monitoring pod=etcd-7d4b9c8f6-x2k4j container=main", ""},
	{"(pod=etcd-0, container=etcd) ", "pod=etcd-0 container=etcd", ""},
	{"09:15:03 cp-1 etcd[902]: ", "host=cp-1 program=etcd pid=902", ""},
	{"09:15:03 Pluto etcd[902]: ", "host=Pluto program=etcd pid=902", ""},
	{"2024-03-07 09:15:03 cp-1 etcd: ", "host=cp-1 program=etcd", sent},
	{"09:15:03 etcd.1 | ", "container=etcd.1", ""},
	{sent + " kube-apiserver-0123456789abcdef ", "host=kube-apiserver-0123456789abcdef", sent},
	{"pool-8\tstore-a\t" + sent + "\t", "program=store-a", sent},
	{"e2e tests\tRun the tests\t2024-03-07T09:15:03.0000000Z ", "program=tests", sent},
	{"INFO " + sent + " [resource.labels.containerName: etcd] ", "program=resource.labels.containerName: etcd", sent},
	{sent + "\t8f14e45f-ceea-467f-a9d1-0b5e1c2a7d1#\t", "", sent},
	{"[stderr] ", "stream=stderr", ""},
	{"Mar  7 09:15:03 node-a sh[7]: [etcd] ", "host=node-a program=sh pid=7 container=etcd", sent},

	// Test runners, libraries and frames.
	{"    logger.go:130: ", "", ""},
	{"        logger.go:1#: ", "", ""},
	{"ERROR: logging before flag.Parse: ", "", ""},
	{"│ ", "", ""},
	{"║etcd ", "container=etcd", ""},
	{"+ ", "", ""},
	{"E   ", "container=E", ""},
	{"> 04:20:11 ", "", ""},
}

func TestAnyPrefix(t *testing.T) {
	want := contents(read(t, manyLines))
	for _, p := range prefixes {
		t.Run(p.text, func(t *testing.T) {
			events := read(t, eachLine(manyLines, func(number int, line string) string {
				return strings.NewReplacer("##", "#", "d1#", fmt.Sprintf("d%02d", number), ":#.", fmt.Sprintf(":%02d.", number), "#", strconv.Itoa(number)).Replace(p.text) + line
			}))
			require.Equal(t, want, contents(events))
			for _, e := range events {
				assert.Equal(t, p.names, names(e.Origin))
				assert.Equal(t, p.received, received(e))
			}
		})
	}
}

func TestQuotedRecordIsNoEvent(t *testing.T) {
	for _, before := range []string{
		"I see ", "Then it prints ", "the log says: ", "kubelet keeps printing ", "kube-apiserver logged ", "Note: ", "error: ",
		"kubelet output: ", "for example, ", "e.g., see ", "we got ", "after that ", "$ grep ", "日志如下 ", "Сообщение: ",
		"see `", `"`, `got "`, `"stderr": "`, "'", "(", "last=", "msg: ", `{"a":`, "args [1, ", "“",
		"2024-03-07 09:15:02,123 ERROR worker crashed: ", "    Message:   ", "Output was:\t",
		"Warning  Unhealthy  3m  kubelet  Liveness probe failed: ", "k3s.service: Main process wrote ",
		`2Z","n":1} `, "stderr: ", "one two three ", "some.Struct",
	} {
		for _, record := range []string{klogLine, zapLine, "Trace[42]: [1s] [1s] END", "2024/03/07 09:15:02 text"} {
			line := before + record
			assert.Equal(t, []string{fmt.Sprintln(1, "", "unknown", nil, line)}, contents(read(t, line)), line)
		}
	}
	for _, line := range []string{"http2: panic: boom", "worker-1 fatal error: boom", "certificate expires at 2024/03/07 09:15:02"} {
		assert.Equal(t, kubelog.FormatPlain, read(t, line)[0].Format, line)
	}
}

func TestBareRecordEndsThePrefixes(t *testing.T) {
	events := read(t, "12:"+zapLine+"\n13:plain\n"+zapLine+"\n404:plain\n")
	require.Len(t, events, 4)
	assert.Equal(t, "plain", string(events[1].Message))
	assert.Equal(t, "404:plain", string(events[3].Message))
}

func TestGrepContextLines(t *testing.T) {
	events := read(t, "a.log:7:"+klogLine+"\na.log-8-\tmore\n--\na.log-20-Flag is deprecated\nb.log:1:"+zapLine)
	require.Len(t, events, 4)
	assert.Equal(t, "text\n\tmore", string(events[0].Message))
	assert.Equal(t, "a.log: Flag is deprecated", events[2].Origin.Source+": "+string(events[2].Message))
	assert.Equal(t, "b.log", events[3].Origin.Source)
}

func TestBox(t *testing.T) {
	events := read(t, "┌── Logs ──┐\n│ "+klogLine+"    │\n│ more       │\n└──────────┘\n")
	require.Len(t, events, 3)
	assert.Equal(t, "text\nmore", string(events[1].Message))
}

func k0s(_ int, line string) string {
	return `time="2024-03-07 09:15:03" level=info msg=` + strconv.Quote(line) + " component=etcd stream=stderr"
}

func TestRecordingReadsAsItDoesBare(t *testing.T) {
	envelopes := map[string]func(int, string) string{
		"grep -n": func(n int, line string) string { return fmt.Sprintf("%d:%s", n, line) },
		"grep -Hn": func(n int, line string) string {
			return fmt.Sprintf("cp-1/a.log%[2]c%[1]d%[2]c%[3]s", n, ":--"[n%3], line)
		},
		"cat -n":             func(n int, line string) string { return fmt.Sprintf("%6d\t%s", n, line) },
		"a clock":            func(n int, line string) string { return fmt.Sprintf("04:%02d:%02d %s", n/60%60, n%60, line) },
		"a box":              func(_ int, line string) string { return fmt.Sprintf("│ %s│", line) },
		"k0s":                k0s,
		"k0s in the journal": func(n int, line string) string { return "Mar 07 09:15:03 ctl-a k0s[700]: " + k0s(n, line) },
		"k0s on a terminal": func(_ int, line string) string {
			return fmt.Sprintf("INFO[2024-03-07 09:15:03] %-44s  component=etcd stream=stderr", line)
		},
	}
	files, err := filepath.Glob("../../../testdata/cluster/*.log")
	require.NoError(t, err)
	for _, file := range append(files, "../../../testdata/etcd.log", "../../../testdata/kube-apiserver.log", "../../../testdata/k3s.log") {
		log, err := os.ReadFile(file)
		require.NoError(t, err)
		want := contents(read(t, string(log)))
		for name, wrap := range envelopes {
			t.Run(name+"/"+filepath.Base(file), func(t *testing.T) {
				require.Equal(t, want, contents(read(t, eachLine(string(log), wrap))))
			})
		}
	}
}

func TestRelay(t *testing.T) {
	const head = `time="2024-03-07 09:15:03" level=info msg=`
	quoted := strconv.Quote(klogLine)
	for _, c := range []struct{ line, format, names string }{
		{head + quoted + " component=kubelet stream=stdout", "klog", "program=kubelet stream=stdout"},
		{head + quoted + " component=kubelet", "klog", "program=kubelet"},
		{head + quoted, "klog", ""},
		{head + strconv.Quote(zapLine) + " component=etcd", "zap", "program=etcd"},
		{head + strconv.Quote(`time="2024-03-07T09:15:02Z" level=warning msg="no image"`) + " component=containerd", "logrus", "program=containerd"},
		{head + "ready component=etcd stream=stderr", "plain", "program=etcd stream=stderr"},
		{"time=2024-03-07T09:15:03Z level=INFO msg=" + quoted + " process=kubelet", "klog", "program=kubelet"},
		{"component=kubelet level=info msg=" + quoted, "klog", "program=kubelet"},
		{"level=warning msg=" + quoted + " component=kubelet", "klog", "program=kubelet"},
		{"INFO[2024-03-07 09:15:03] " + klogLine + "  component=kubelet", "klog", "program=kubelet"},
		{head + quoted + " component=kubelet pid=7", "klog", "program=kubelet"},
		{`{"component":"kubelet","level":"info","msg":` + quoted + `,"stream":"stderr","time":"2024-03-07 09:15:03"}`, "klog", "program=kubelet stream=stderr"},
		{"2024/03/07 09:15:03 " + klogLine, "klog", ""},

		{head + `"Starting to supervise" component=etcd`, "logrus", ""},
		{head + strconv.Quote("it said "+klogLine) + " component=etcd", "logrus", ""},
		{head + quoted + " attempt=2", "logrus", ""},
		{`time="2024-03-07 09:15:03" level=error msg=` + quoted, "logrus", ""},
		{`time="2024-03-07 09:15:03" level=error msg=` + quoted + " component=kubelet error=EOF", "logrus", ""},
		{head + `"Opened pipe" component=etcd fd=3 stream=stderr`, "logrus", ""},
		{head + `"2024-03-07 is the day" component=etcd`, "logrus", ""},
	} {
		events := read(t, c.line)
		require.Len(t, events, 1, c.line)
		assert.Equal(t, c.format+" "+c.names, cmp.Or(string(events[0].Format), "plain")+" "+names(events[0].Origin), c.line)
	}
}

func TestRelayedChunksAreJoined(t *testing.T) {
	line := klogLine + strings.Repeat("x", 20_000)
	chunk := func(n int, text string) string {
		return fmt.Sprintf(`time="2024-03-07 09:15:03" level=info msg=%q chunk=%d component=etcd stream=stderr`+"\n", text, n)
	}
	events := read(t, chunk(1, line[:16<<10])+chunk(2, line[16<<10:])+k0s(0, zapLine))
	require.Len(t, events, 2)
	assert.Equal(t, line, string(events[0].Raw))
}

func TestStrayTimes(t *testing.T) {
	const first, next = "2024-03-07T09:15:02.200000000Z ", "2024-03-07T09:15:02.200100000Z "
	for _, line := range []string{klogLine, zapLine} {
		for cut := 1; cut <= len(line); cut++ {
			assert.Equal(t, contents(read(t, line)), contents(read(t, "[pod/a/b] "+first+line[:cut]+next+line[cut:])), cut)
		}
	}
	const later = "2024-03-07T09:15:12.200100123Z "
	full := strings.Repeat("x", 16<<10)
	for line, want := range map[string]string{
		first + "wait.2024-03-07T09:15:03.2Z .2024-03-07T09:15:04.200000000Z .":          "wait...",
		first + "wait" + later + ".2024-03-07T09:15:13.2Z done":                          "wait.done",
		"2024-03-07T10:15:02.200000000+01:00 syn2024-03-07T10:15:02.200000000+01:00 ced": "synced",
		first + "syn2024-03-07T09:15:02.240000000Z ced":                                  "synced",
		first + "released.2024-03-07T09:15:02.204000000Z ":                               "released.",
		first + full + later + "y":                                                       full + "y",
	} {
		assert.Equal(t, want, string(read(t, line)[0].Message))
	}
	for _, message := range []string{
		"issued2024-03-07T09:15:01.000000000Z by",
		"retry at 2024-03-07T09:15:03.200000000Z or later",
		"retry at 2024-03-07T09:15:02.210000000Z or later",
		"now " + first + "exactly",
		`{"at":"2024-03-07T09:15:02.200100000Z"}`,
		"snapshot /var/backups/" + later + "saved",
		"snapshot /var/backups/2024-03-07T09:15:02.210000000Z saved",
		"snapshot db" + later + "saved",
		"snapshot db." + later + "...saved",
		"snapshot db-" + strings.TrimSpace(later),
		"wait.2024-03-07T09:35:03.2Z .",
	} {
		assert.Equal(t, message, string(read(t, first+message)[0].Message))
	}
}

func TestSections(t *testing.T) {
	var got []string
	for _, e := range read(t, strings.Join([]string{
		"==> etcd [0a1b2c3d4e5f] <==", zapLine, `* ==> kube-proxy ["1b2c"] <==`, "* " + klogLine,
		"==> dmesg <==", klogLine, "==> /var/log/a.log <==", klogLine,
	}, "\n")) {
		if e.Format != kubelog.FormatPlain {
			got = append(got, names(e.Origin))
		}
	}
	assert.Equal(t, []string{"container=etcd", "container=kube-proxy", "", "source=/var/log/a.log"}, got)
}
