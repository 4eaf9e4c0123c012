package carrier

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/read/lines"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

const testLimit = 600

// In inputs and results, <K> stands for a klog header, <T> for a time and <Z> for zap's first members.
const (
	klogHeader = "I0307 09:15:02.250000      11 a.go:1]"
	isoTime    = "2025-03-07T09:15:02Z"
)

var (
	expand  = strings.NewReplacer("<K>", klogHeader, "<T>", isoTime, "<Z>", `"level":"info","ts":"`+isoTime+`"`)
	shorten = strings.NewReplacer(klogHeader, "<K>", `"level":"info","ts":"`+isoTime+`"`, "<Z>", isoTime, "<T>")
	errIdle = errors.New("idle")
)

// each calls visit with the lines of src, until that ends or is idle.
func each(s *Stage, in *lines.Splitter, src io.Reader, limit int, visit func(Line)) {
	s.Reset(limit, 0)
	in.Reset(src)
	for {
		if line, ok := s.Next(in); ok {
			visit(line)
		} else if in.Err() != nil || in.Fill(errIdle) {
			return
		}
		if !s.Active() {
			s.textUntil = 1 << 62
		}
	}
}

// read describes each line of src once its envelopes are off:
//
//	NUMBER[ at TIME][ from NAME][ PROBLEM]: TEXT
func read(src io.Reader) (got []string) {
	var l envelope.Line
	each(new(Stage), new(lines.Splitter), src, testLimit, func(line Line) {
		l.Begin(word.TrimLineEnd(line.Text[:min(len(line.Text), testLimit)]))
		switch {
		case line.Values != nil:
			envelope.BeginEntry(&l, line.Values, line.Problem)
		case len(bytes.TrimSpace(l.Text)) == 0:
			return
		case sniff.Of(l.Text) == sniff.Unknown && l.Text[0] == '{':
			l.Peel()
		}
		text := fmt.Sprint(line.Number)
		if l.Lacks != stamp.NoTime {
			text += " at " + l.Time.UTC().Format("2006-01-02T15:04:05Z")
		}
		if l.From != nil {
			text += " from " + l.From.Host + l.From.Program + l.From.Pod
		}
		if line.Cut {
			text += " cut"
			l.Text = l.Text[:min(len(l.Text), len(klogHeader)+4)]
		} else if l.Problem != "" {
			text += " " + l.Problem
		}
		got = append(got, shorten.Replace(text+": "+string(l.Text)))
	})
	return got
}

type example struct {
	name, input string
	want        []string
}

func check(t *testing.T, examples []example) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			input := expand.Replace(e.input)
			assert.Empty(t, cmp.Diff(e.want, read(strings.NewReader(input))))
			assert.Empty(t, cmp.Diff(e.want, read(iotest.OneByteReader(strings.NewReader(input)))), "a byte at a time")
			if !strings.Contains(input, "\x00") {
				assert.Empty(t, cmp.Diff(e.want, read(strings.NewReader(strings.ReplaceAll(input, "\n", "\r\n")))), "with CRLF")
			}
		})
	}
}

var documents = []example{
	{"an array", "\ufeff[\n  {\n    \"line\": \"<K> a\",\n    \"timestamp\": \"1741338902000000000\"\n  },\n  {\"line\": \"b\", \"date\": \"<T>\"}\n]\n",
		[]string{"2 at <T>: <K> a", "6 at <T>: b"}},
	{"a batch in an object", "{\n \"events\": [\n  {\"logStreamName\": \"s\", \"message\": \"a\"}\n ],\n \"more\": [1, {}],\n \"nextToken\": \"f/1\"\n}\n",
		[]string{"3 from s: a"}},
	{"batches that name the sender, without newlines",
		`{"logStream":"s","logEvents":[{"id":"1","timestamp":1741338902000,"message":"a"},{"timestamp":1741338902000,"message":"b"}]}` +
			`{"logStream":"t","logEvents":[{"id":"1","timestamp":1741338902000,"message":"c"}]}`,
		[]string{"1 at <T> from s: a", "1 at <T> from s: b", "1 at <T> from t: c"}},
	{"Loki", `{"status":"success","data":{"resultType":"streams","result":[{"stream":{"pod":"p"},"values":[["1741338902000000000","a"]]},` +
		`{"stream":{"pod":"q"},"values":[["1741338902000000000","<K> b",{"k":"v"}]]}],"stats":{"summary":{}}}}`,
		[]string{"1 at <T> from p: a", "1 at <T> from q: <K> b"}},
	{"Insights", `{"results": [[{"field": "@timestamp", "value": "2025-03-07 09:15:02.000"}, {"field": "@message", "value": "<K> a"}]], "status": "Complete"}`,
		[]string{"1 at <T>: <K> a"}},
	{"Log Analytics", `{"tables":[{"name":"PrimaryResult","columns":[{"name":"TimeGenerated","type":"datetime"},{"name":"log_s"},{"name":"pod_s"}],"rows":[["<T>","a","p"]]}]}`,
		[]string{"1 at <T> from p: a"}},
	{"Elasticsearch", `{"took":1,"hits":{"total":{"value":1},"hits":[{"_index":"i","_source":{"@timestamp":"<T>","message":"a"}}]}}`,
		[]string{"1 at <T>: a"}},
	{"OpenTelemetry", `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"timeUnixNano":"1741338902000000000","body":{"stringValue":"a"}}]}]}]}`,
		[]string{"1 at <T>: a"}},
	{"messages alone, of which the first is no record", "[\n \"a\",\n \"<K> b\",\n 3\n]", []string{"2: a", "3: <K> b", "4: 3"}},
	{"rows without names", "[\n [1741338902000, \"s\", \"<K> a\"],\n [1741338902000, \"s\", \"b\"],\n []\n]",
		[]string{"2 at <T>: <K> a", "3 at <T>: b", "4: []"}},
	{"records that jq has indented", "{\n  <Z>,\n  \"msg\": \"a b\"\n}\n{\n  \"other\": [\n    1\n  ]\n}\n{<Z>, \"msg\": \"c\"}\n",
		[]string{`1: {<Z>,"msg":"a b"}`, `5: {"other":[1]}`, `10: {<Z>, "msg": "c"}`}},
	{"a record with records in it", "{\n<Z>,\n\"were\": [{<Z>}]\n}", []string{`1: {<Z>,"were":[{<Z>}]}`}},
	{"part of an array, in a bug report", "See:\n```\n  {\n    \"@message\": \"a\"\n  },\n  {\n    \"@message\": \"b\"\n  },\n```\n",
		[]string{"1: See:", "2: ```", "3: a", "6: b", "9: ```"}},
	{"JSON that is no log", "{\n  \"items\": [\n    {\"a\": 1}\n  ]\n}\n[1,2] x\n",
		[]string{"1: {", `2:   "items": [`, `3:     {"a": 1}`, "4:   ]", "5: }", "6: [1,2] x"}},
	{"a metric", `{"result":[{"values":[[1741338902,"1.5"]]}]}`, []string{`1: {"result":[{"values":[[1741338902,"1.5"]]}]}`}},
	{"JSON in a log", "<K> config:\n{\n  <Z>\n}\n", []string{"1: <K> config:", "2: {", "3:   <Z>", "4: }"}},

	{"commas before the brackets", "[\n{\"@message\": \"a\",\n},\n]\n", []string{"2: a"}},
	{"an array that never closes", "[\n{\"@message\": \"a\"},\n", []string{"2: a"}},
	{"and text after it", "[\n{\"@message\": \"a\"},\n<K> b\n{<Z>}\n", []string{"2: a", "3: <K> b", "4: {<Z>}"}},
	{"an entry that is cut", "[\n{\"@message\": \"a\"},\n{\n \"@message\": \"<K> b", []string{"2: a", "3 JSON is cut off: <K> b"}},
	{"one that is cut before its message", "[\n{\"@message\": \"a\"},\n{\n \"id\": \"b", []string{"2: a", "3: {", `4:  "id": "b`}},
	{"entries left out by hand", "[\n  {\"@message\": \"a\"},\n  ...\n  {\n    \"@message\": \"b\"\n  }\n]\n",
		[]string{"2: a", "3: ...", "4: b"}},
	{"an entry that is too long", "[\n{\"@message\": \"a\"},\n{\"@message\": \"<K> " + strings.Repeat(`b\"`, testLimit) + "\", \"c\": [{}]},\n{\"@message\": \"d\"}]",
		[]string{"2: a", "3 cut: <K> b\"b", "4: d"}},
	{"brackets without end", strings.Repeat("[", 200) + "\n<K> a", []string{"1: " + strings.Repeat("[", 200), "2: <K> a"}},
}

func TestDocuments(t *testing.T) { check(t, documents) }

var tables = []example{
	{"CSV", "@timestamp,@message,@logStream\n<T>,\"<K> \"\"a\"\", b\n\tc\",s\n<T>,d,s\n",
		[]string{"2 at <T> from s: <K> \"a\", b\n\tc", "4 at <T> from s: d"}},
	{"as Excel saves it", "\ufeffsep=;\nExport;;\n;;\n\"TIMEGENERATED [UTC]\";Message;\n07.03.2025 09:15:02;<K> a;\n;;\n15:02,3;b;\n",
		[]string{"2: Export;;", "3: ;;", "5 at <T>: <K> a", "7: b"}},
	{"Log Analytics", "\"TimeGenerated [UTC]\",Category,log_s\n\"3/7/2025, 9:15:02.000 AM\",c,a\n", []string{"2 at <T> from c: a"}},
	{"Grafana", "\"labels\",\"Time\",\"Line\"\n\"{\"\"pod\"\":\"\"p\"\"}\",1741338902000,a\n", []string{"2 at <T> from p: a"}},
	{"gcloud", "timestamp,severity,pid,file,line,message\n2025-03-07T09:15:02.25Z,INFO,11,a.go,1,b\n", []string{"2 at <T>: <K> b"}},
	{"two columns of messages", "timestamp,textPayload,jsonPayload.message\n<T>,a,\n<T>,,b\n", []string{"2 at <T>: a", "3 at <T>: b"}},
	{"a row that has no message", "timestamp,textPayload,protoPayload.methodName\n<T>,,get\n", []string{"2: <T>,,get"}},
	{"spaces after the commas", "time, message\n<T>, \"a, b\"\n<T>, c\n", []string{"2 at <T>: a, b", "3 at <T>: c"}},
	{"names in words", "Time Generated,Log Message,Pod Name\n<T>,a,p\n", []string{"2 at <T> from p: a"}},
	{"one column", "@message\n<K> a, b\n\"<K> \"\"c\"\"\"\n", []string{"2: <K> a, b", `3: <K> "c"`}},
	{"tabs that quote nothing", "message\ttime\n\"a\" b=\"c\"\t<T>\n\td\t<T>\n", []string{`2 at <T>: "a" b="c"`, "3 at <T>: \td"}},
	{"aws with --output text", "EVENTS\t38129000000000000000\t1741338904900\ts\t<K> a\t1741338902000\nNEXTTOKEN\tf/1\n",
		[]string{"1 at <T> from s: <K> a", "2: NEXTTOKEN\tf/1"}},
	{"Markdown", "fields @timestamp, @message\n---\n| @timestamp | @message |\n| --- | --- |\n| <T> | <K> a \\| b | c |\n---\nAny ideas?\n",
		[]string{"1: fields @timestamp, @message", "2: ---", "5 at <T>: <K> a | b | c", "7: Any ideas?"}},
	{"a table in ASCII", "||  message |  timestamp    ||\n|+---------+---------------+|\n||  <K> a  | 1741338902000 ||\n", []string{"3 at <T>:  <K> a"}},
	{"names that mean nothing", "when,pod,what\n<T>,p,<K> a\n<T>,q,b\n", []string{"1: when,pod,what", "2 at <T> from p: <K> a", "3 at <T> from q: b"}},
	{"no head", "<T>,<K> a, b\n<T>,\"c\"\"\"\n", []string{"1 at <T>: <K> a, b", `2 at <T>: c"`}},
	{"two exports in one file", "time,log\n<T>,a\n\ufefftime,log\n<T>,b\nmessage,date\nc,<T>\n", []string{"2 at <T>: a", "4 at <T>: b", "6 at <T>: c"}},
	{"a table that is no log", "id,message,owner\n1,hello,ann\n", []string{"1: id,message,owner", "2: 1,hello,ann"}},

	{"a quote that never ends", "time,log\n<T>,\"a\n<T>,b\n", []string{"2 at <T> a cell lacks its closing quote: a", "3 at <T>: b"}},
	{"and none within the limit", "time,log\n<T>,\"a\n" + strings.Repeat("b", testLimit), []string{"2 at <T> a cell lacks its closing quote: a", "3: " + strings.Repeat("b", testLimit)}},
	{"and one in the next row", "time,log\n<T>,\"a\n<T>,\"b\"\n", []string{"2 at <T> a cell lacks its closing quote: a", "3 at <T>: b"}},
	{"text after the table", "time,log\n<T>,a\nThanks, Ann\n<K> b, c\n2020-03-07 09:15:02.120000 W | d, e\nMar  7 09:15:02 h k3s[1]: f, g\n",
		[]string{"2 at <T>: a", "3: Thanks, Ann", "4: <K> b, c", "5: 2020-03-07 09:15:02.120000 W | d, e", "6: Mar  7 09:15:02 h k3s[1]: f, g"}},
	{"more cells than columns", "time,log\n<T>,\"a\",b\n", []string{`2: <T>,"a",b`}},
}

func TestTables(t *testing.T) { check(t, tables) }

const journalEntry = "__CURSOR=s=1\n__REALTIME_TIMESTAMP=1741338902000000\n_HOSTNAME=h\n"

var exports = []example{
	{"text", journalEntry + "MESSAGE=<K> \"a\"=b\n\n" + journalEntry + "MESSAGE=c", []string{`1 at <T> from h: <K> "a"=b`, "6 at <T> from h: c"}},
	{"binary", journalEntry + "MESSAGE\n\x0a\x00\x00\x00\x00\x00\x00\x00a\n\nB=\x1b\xffcde\n\n" + journalEntry + "MESSAGE=f\n",
		[]string{"1 at <T> from h: a\n\nB=\x1b\xffcde", "10 at <T> from h: f"}},
	{"no blank lines", journalEntry + "MESSAGE=a\n" + journalEntry + "MESSAGE=b\n", []string{"1 at <T> from h: a", "5 at <T> from h: b"}},
	{"text after it", journalEntry + "MESSAGE=a\nOK\nthat was all\nA=1\n", []string{"1 at <T> from h: a", "5: OK", "6: that was all", "7: A=1"}},
	{"a length beyond the end", "__CURSOR=s=1\nMESSAGE\n\xff\x00\x00\x00\x00\x00\x00\x00a",
		[]string{"1: __CURSOR=s=1", "2: MESSAGE", "3: \xff\x00\x00\x00\x00\x00\x00\x00a"}},
}

func TestExports(t *testing.T) { check(t, exports) }

// idleAfter is a live source that has written text so far.
func idleAfter(text string) io.Reader {
	return io.MultiReader(strings.NewReader(expand.Replace(text)), iotest.ErrReader(errIdle))
}

func TestNoWaitForTheNextLine(t *testing.T) {
	for _, line := range []string{
		"<K> a", "prose, and more", `a,"b`, "| a | b |", `{<Z>}`, `{<Z>,`, `{<Z>,"a":[`, `{<Z>,"msg":"cut`, `{"log":"a",`, `{"mine":1}`,
		"[pod/a/b] c", "[   61.120000] h k3s[1]: a", "[1]", "    indented",
	} {
		assert.Len(t, read(idleAfter(line+"\n")), 1, line)
	}
	for _, start := range []string{"[\n{\"@message\":\"a\"}", "{\n\"@message\":\"a\"\n}", "time,log\n<T>,\"a\"\n", journalEntry + "MESSAGE=a\n\n"} {
		assert.Len(t, read(idleAfter(start)), 1, start)
	}
}

func TestPlainLogEndsTheStage(t *testing.T) {
	for input, want := range map[string]int{
		"<K> a\n": 1, "Mar  7 09:15:02 h k3s[1]: <K> a\n": 1, `{"log":"<K> a\n"}` + "\n": 1, "prose\n": headLines,
	} {
		var s Stage
		taken := 0
		each(&s, new(lines.Splitter), strings.NewReader(strings.Repeat(expand.Replace(input), 2*headLines)), testLimit, func(Line) {
			if s.Active() {
				taken++
			}
		})
		assert.Equal(t, want-1, taken, input)
	}
}

func TestMemoryIsBounded(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads a megabyte of each shape")
	}
	for _, shape := range [][2]string{
		{"[", `{"@message":"a"},`}, {"[", `{"a":1},`}, {`[{"@message":"`, "aaaa"}, {`[{"@message":"a"},{"a":[`, "[],"},
		{`{"result":[`, `{"stream":{"pod":"p"},"values":[["1741338902000000000","a"]]},`}, {"{\n", `"a":[{"@message":"a"}],`},
		{"time,log\n<T>,\"", "a\n"}, {"time,log\n", "a\",\"\n"}, {"time,log\n", "<T>,\"a\"\n"}, {"time,log\n", ","},
		{journalEntry, "A=b\n"}, {"", journalEntry + "MESSAGE=a\n\n"}, {"", " "},
	} {
		const size = 1 << 20
		src := strings.NewReader(expand.Replace(shape[0] + strings.Repeat(shape[1], size/len(shape[1]))))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		each(new(Stage), new(lines.Splitter), src, testLimit, func(Line) {})
		runtime.ReadMemStats(&after)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(size*3/4), shape)
	}
}

// FuzzStage checks that reads of any size give the same lines, each with a place of its
// own, and that a source without a carrier passes unchanged.
func FuzzStage(f *testing.F) {
	for _, examples := range [][]example{documents, tables, exports} {
		for _, e := range examples {
			f.Add(expand.Replace(e.input), uint16(testLimit))
			f.Add(expand.Replace(e.input), uint16(70))
		}
	}
	var in lines.Splitter
	f.Fuzz(func(t *testing.T, input string, limit uint16) {
		var s Stage
		collect := func(src io.Reader) (all []Line) {
			size := int(limit) + 16
			each(&s, &in, src, size, func(line Line) {
				line.Text = lines.WithoutHole(line.Text)
				line.Text = bytes.Clone(line.Text[:min(len(line.Text), size)])
				if line.Values != nil {
					line.Text = line.Values.AppendMessage(nil)
					line.Values = nil
				}
				all = append(all, line)
			})
			return all
		}
		whole := collect(strings.NewReader(input))
		require.Equal(t, whole, collect(iotest.OneByteReader(strings.NewReader(input))))
		if !in.Seeks() {
			return // it is in UTF-16 or has other line ends, so its lines are not those of the bytes
		}
		last := int64(-1)
		for _, line := range whole {
			require.Greater(t, line.Offset, last)
			require.Equal(t, int64(1+strings.Count(input[:line.Offset], "\n")), line.Number)
			require.True(t, s.Chosen() || bytes.HasPrefix(lines.WithoutHole([]byte(input[line.Offset:])), line.Text))
			last = line.Offset
		}
	})
}
