package reading

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
)

// A managedAudit is one request as the apiserver would log it, and as the columns of a cloud's table.
type managedAudit struct {
	bare    string
	columns [][2]string // a path with dots, and its JSON
}

var (
	aksAudit = managedAudit{
		`{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Request","auditID":"a7","stage":"ResponseComplete","requestURI":"/api/v1/secrets?a=\"b\"",` +
			`"verb":"create","user":{"username":"ann"},"sourceIPs":["192.0.2.9"],"userAgent":"curl, 8","objectRef":{"resource":"secrets"},"responseStatus":{"code":201},` +
			`"requestObject":{"data":"hunter2"},"responseObject":"skipped-too-big-size-object","requestReceivedTimestamp":"2024-03-07T09:15:02.250000Z",` +
			`"stageTimestamp":"2024-03-07T09:15:03.000000Z","annotations":{"apiserver.latency.k8s.io/etcd":"700ms"}}`,
		[][2]string{
			{"TimeGenerated", `"` + receivedTime + `"`}, {"Level", `"Request"`}, {"AuditId", `"a7"`}, {"Stage", `"ResponseComplete"`},
			{"RequestUri", `"/api/v1/secrets?a=\"b\""`}, {"Verb", `"create"`}, {"User", `{"username":"ann"}`}, {"SourceIps", `["192.0.2.9"]`},
			{"UserAgent", `"curl, 8"`}, {"ObjectRef", `{"resource":"secrets"}`}, {"ResponseStatus", `{"code":201}`}, {"RequestObject", `{"data":"hunter2"}`},
			{"ResponseObject", `"skipped-too-big-size-object"`}, {"Annotations", `{"apiserver.latency.k8s.io/etcd":"700ms"}`},
			{"RequestReceivedTime", `"2024-03-07T09:15:02.25Z"`}, {"StageReceivedTime", `"` + receivedTime + `"`}, {"Type", `"AKSAuditAdmin"`},
		},
	}
	gkeAudit = managedAudit{
		`{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"a7","stage":"ResponseComplete","requestURI":"/apis/apps/v1/namespaces/shop/deployments/web/scale",` +
			`"verb":"patch","user":{"username":"ann"},"sourceIPs":["192.0.2.9"],"userAgent":"curl, 8",` +
			`"objectRef":{"resource":"deployments","namespace":"shop","name":"web","apiGroup":"apps","apiVersion":"v1","subresource":"scale"},` +
			`"responseStatus":{"status":"Failure","message":"Forbidden","code":403},"requestObject":{"data":"hunter2"},` +
			`"stageTimestamp":"2024-03-07T09:15:03.000000Z","annotations":{"authorization.k8s.io/decision":"forbid"}}`,
		[][2]string{
			{"insertId", `"x"`}, {"labels", `{"authorization.k8s.io/decision":"forbid"}`}, {"operation.id", `"a7"`},
			{"protoPayload.authenticationInfo.principalEmail", `"ann"`}, {"protoPayload.methodName", `"io.k8s.apps.v1.deployments.scale.patch"`},
			{"protoPayload.request", `{"data":"hunter2"}`}, {"protoPayload.requestMetadata.callerIp", `"192.0.2.9"`},
			{"protoPayload.requestMetadata.callerSuppliedUserAgent", `"curl, 8"`}, {"protoPayload.resourceName", `"apps/v1/namespaces/shop/deployments/web/scale"`},
			{"protoPayload.status.code", "7"}, {"protoPayload.status.message", `"Forbidden"`}, {"timestamp", `"` + receivedTime + `"`},
		},
	}
)

// object returns the columns as JSON, nested by their paths. With inStrings, each object or list is in a string.
func (a managedAudit) object(inStrings bool) string {
	top := object{}
	for _, column := range a.columns {
		parent, path := top, strings.Split(column[0], ".")
		for _, name := range path[:len(path)-1] {
			if parent[name] == nil {
				parent[name] = object{}
			}
			parent = parent[name].(object)
		}
		parent[path[len(path)-1]] = json.RawMessage(column[1])
		if inStrings {
			parent[path[len(path)-1]] = kubelog.JSONValue([]byte(column[1])).String()
		}
	}
	text, _ := json.Marshal(top) // it has only JSON and strings
	return string(text)
}

// carriers returns a log of so many copies of the request in each carrier.
func (a managedAudit) carriers(copies int) map[string]string {
	repeat := func(entry, separator string) string {
		return strings.TrimSuffix(strings.Repeat(entry+separator, copies), separator)
	}
	var names, heads, cells, quoted []string
	for _, column := range a.columns {
		text := kubelog.JSONValue([]byte(column[1])).String()
		names = append(names, `{"name":"`+column[0]+`"}`)
		quoted = append(quoted, jsonString(text))
		head := column[0]
		if clock, ok := strings.CutPrefix(text, "2024-03-07T0"); ok && head != "timestamp" { // as Azure's portal prints it
			head, text = head+" [UTC]", "3/7/2024, "+strings.TrimSuffix(clock, "Z")+" AM"
		}
		heads = append(heads, head)
		cells = append(cells, text)
	}
	asCSV := func(row []string) string {
		var b strings.Builder
		_ = csv.NewWriter(&b).WriteAll([][]string{row}) // a Builder does not fail
		return b.String()
	}
	return map[string]string{
		"lines":              repeat(a.object(false), "\n") + "\n",
		"an array":           indent("[" + repeat(a.object(false), ",") + "]"),
		"objects in strings": indent("[" + repeat(a.object(true), ",") + "]"),
		"indented objects":   repeat(indent(a.object(false)), ""),
		"rows under columns": fmt.Sprintf(`{"tables":[{"columns":[%s],"rows":[%s]}]}`, strings.Join(names, ","), repeat("["+strings.Join(quoted, ",")+"]", ",")),
		"CSV":                asCSV(heads) + repeat(asCSV(cells), ""),
	}
}

var managedAudits = map[string]managedAudit{"AKS": aksAudit, "GKE": gkeAudit}

func TestAManagedAuditLogGivesTheApiserversEvents(t *testing.T) {
	for cloud, a := range managedAudits {
		want := read(t, join(a.bare, a.bare), nil)
		want[0].Received, want[1].Received = receivedTime, receivedTime
		want = essence(want)
		for carrier, log := range a.carriers(2) {
			t.Run(cloud+"/"+carrier, func(t *testing.T) {
				logtest.Equal(t, want, essence(read(t, log, nil)))
				assertNoAllocations(t, &pass{log: []byte(log), reader: k3slog.NewReader(nil, nil)})
				redacted := new(kubelog.Redactor).Redact(recordtest.Events(log)[0])
				assert.NotContains(t, redacted.Raw.String(), "hunter2")
			})
		}
	}
}

func TestWhatGKEsEntriesSay(t *testing.T) {
	for payload, want := range map[string]string{
		`"methodName":"io.k8s.get","resourceName":"readyz"}`:                                                             "get /readyz  0 done",
		`"methodName":"io.k8s.get","resourceName":"api/v1"}`:                                                             "get /api/v1  0 done",
		`"methodName":"io.k8s.core.v1.namespaces.delete","resourceName":"core/v1/namespaces/shop","status":{}}`:          "delete /api/v1/namespaces/shop namespaces shop 0 done",
		`"methodName":"com.example.v1.gadgets.list","resourceName":"example.com/v1/gadgets","serviceName":"k8s.io"}`:     "list /apis/example.com/v1/gadgets gadgets.example.com 0 done",
		`"methodName":"io.k8s.core.v1.nodes.watch","resourceName":"core/v1/nodes"},"operation":{"first":true}`:           "watch /api/v1/nodes nodes 0",
		`"methodName":"io.k8s.core.v1.nodes.create","response":{"code":422},"status":{"code":3},"resourceName":"a"}`:     "create /a  422 done",
		`"methodName":"io.k8s.core.v1.nodes.create","resourceName":"core/v1/nodes/a","status":{"code":14,"message":""}}`: "create /api/v1/nodes/a nodes a 503 done",
	} {
		var a klog.Audit
		require.NoError(t, a.Parse(recordtest.Event(t, `{"insertId":"x","protoPayload":{`+payload+`,"timestamp":"`+receivedTime+`"}`)), payload)
		got := fmt.Sprint(a.Verb, " ", a.URI, " ", a.Object, " ", a.Status)
		if a.Done() {
			got += " done"
		}
		assert.Equal(t, want, got)
		assert.False(t, a.HasTook)
	}
	const ofGoogle = `{"insertId":"x","protoPayload":{"methodName":"google.container.v1.ClusterManager.UpdateCluster","serviceName":"container.googleapis.com"}}`
	assert.Equal(t, []string{"1 plain: " + ofGoogle}, outline(read(t, ofGoogle, nil)))
}

// rebuiltLogs returns a log of each kind whose records have to be put together again, with so many of them.
func rebuiltLogs(records int) map[string]string {
	logs := map[string]string{}
	for cloud, a := range managedAudits {
		for carrier, log := range a.carriers(records) {
			logs[cloud+" in "+carrier] = log
		}
	}
	for name, layout := range parsedLayouts {
		entries := parsedLog(layout)
		logs[name] = join(slices.Repeat(entries, 1+records/len(entries))[:records]...) + "\n"
	}
	return logs
}
