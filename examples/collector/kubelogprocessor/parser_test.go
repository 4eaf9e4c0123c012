package kubelogprocessor

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
)

type attributes = map[string]any

// A summary is a log record without its log.file.path.
type summary struct {
	Time, Severity, Body string
	Attributes           attributes
}

func summarise(record plog.LogRecord) summary {
	s := summary{Body: record.Body().Str(), Attributes: record.Attributes().AsRaw()}
	delete(s.Attributes, "log.file.path")
	if record.Timestamp() != 0 {
		s.Time = record.Timestamp().AsTime().Format(time.RFC3339Nano)
	}
	if record.SeverityNumber() != 0 {
		s.Severity = fmt.Sprint(int(record.SeverityNumber()), " ", record.SeverityText())
	}
	return s
}

// parse returns the one record that batch gives.
func parse(t *testing.T, batch plog.Logs, changes ...func(*Config)) (record plog.LogRecord) {
	t.Helper()
	simulate(t, func(t *testing.T, r *rig) {
		require.NoError(t, r.send(batch))
		r.stop()
		require.Len(t, r.records(), 1)
		record = r.records()[0]
	}, changes...)
	return record
}

func TestParse(t *testing.T) {
	const cut = `{"level":"warn","ts":"2025-03-07T09:15:02Z","msg":"cut","key":"ab`
	for name, c := range map[string]struct {
		lines []string
		want  summary
	}{
		"klog in CRI, two hours east, split by the runtime": {
			[]string{criErr + `P E0307 11:15:03.100000      12 pod_workers.go:1301] "Sync failed" `, criErr + `F pod="shop/web" try=1 try=2 raw="\xff" logger="kubelet"`},
			summary{"2025-03-07T09:15:03.1Z", "17 error", "Sync failed", attributes{
				"kubelog.format": "klog", "code.file.path": "pod_workers.go", "code.line.number": int64(1301), "thread.id": int64(12),
				"kubelog.logger": "kubelet", "log.iostream": "stderr",
				"kubelog.field.pod": "shop/web", "kubelog.field.try": int64(2), "kubelog.field.raw": "\uFFFD",
			}},
		},
		"zap with every type": {
			[]string{`{"level":"warn","ts":"2025-03-07T10:15:02.5+0100","msg":"m","id":17237436991929493444,"f":0.5,"ok":true,"no":null,"o":{"a":[1,"x"]},"huge":1e999}`},
			summary{"2025-03-07T09:15:02.5Z", "13 warn", "m", attributes{
				"kubelog.format": "zap", "kubelog.field.id": "17237436991929493444", "kubelog.field.f": 0.5, "kubelog.field.ok": true,
				"kubelog.field.no": nil, "kubelog.field.o": attributes{"a": []any{int64(1), "x"}}, "kubelog.field.huge": "1e999",
			}},
		},
		"typed record": {
			[]string{`2025-03-07 09:15:02.000000 W | etcdserver: read-only range request "key:\"/registry/minions/a\" " with result "range_response_count:1 size:52" took too long (1.5s) to execute`},
			summary{"2025-03-07T09:15:02Z", "13 warn", `read-only range request "key:\"/registry/minions/a\" " with result "range_response_count:1 size:52" took too long (1.5s) to execute`, attributes{
				"kubelog.format": "capnslog", "kubelog.logger": "etcdserver", "kubelog.assumed": "zone",
				"kubelog.record.type": "SlowApply", "kubelog.record.took_ns": int64(1500 * time.Millisecond), "kubelog.record.rejected": false,
				"kubelog.record.op": "range", "kubelog.record.key": "/registry/minions/a", "kubelog.record.resource": "nodes", "kubelog.record.name": "a",
				"kubelog.record.count_only": false, "kubelog.record.keys_only": false,
				"kubelog.record.response_count": int64(1), "kubelog.record.response_size": int64(52),
			}},
		},
		"logrus in syslog": {
			[]string{`Mar  7 09:15:02 cp-1 k3s[812]: time="2025-03-07T09:15:02Z" level=info msg="Starting k3s"`},
			summary{"2025-03-07T09:15:02Z", "9 info", "Starting k3s", attributes{
				"kubelog.format": "logrus", "host.name": "cp-1", "kubelog.program": "k3s", "process.pid": int64(812),
			}},
		},
		"panic with a blank line": {
			[]string{"panic: boom", "", "goroutine 1 [running]:", "main.main()"},
			summary{"", "22 panic", "panic: boom\n\ngoroutine 1 [running]:\nmain.main()", attributes{"kubelog.format": "gopanic", "kubelog.record.type": "Lifecycle", "kubelog.record.action": "panic", "kubelog.record.error": "boom"}},
		},
		"unknown text in CRI": {
			[]string{criOut + "F 2025-03-07T09:15:03.100200Z GET /"},
			summary{"2025-03-07T09:15:03.1002Z", "", "2025-03-07T09:15:03.100200Z GET /", attributes{"log.iostream": "stdout"}},
		},
		"unknown text in Docker": {
			[]string{`{"log":"GET /\n","stream":"stdout","time":"2025-03-07T09:15:03Z"}`},
			summary{"2025-03-07T09:15:03Z", "", "GET /", attributes{"log.iostream": "stdout"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Empty(t, cmp.Diff(c.want, summarise(parse(t, batchOf("a", c.lines...)))))
		})
	}
	t.Run("damaged", func(t *testing.T) {
		got := summarise(parse(t, batchOf("a", cut)))
		assert.Equal(t, "cut", got.Body)
		assert.Equal(t, cut, got.Attributes["log.record.original"])
		assert.NotEmpty(t, got.Attributes["kubelog.error"])
	})
}

func TestUnknownRecordsPassUnchanged(t *testing.T) {
	batch := batchOf("a",
		`10.0.0.1 - - [07/Mar/2025:09:15:02 +0000] "GET / HTTP/1.1" 200`, "",
		"Mar  7 09:15:02 cp-1 sshd[7]: Accepted publickey", "2025-03-07T09:15:02Z ready\r\n", `{"log":"mine"}`,
		"java.lang.Error\n\tat Main.main", "\xff", "a map", "bytes", header,
	)
	records := recordsOf(batch)
	records[7].Body().SetEmptyMap().PutStr("MESSAGE", header)
	records[8].Body().SetEmptyBytes().FromRaw([]byte(header))
	records[9].Attributes().PutStr("kubelog.format", "klog") // parsed by an earlier Collector
	for _, record := range records {
		record.SetTimestamp(1741338000e9)
		record.SetSeverityText("notice")
	}
	batch.ResourceLogs().At(0).SetSchemaUrl("resource schema")
	batch.ResourceLogs().At(0).ScopeLogs().At(0).SetSchemaUrl("scope schema")
	r, want := newRig(t), clone(batch)
	require.NoError(t, r.send(batch))
	require.Len(t, r.taken, 1)
	assertSameLogs(t, want, r.taken[0])
}

func TestYearAndZone(t *testing.T) {
	for name, c := range map[string]struct {
		received time.Time
		change   func(*Config)
		want     string
		assumed  any
	}{
		"from the receiver": {time.Date(2021, 3, 7, 4, 15, 3, 0, time.UTC), func(*Config) {}, "2021-03-07T04:15:02Z", nil},
		"a zone or a delay": {time.Date(2021, 3, 7, 14, 15, 3, 0, time.UTC), func(*Config) {}, "2021-03-07T14:15:02Z", "zone"},
		"from the settings": {time.Unix(0, 0), func(c *Config) {
			c.Year = 2023
			c.Timezone = "+05:30"
		}, "2023-03-07T03:45:02Z", nil},
		"assumed": {time.Unix(0, 0), func(*Config) {}, "1999-03-07T09:15:02Z", "year,zone"}, // the fake clock starts in 2000
	} {
		batch := batchOf("a", klogLine("m"))
		recordsOf(batch)[0].SetTimestamp(pcommon.NewTimestampFromTime(c.received))
		got := summarise(parse(t, batch, c.change))
		assert.Equal(t, c.want, got.Time, name)
		assert.Equal(t, c.assumed, got.Attributes["kubelog.assumed"], name)
	}
}

func TestGivenAttributesWin(t *testing.T) {
	batch := batchOf("a", header, step, end)
	first := recordsOf(batch)[0]
	first.Attributes().PutStr("code.file.path", "given")
	first.SetTraceID(pcommon.TraceID{1})
	first.SetObservedTimestamp(7)

	got := parse(t, batch, func(c *Config) { c.KeepOriginal = true })
	assert.Equal(t, "given", got.Attributes().AsRaw()["code.file.path"])
	assert.Equal(t, header+"\n"+step+"\n"+end, got.Attributes().AsRaw()["log.record.original"])
	assert.Equal(t, pcommon.TraceID{1}, got.TraceID())
	assert.Equal(t, pcommon.Timestamp(7), got.ObservedTimestamp())
}

func TestRequestLineIsLinkedByItsAuditID(t *testing.T) {
	got := parse(t, batchOf("a", klogLine(`"HTTP" verb="GET" URI="/readyz" latency="2ms" audit-ID="62ed598b-dfbd-4ac9-8924-d3f8057395a6" resp=200`)))
	assert.Equal(t, "62ed598bdfbd4ac98924d3f8057395a6", got.TraceID().String())
}

func TestOversizedValuesStayText(t *testing.T) {
	var members []string
	for i := range 200 {
		members = append(members, fmt.Sprintf(`"k%d":1`, i))
	}
	wide := strings.Join(members, ",")
	line := strings.TrimSuffix(zapLine("m"), "}") + "," + wide + `,"wide":{` + wide + `},"deep":[[[[[[[[[[1]]]]]]]]]]}`

	got := parse(t, batchOf("a", line))
	assert.Equal(t, uint32(202-128), got.DroppedAttributesCount())
	assert.Equal(t, line, got.Attributes().AsRaw()["log.record.original"])
	assert.Equal(t, "{"+wide+"}", got.Attributes().AsRaw()["kubelog.field.wide"])
	deep, _ := got.Attributes().Get("kubelog.field.deep")
	assert.Equal(t, `[[[[[[[["[[1]]"]]]]]]]]`, deep.AsString())
}
