package reading

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/carrier"
	"github.com/kubelog/kubelog/internal/read/lines"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
)

// inJSON returns a wrapper of that layout, in which MSG stands for the line, POD for its
// sender and TIME for receivedTime, each as a JSON string.
func inJSON(layout string) func(line, sender string) []string {
	return func(line, sender string) []string {
		return []string{strings.NewReplacer("MSG", jsonString(line), "POD", jsonString(sender), "TIME", jsonString(receivedTime)).Replace(layout)}
	}
}

func fromPodAlone(o *kubelog.Origin, sender string) { o.Pod = sender }

func wrapper(name, layout string, origin func(*kubelog.Origin, string)) envelope {
	return envelope{name: name, wrap: inJSON(layout), origin: origin, timed: !strings.HasPrefix(name, "stern")}
}

var (
	fluentBit  = wrapper("Fluent Bit", `{"date":1709802903.0,"_p":"F","log":MSG,"kubernetes":{"pod_name":POD,"container_name":"etcd","labels":{}}}`, fromPod)
	cloudWatch = wrapper("CloudWatch", `{"logStreamName":POD,"timestamp":1709802903000,"message":MSG,"eventId":"38"}`, fromPodAlone)
	aks        = wrapper("AKS", `{"time": TIME, "level": "Informational", "properties": {"log": MSG, "pod": POD}}`, fromPodAlone)
	gke        = wrapper("GKE", `{"insertId":"x","resource":{"labels":{"pod_name":POD}},"textPayload":MSG,"timestamp":TIME}`, fromPodAlone)
	elastic    = wrapper("Elasticsearch", `{"_index":"i","_source":{"@timestamp":TIME,"kubernetes":{"pod":{"name":POD}},"message":MSG}}`, fromPodAlone)
	grafana    = wrapper("Grafana", `{"line":MSG,"timestamp":"1709802903000000000","date":TIME,"fields":{"pod":POD}}`, fromPodAlone)
)

// wrappers are the envelopes that hold each line in JSON.
var wrappers = []envelope{
	fluentBit, cloudWatch, aks, gke, elastic, grafana,
	wrapper("Vector", `{"kubernetes":{"pod_name":POD},"level":"info","message":MSG,"source_type":"kubernetes_logs","time":TIME}`, fromPodAlone),
	wrapper("stern json", `{"message":MSG,"nodeName":"","namespace":"","podName":POD,"containerName":"etcd"}`, fromPod),
	wrapper("logcli jsonl", `{"labels":{"pod":POD},"line":MSG,"timestamp":TIME}`, fromPodAlone),
	wrapper("Splunk", `{"preview":false,"result":{"_raw":MSG,"_time":TIME,"pod":POD}}`, fromPodAlone),
	wrapper("Fluentd's file", receivedTime+"\tkube.etcd\t"+`{"log":MSG,"kubernetes":{"pod_name":POD}}`, fromPodAlone),
	wrapper("Fluentd's stdout", `2024-03-07 09:15:03.000000000 +0000 kube.etcd: {"log":MSG,"kubernetes":{"pod_name":POD}}`, fromPodAlone),
	wrapper("Fluent Bit's file", `kube.etcd: [1709802903.000000000, {"log":MSG,"kubernetes":{"pod_name":POD}}]`, fromPodAlone),
	{name: "logcli", wrap: prefix(receivedTime + ` {container="etcd", pod="@"} `), origin: fromPod, timed: true},
	stack(cloudWatch, fluentBit),
}

// An export writes a whole file of lines from the pod node-a, with the time receivedTime.
type export struct {
	name  string
	write func(lines []string) string
}

func entriesOf(c envelope, lines []string) (entries []string) {
	for _, line := range lines {
		entries = append(entries, c.wrap(line, "node-a")...)
	}
	return entries
}

func indent(compact string) string {
	var b bytes.Buffer
	if err := json.Indent(&b, []byte(compact), "", "    "); err != nil {
		panic(err)
	}
	return b.String() + "\n"
}

// batch returns an export of a JSON document, in which ENTRIES stands for the elements.
func batch(name, document string, c envelope, layOut func(string) string) export {
	return export{name, func(lines []string) string {
		return layOut(strings.Replace(document, "ENTRIES", strings.Join(entriesOf(c, lines), ","), 1))
	}}
}

func compact(s string) string { return s }

// table returns an export of CSV. In row, MSG stands for the line.
func table(name string, separator rune, head, row []string) export {
	return export{name, func(lines []string) string {
		var b strings.Builder
		w := csv.NewWriter(&b)
		w.Comma = separator
		rows := [][]string{head}
		for _, line := range lines {
			cells := slices.Clone(row)
			cells[slices.Index(row, "MSG")] = line
			rows = append(rows, cells)
		}
		if err := w.WriteAll(rows); err != nil {
			panic(err)
		}
		return b.String()
	}}
}

var exports = []export{
	batch("aws logs filter-log-events", `{"events":[ENTRIES],"searchedLogStreams":[]}`, cloudWatch, indent),
	batch("a subscription record", `{"messageType":"DATA_MESSAGE","logStream":"node-a","logEvents":[ENTRIES]}`,
		envelope{wrap: inJSON(`{"id":"38","timestamp":1709802903000,"message":MSG}`)}, compact),
	batch("aws logs get-query-results", `{"results":[ENTRIES],"status":"Complete"}`, envelope{wrap: inJSON(
		`[{"field":"@timestamp","value":"2024-03-07 09:15:03.000"},{"field":"@message","value":MSG},{"field":"@logStream","value":POD}]`)}, indent),
	batch("Event Hubs", `{"records": [ENTRIES]}`, aks, compact),
	batch("Log Analytics", `{"tables":[{"columns":[{"name":"TimeGenerated"},{"name":"PodName"},{"name":"Message"}],"rows":[ENTRIES]}]}`,
		envelope{wrap: inJSON(`[TIME,POD,MSG]`)}, compact),
	batch("gcloud logging read", `[ENTRIES]`, gke, indent),
	batch("Loki's API", `{"status":"success","data":{"result":[{"stream":{"pod":"node-a"},"values":[ENTRIES]}],"stats":{}}}`,
		envelope{wrap: inJSON(`["1709802903000000000",MSG]`)}, compact),
	batch("Grafana's JSON", `[ENTRIES]`, grafana, compact),
	batch("Elasticsearch's API", `{"took":1,"hits":{"hits":[ENTRIES]}}`, elastic, indent),
	batch("Datadog's API", `{"meta":{},"data":[ENTRIES]}`, envelope{wrap: inJSON(
		`{"type":"log","attributes":{"timestamp":TIME,"tags":["env","pod_name:node-a"],"message":MSG,"status":"info"}}`)}, indent),
	batch("Datadog's first API", `{"logs":[ENTRIES]}`, envelope{wrap: inJSON(
		`{"id":"1","content":{"timestamp":TIME,"tags":["pod_name:node-a"],"attributes":{"a":{}},"message":MSG}}`)}, compact),
	batch("OTLP", `{"resourceLogs":[{"resource":{"attributes":[{"key":"k8s.pod.name","value":{"stringValue":"node-a"}}]},"scopeLogs":[{"logRecords":[ENTRIES]}]}]}`,
		envelope{wrap: inJSON(`{"timeUnixNano":"1709802903000000000","body":{"stringValue":MSG},"attributes":[{"key":"logtag","value":{"stringValue":"P"}}]}`)}, compact),
	{"jq", func(lines []string) (log string) {
		for _, entry := range entriesOf(fluentBit, lines) {
			log += indent(strings.Replace(entry, `"container_name":"etcd",`, "", 1))
		}
		return log
	}},
	table("Insights' CSV", ',', []string{"@timestamp", "@message", "@logStream"}, []string{"2024-03-07 09:15:03.000", "MSG", "node-a"}),
	table("Log Analytics' CSV", ',', []string{"TimeGenerated [UTC]", "pod_s", "log_s"}, []string{"3/7/2024, 9:15:03.000 AM", "node-a", "MSG"}),
	table("Grafana's CSV", ',', []string{"labels", "Time", "Line"}, []string{`{"pod":"node-a"}`, "1709802903000", "MSG"}),
	table("Datadog's CSV", ',', []string{"Date", "pod_name", "Service", "Content"}, []string{receivedTime, `"node-a"`, `"etcd"`, "MSG"}),
	table("CSV with semicolons", ';', []string{"Message", "Time", "Pod"}, []string{"MSG", "07.03.2024 09:15:03", "node-a"}),
	table("a table with tabs", '\t', []string{"timestamp", "text_payload", "pod_name"}, []string{receivedTime, "MSG", "node-a"}),
	{"Markdown", func(lines []string) string {
		log := "| @timestamp | @logStream | @message |\n| --- | --- | --- |\n"
		for _, line := range lines {
			log += "| " + receivedTime + " | node-a | " + strings.ReplaceAll(line, "|", `\|`) + " |\n"
		}
		return log
	}},
	{"journalctl export", func(lines []string) (log string) {
		for _, line := range lines {
			message := "MESSAGE=" + line
			if strings.Contains(line, "é") {
				message = "MESSAGE\n" + string(binary.LittleEndian.AppendUint64(nil, uint64(len(line)))) + line
			}
			log += "__CURSOR=s=1\n__REALTIME_TIMESTAMP=1709802903000000\n" + message + "\n\n"
		}
		return log
	}},
}

// hasCarrier reports whether log is read as an export.
func hasCarrier(log string) bool {
	var s carrier.Stage
	var in lines.Splitter
	in.Reset(strings.NewReader(log))
	for in.Err() == nil {
		in.Fill(nil)
	}
	s.Reset(1<<20, 0)
	for more := true; more && s.Active() && !s.Chosen(); {
		_, more = s.Next(&in)
	}
	return s.Chosen()
}

// essence leaves of each event what its program wrote.
func essence(events []result) []result {
	for i := range events {
		e := &events[i]
		if e.Time == e.Received {
			e.Time = ""
		}
		e.Line = 0
		e.Offset = 0
		e.Received = ""
		e.Origin = kubelog.Origin{}
	}
	return events
}

// recordings returns a log with every kind of record, and the start of a real one.
func recordings(t *testing.T) map[string][]string {
	return map[string][]string{
		"every record": strings.Split(everyRecord(), "\n"),
		"apiserver":    strings.Split(string(readFile(t, "../../../testdata/kube-apiserver.log")), "\n")[:150],
	}
}

func TestAnyRecordInAnyExport(t *testing.T) {
	for name, lines := range recordings(t) {
		bare := in2024()
		if name == "apiserver" { // its dates are far from receivedTime
			lines = slices.Clone(lines)
			for i := range lines {
				lines[i] = strings.TrimRight(klogDate.ReplaceAllString(lines[i], "${1}0307"), " ")
			}
		}
		want := essence(read(t, join(lines...), bare))
		for _, x := range exports {
			t.Run(name+"/"+x.name, func(t *testing.T) {
				log := x.write(lines)
				got := read(t, log, bare)
				for _, e := range got {
					require.Equal(t, receivedTime, e.Received)
					require.Equal(t, int64(1+strings.Count(log[:e.Offset], "\n")), e.Line)
					require.True(t, e.Origin.Pod == "node-a" || x.name == "journalctl export")
				}
				logtest.Equal(t, got, scanAll(k3slog.NewReader(chunked{strings.NewReader(log), 7}, bare)))
				logtest.Equal(t, want, essence(got))
			})
		}
	}
}

var klogDate = regexp.MustCompile(`^([IWEF])\d{4}`)

func TestAnyExportInAnyEncoding(t *testing.T) {
	for _, x := range exports[:len(exports)-1] { // the journal's is not text
		log := x.write(strings.Split(everyRecord(), "\n"))
		want := withoutOffsets(read(t, log, in2024()))
		for name, encode := range encodings {
			t.Run(x.name+"/"+name, func(t *testing.T) { logtest.Equal(t, want, withoutOffsets(read(t, encode(log), in2024()))) })
		}
	}
}

func TestARowBelowABareRecordGivesItsMessage(t *testing.T) {
	events := read(t, join("time,message", header+"bare", receivedTime+",more"), in2024())
	logtest.Equal(t, []string{"2 klog: bare\nmore"}, outline(events))
}

func TestExportsResumeButDoNotSkip(t *testing.T) {
	restartEvery(t, 100)
	for _, x := range exports {
		t.Run(x.name, func(t *testing.T) {
			log := "Here is the log:\n" + x.write([]string{header + "a", traceStart, traceStep, zapStart + `"z"}`, traceEnd, header + "b", "\tc"})
			checkResuming(t, log, anyFormat, &kubelog.Options{Now: now})
			for _, scans := range []int{0, 1, 2} {
				r := k3slog.NewReader(strings.NewReader(log), &kubelog.Options{Lookahead: -1})
				for range scans {
					require.True(t, r.Scan())
				}
				require.ErrorIs(t, r.SkipTo(100, -1), errors.ErrUnsupported)
				assert.Len(t, scanAll(r), 5-scans)
			}
		})
	}
}

func TestResumeTwiceInTheFirstEntryOfAnExport(t *testing.T) {
	log := `[{"timestamp":"` + receivedTime + `","textPayload":` + jsonString(header+"first") + `}]`
	r := k3slog.NewReader(nil, in2024())
	for cut := 1; cut < len(log)/2; cut++ {
		var c kubelog.Checkpoint
		for _, size := range []int{cut, cut + 1} {
			require.NoError(t, r.Resume(strings.NewReader(log[:size]), c))
			scanAll(r)
			c = r.Checkpoint()
		}
		require.NoError(t, r.Resume(strings.NewReader(log), c))
		require.Equal(t, []string{"1 klog: first"}, outline(scanAll(r)), "cut at %d", cut)
	}
}

// However an export is cut, each of its lines comes whole: before the checkpoint, or after it.
// Only the entry that was cut may come twice.
func TestResumeInAnExportThatHasGrown(t *testing.T) {
	lines := []string{header + "first", "\tsecond", zapStart + `"third"}`, header + "fourth", "\tfifth"}
	for _, x := range exports {
		t.Run(x.name, func(t *testing.T) {
			log := x.write(lines)
			r := k3slog.NewReader(nil, in2024())
			for cut := 0; cut < len(log); cut += recordtest.Stride() {
				r.Reset(strings.NewReader(log[:cut]))
				before, checkpoints := scanWithCheckpoints(r)
				for taken := max(len(before)-2, 0); taken <= len(before); taken++ {
					require.NoError(t, r.Resume(strings.NewReader(log), checkpoints[taken]), "cut at %d", cut)
					require.NoError(t, r.Resume(strings.NewReader(log), r.Checkpoint()), "cut at %d", cut)
					counts, total := map[string]int{}, 0
					for _, e := range slices.Concat(before[:taken], scanAll(r)) {
						for line := range strings.SplitSeq(e.Raw, "\n") {
							counts[line]++
						}
					}
					for _, line := range lines {
						require.NotZero(t, counts[line], "%q is lost with a cut at %d, after %d events", line, cut, taken)
						total += counts[line]
					}
					require.LessOrEqual(t, total, len(lines)+1, "cut at %d", cut)
				}
			}
		})
	}
}

func TestNoAllocationsInAnyExport(t *testing.T) {
	for _, x := range exports {
		t.Run(x.name, func(t *testing.T) {
			assertNoAllocations(t, &pass{log: []byte(x.write(strings.Split(everyRecord(), "\n"))), reader: k3slog.NewReader(nil, nil)})
		})
	}
}

func TestRecordsThatAreIndented(t *testing.T) {
	var bare []string
	var indented string
	for _, r := range records {
		if text := fill(r.text, "text"); json.Valid([]byte(text)) {
			bare = append(bare, text)
			indented += indent(text)
		}
	}
	want := essence(read(t, join(bare...), in2024()))
	logtest.Equal(t, want, essence(read(t, indented, in2024())))
	logtest.Equal(t, want, essence(read(t, indent("["+strings.Join(bare, ",")+"]"), in2024())))
}

// After some lines, wrappers come off a batch at a time.
func TestARecordAmongWrappersIsNotUnwrapped(t *testing.T) {
	const record = `{"level":"info","ts":"2024-03-07T09:15:02Z","msg":"own","log":"I0307 09:15:02.000000 1 a.go:1] quoted"}`
	var lines []string
	for i := range 300 {
		lines = append(lines, fmt.Sprintf(`{"log":"I0307 09:15:02.%06d 1 a.go:1] m\n","stream":"stderr"}`, i))
	}
	events := read(t, strings.Join(append(lines, record), "\n")+"\n", in2024())
	require.Len(t, events, 301)
	require.Equal(t, "own", events[300].Message)
}

func TestAuditEventList(t *testing.T) {
	const item = `{"level":"Request","auditID":"a%d","stage":"ResponseComplete","requestURI":"/version","verb":"get","user":{},` +
		`"requestObject":{"items":[` + zapStart + `"no record"}]},"requestReceivedTimestamp":"` + receivedTime + `","stageTimestamp":"` + receivedTime + `"}`
	items := `"items":[` + fmt.Sprintf(item, 1) + "," + fmt.Sprintf(item, 2) + "]"
	for _, list := range []string{
		`{"kind":"EventList","apiVersion":"audit.k8s.io/v1","metadata":{},` + items + "}\n",
		indent(`{"apiVersion":"audit.k8s.io/v1",` + items + `,"kind":"EventList"}`),
	} {
		events := read(t, list+list, nil)
		require.Len(t, events, 4)
		for i, e := range events {
			assert.Equal(t, []any{kubelog.Format("audit"), fmt.Sprintf(item, 1+i%2), ""}, []any{e.Format, e.Raw, e.Err})
		}
	}
}

func TestKlogThatGKETookApart(t *testing.T) {
	const layout = `{"jsonPayload":{"message":%s%s},"resource":{"labels":{"component_name":"apiserver"}},"severity":"INFO","timestamp":"2024-03-07T09:15:02.000431Z"%s}`
	bare := strings.Split(join(traceStart, traceStep, traceEnd, header+`"Started" port=6443`), "\n")
	var entries []string
	for _, line := range bare {
		if message, ok := strings.CutPrefix(line, header); ok {
			entries = append(entries, fmt.Sprintf(layout, jsonString(message), `,"pid":"1"`, `,"sourceLocation":{"file":"a.go","line":"7"}`))
		} else {
			entries = append(entries, fmt.Sprintf(layout, jsonString(line), "", ""))
		}
	}
	got := read(t, join(entries...), nil)
	for i := range got {
		got[i].Received = ""
	}
	logtest.Equal(t, essence(read(t, join(bare...), in2024())), essence(got))
}

func TestBadExports(t *testing.T) {
	const entry = `{"@message":"` + header
	limited := &kubelog.Options{MaxRecordBytes: 100}
	for name, c := range map[string]struct {
		log  string
		want []string
	}{
		"an array that never closes": {join("[", entry+`a"},`, entry+"b"), []string{"2 klog: a", "3 klog: b [envelope: JSON is cut off at byte 39]"}},
		"a quote that never ends": {
			join("time,log", receivedTime+`,"`+header+"a", receivedTime+","+header+"b"),
			[]string{"2 klog: a [envelope: a cell lacks its closing quote at byte 39]", "3 klog: b"},
		},
		"a log after a table": {
			join("time,log", receivedTime+","+zapStart+`"a"}`, "Then, later:", header+"b, c"),
			[]string{"2 zap: a", "3 plain: Then, later:", "4 klog: b, c"},
		},
		"an entry beyond the limit": {
			"[" + entry + `a"},` + entry + strings.Repeat("b", 200_000) + `"},` + entry + `c"}]`,
			[]string{"1 klog: a", "1 klog: " + strings.Repeat("b", 62) + " [record too long: cut at Options.MaxRecordBytes]", "1 klog: c"},
		},
		"lines from an array": {join(entry+`a"},`, entry+`b"},`), []string{"1 klog: a", "2 klog: b"}},
		"a program's own JSON": {
			join(`{"time":"`+receivedTime+`","level":"info","message":"m","user":"ann"}`, `{"results":[{"a":1}]}`),
			[]string{`1 plain: {"time":"` + receivedTime + `","level":"info","message":"m","user":"ann"}`, `2 plain: {"results":[{"a":1}]}`},
		},
	} {
		t.Run(name, func(t *testing.T) { logtest.Equal(t, c.want, outline(read(t, c.log, limited))) })
	}
}

// An export on one line gives its events as it arrives.
func TestExportsStream(t *testing.T) {
	entry := inJSON(`{"@message":MSG},`)(zapStart+`"m"}`, "")[0]
	failure := errors.New("no more")
	r := k3slog.NewReader(io.MultiReader(strings.NewReader("["+strings.Repeat(entry, 10_000)), iotest.ErrReader(failure)), &kubelog.Options{MaxRecordBytes: 200})
	count := 0
	for r.Scan() {
		require.NoError(t, r.Event().Err)
		count++
	}
	assert.Equal(t, 10_000, count)
	assert.ErrorIs(t, r.Err(), failure)
}

func TestBackticksAroundAPaste(t *testing.T) {
	log := join("```"+header+"a", header+"see `b`", zapStart+`"c"}`+"```", zapStart+`"cut`+"`")
	logtest.Equal(t, []string{"1 klog: a", "2 klog: see `b`", "3 zap: c", "4 zap: cut` [JSON is cut off at byte 79]"}, outline(read(t, log, nil)))
}
