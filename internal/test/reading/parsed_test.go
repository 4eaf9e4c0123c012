package reading

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

// parsedLayouts are the ways in which shippers hold a JSON record that they have parsed. KEYS stands for
// its members, RECORD for all of it, TYPED for it as OpenTelemetry's map, and TIME for receivedTime.
var parsedLayouts = map[string]string{
	"Fluent Bit's Merge_Log":     `{"date":1709802903.0,"stream":"stderr","_p":"F",KEYS,"kubernetes":{"pod_name":"node-a","labels":{"a":"b"}}}`,
	"Fluent Bit's parser filter": `{KEYS,"stream":"stderr","kubernetes":{"pod_name":"node-a","container_name":"etcd"}}`,
	"Fluentd for Elasticsearch":  `{KEYS,"kubernetes":{"pod_name":"node-a","labels":{"a":"` + strings.Repeat("b", 300) + `"}},"@timestamp":TIME}`,
	"Fluent Bit's Merge_Log_Key": `{"time":TIME,"stream":"stderr","log_processed":RECORD,"kubernetes":{"pod_name":"node-a"}}`,
	"Vector":                     `{"file":"/var/log/a.log",KEYS,"kubernetes":{"pod_name":"node-a"},"source_type":"kubernetes_logs","timestamp":TIME}`,
	"a Kibana hit":               `{"_index":"i","_id":"1","_source":{"@timestamp":TIME,KEYS,"kubernetes.pod_name":"node-a"},"sort":[1]}`,
	"Filebeat's keys_under_root": `{"@timestamp":TIME,"ecs":{"version":"8"},"log":{"offset":7},KEYS,"input":{"type":"log"},"kubernetes":{"pod":{"name":"node-a"}}}`,
	"Elastic Agent in a hit":     `{"_index":"i","_source":{"kubernetes":{"audit":RECORD,"pod":{"name":"node-a"}},"log":{"file":{"path":"a"}},"@timestamp":TIME}}`,
	"Datadog":                    `{"id":"1","attributes":{"timestamp":TIME,"tags":["pod_name:node-a"],"message":"","attributes":RECORD}}`,
	"OpenTelemetry":              `{"timeUnixNano":"0","observedTimeUnixNano":"1709802903000000000","body":TYPED,"attributes":[{"key":"k8s.pod.name","value":{"stringValue":"node-a"}}]}`,
}

func parsedBy(layout, record string) string {
	return strings.NewReplacer("KEYS", record[1:len(record)-1], "RECORD", record, "TYPED", typed(record), "TIME", jsonString(receivedTime)).Replace(layout)
}

// typed returns a JSON value as OpenTelemetry has it.
func typed(value string) string {
	v := kubelog.JSONValue([]byte(value))
	var parts []string
	for key, member := range v.Members() {
		parts = append(parts, fmt.Sprintf(`{"key":%s,"value":%s}`, jsonString(key.String()), typed(spelling(member))))
	}
	for elem := range v.Elems() {
		parts = append(parts, typed(spelling(elem)))
	}
	_, isInteger := v.Int64()
	switch v.Kind() {
	case kubelog.KindObject:
		return `{"kvlistValue":{"values":[` + strings.Join(parts, ",") + "]}}"
	case kubelog.KindArray:
		return `{"arrayValue":{"values":[` + strings.Join(parts, ",") + "]}}"
	case kubelog.KindString:
		return `{"stringValue":` + value + "}"
	case kubelog.KindNumber:
		if isInteger {
			return `{"intValue":"` + value + `"}`
		}
		return `{"doubleValue":` + value + "}"
	case kubelog.KindBool:
		return `{"boolValue":` + value + "}"
	}
	return "{}"
}

func spelling(v kubelog.Value) string {
	if v.Kind() == kubelog.KindString {
		return jsonString(v.String())
	}
	return v.String()
}

// jsonRecords returns a record of each JSON format, and one whose fields have the names of a shipper's keys.
func jsonRecords() []string {
	all := []string{`{"ts":1709802902000.431,"caller":"a.go:7","msg":"Bound","v":0,"pod":{"name":"web-0"},"node":"other","namespace":"shop","service":"web"}`}
	for _, r := range records {
		if text := fill(r.text, "text"); json.Valid([]byte(text)) && !strings.Contains(text, `": `) {
			all = append(all, text)
		}
	}
	return all
}

func parsedLog(layout string) (entries []string) {
	for _, record := range jsonRecords() {
		entries = append(entries, parsedBy(layout, record))
	}
	return entries
}

func TestAParsedRecordGivesTheEventOfItsLine(t *testing.T) {
	want := essence(read(t, join(jsonRecords()...), in2024()))
	require.Greater(t, len(want), 4)
	for name, layout := range parsedLayouts {
		t.Run(name, func(t *testing.T) {
			entries := parsedLog(layout)
			array := "[" + strings.Join(entries, ",") + "]"
			for _, log := range []string{join(entries...), array, indent(array), indent(`{"stream":{"node":"a"},"hits":` + array + "}")} {
				got := read(t, log, in2024())
				for _, e := range got {
					require.Equal(t, []string{"node-a", "", ""}, []string{e.Origin.Pod, e.Origin.Namespace, e.Origin.Program}, e.Raw)
					require.NotEqual(t, "other", e.Origin.Host)
				}
				logtest.Equal(t, want, essence(got))
				assertNoAllocations(t, &pass{log: []byte(log), reader: k3slog.NewReader(nil, nil)})
			}
		})
	}
}

func TestAWrapperDropsItsKeysOnlyForTheLogsLine(t *testing.T) {
	const (
		when       = `"@timestamp":"` + receivedTime + `"`
		zapKeys    = `"level":"warn","ts":"` + receivedTime + `","caller":"a.go:7"`
		zap        = `{` + zapKeys + `,"took":"1s","msg":"slow"}`
		ownKeys    = `{` + when + `,"agent":{"type":"filebeat"},"log":{"offset":7},"user":"ann","action":"login"}`
		audit      = `{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"a7","stage":"ResponseComplete","verb":"list","stageTimestamp":"` + receivedTime + `"}`
		ownFields  = `{"level":"error","msg":"m","tag":"1.27","stream":"orders","host":"db-1","tags":["x"]}`
		ownMarks   = `{"date":1709802903,"level":"info","msg":"m","ecs":{"cluster":"a"},"source_type":"s3","file":"f","kubernetes":{"namespace":"a","last_error":"b"}}`
		quoting    = `{` + when + `,"@version":"1","text":"failed","upstream":{"level":"info","msg":"ok"}}`
		ownRequest = `{"message":"request","Verb":"GET","RequestUri":"/x","time":"` + receivedTime + `","err":"boom"}`
		ownVersion = `{` + zapKeys + `,"msg":"m","kubernetes":{"git_version":"v1"}}`
	)
	for name, c := range map[string]struct{ entry, wantRaw string }{
		"an object that says where a line is from": {ownKeys, ownKeys},
		"a field with the name of a mark":          {ownVersion, ownVersion},
		"a program's JSON under log":               {`{"log":{"a":1},"stream":"stderr",` + when + `}`, `{"a":1}`},
		"a wrapper under log":                      {`{"log":{"log":"m\n","stream":"stdout"},"_index":"i","region":"north"}`, "m"},
		"a message that was moved":                 {`{` + when + `,` + zapKeys + `,"took":"1s","message":"slow","kubernetes":{"pod_name":"a"}}`, zap},
		"a message that was copied":                {`{` + when + `,"message":"slow",` + zap[1:], zap},
		"a line beside what was parsed from it":    {`{` + when + `,"message":"the line",` + zapKeys + `,"msg":"a part","kubernetes":{"pod_name":"a"}}`, `{"message":"the line",` + zapKeys + `,"msg":"a part"}`},
		"a line beside a record in another object": {`{"log":"the line","kubernetes":{"pod_name":"a"},"parsed":` + zap + `}`, "the line"},
		"a summary beside an audit event":          {`{` + when + `,"message":"a list","kubernetes":{"audit":` + audit + `}}`, audit},
		"Datadog without a message":                {`{"id":"1","attributes":{"timestamp":"` + receivedTime + `","service":"a","attributes":` + audit + `}}`, audit},
		"Kibana's fields with a prefix": {
			`{"_index":"i","fields":{"@timestamp":["` + receivedTime + `"],"agent.id":["7"],` + strings.NewReplacer(`":`, `":[`, `,"`, `],"kubernetes.audit.`, `{"`, `"kubernetes.audit.`, `}`, `]}}`).Replace(audit), audit,
		},
		"a program that writes for Elasticsearch": {`{` + when + `,"@version":"1",` + ownFields[1:], ownFields},
		"fields with the names of marks":          {ownMarks, ownMarks},
		"a program that quotes a record":          {quoting, quoting},
		"a program with keys of AKS's":            {ownRequest, ownRequest},
		"Kibana's fields": {
			`{"_index":"i","fields":{"@timestamp":["` + receivedTime + `"],"level":["warn"],"level.keyword":["warn"],"ts":["` + receivedTime + `"],"caller":["a.go:7"],"took":["1s"],"msg":["slow"]}}`, zap,
		},
	} {
		events := read(t, c.entry, nil)
		require.Len(t, events, 1, name)
		assert.Equal(t, c.wantRaw, events[0].Raw, name)
		assert.Empty(t, events[0].Err, name)
	}
}

func TestAParsedRecordThatIsCutOffSaysSo(t *testing.T) {
	entry := parsedBy(parsedLayouts["Fluent Bit's Merge_Log"], zapStart+`"slow","took":"1s"}`)
	events := read(t, entry[:strings.Index(entry, `1s"`)], nil)
	require.Len(t, events, 1)
	assert.Equal(t, "slow", events[0].Message)
	assert.Contains(t, events[0].Err, "cut off")
}

func TestATimeThatCannotBeReadGivesWayToTheNext(t *testing.T) {
	for _, times := range []string{`"time":"soon","date":"2001-02-03T04:05:06Z","@timestamp":TIME`, `"@timestamp":TIME,"time":""`, `"time":"` + receivedTime + ` "`} {
		events := read(t, parsedBy(`{"log":"m","kubernetes":{},`+times+"}", "{}"), nil)
		assert.Equal(t, receivedTime, events[0].Received, times)
	}
}
