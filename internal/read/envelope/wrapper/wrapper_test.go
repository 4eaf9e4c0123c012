package wrapper

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// describe returns the message, the time and the names that are there, between bars.
func describe(text string) string {
	var e Entry
	e.Read([]byte(text))
	if !e.HasMessage() {
		return "no message"
	}
	message := e.AppendMessage(nil)
	parts := []string{string(message)}
	if t, lacks := e.Time(message); lacks != stamp.NoTime {
		parts = append(parts, t.UTC().Format("Jan 2 15:04:05.999999"))
	}
	for r := Host; r <= Stream; r++ {
		if len(e.Text(r)) > 0 {
			parts = append(parts, string(e.Text(r)))
		}
	}
	if !e.Evident() {
		parts = append(parts, "in doubt")
	}
	if e.IsPartial(message) {
		parts = append(parts, "partial")
	}
	if e.Problem() != "" {
		parts = append(parts, e.Problem()+string(e.Unread()))
	}
	return strings.Join(parts, "|")
}

const (
	iso  = `"2025-03-07T09:15:02.25Z"`
	when = "|Mar 7 09:15:02.25"
	gke  = `"timestamp":` + iso + `,"resource":{"labels":{"component_name":"apiserver"}},"sourceLocation":{"file":"a.go","line":"7"}}`
)

var entries = map[string]string{
	`{"log":"m","stream":"stderr","time":` + iso + `}`:            "m" + when + "|stderr|partial",
	`{"date":1741338902.25,"stream":"stderr","_p":"F","log":"m"}`: "m" + when + "|stderr",
	`{"time":` + iso + `,"logtag":"P","message":"m"}`:             "m" + when + "|partial",

	`{"log":"m","message":"merged","kubernetes":{"host":"h","namespace_name":"n","pod_name":"p","container_name":"c","labels":{"pod":"x"}}}`: "m|h|n|p|c",
	`{"kubernetes":{"pod_name":"p","pod_namespace":"n","pod_node_name":"h"},"host":"vector-0","message":"m","timestamp":` + iso + `}`:        "m" + when + "|h|n|p",
	`{"_source":{"log":{"offset":1},"message":"m","kubernetes":{"pod":{"name":"p"}},"host":{"name":"h"}}}`:                                   "m|h|p",
	`{"_index":"i","fields":{"@timestamp":[` + iso + `],"message":["m"],"kubernetes.pod.name":["p"]}}`:                                       "m\n" + when + "|p",
	`{"message":"m","nodeName":"h","namespace":"n","podName":"p","containerName":"c"}`:                                                       "m|h|n|p|c",
	`{"category": "k", "properties": {"log": "m", "stream": "stderr", "pod": "p"}, "time": ` + iso + `}`:                                     "m" + when + "|k|p|stderr",

	`{"pod": "p", "container": "c", "message": {"level":"info"}}`:               `{"level":"info"}|p|c`,
	`{"@timestamp":"2025-03-07 09:15:02.250","@message":"m","@logStream":"s"}`:  "m" + when + "|s",
	`{"TimeGenerated":` + iso + `,"Level":"INFO","Message":"m","PodName":"p"}`:  "m" + when + "|p",
	`{"labels":{"pod":"p","job":"j"},"line":"m","timestamp":` + iso + `}`:       "m" + when + "|p",
	`{"line":"m","timestamp":"1741338902250000000","fields":{"message":"no"}}`:  "m" + when,
	`{"preview":false,"result":{"_raw":"m","_time":` + iso + `,"host":"h"}}`:    "m" + when + "|h",
	`{"jsonPayload":{"MESSAGE":"m","_HOSTNAME":"h","SYSLOG_IDENTIFIER":"k"}}`:   "m|h|k",
	`{"jsonPayload":{"level":"info","msg":"m"},"insertId":"x"}`:                 `{"level":"info","msg":"m"}`,
	`{"textPayload":"m","labels":{"compute.googleapis.com/resource_name":"h"}}`: "m|h",

	`{"jsonPayload":{"message":"m","pid":"11"},"severity":"WARNING",` + gke:           "W0307 09:15:02.250000      11 a.go:7] m" + when + "|apiserver",
	`{"textPayload":"m","severity":"CRITICAL",` + gke:                                 "F0307 09:15:02.250000       0 a.go:7] m" + when + "|apiserver",
	`{"textPayload":"I0307 09:15:02.250000 1 a.go:7] m","severity":"ERROR",` + gke:    "I0307 09:15:02.250000 1 a.go:7] m" + when + "|apiserver",
	`{"message":"m","timestamp":` + iso + `,"user":"ann"}`:                            "m" + when + "|in doubt",
	`{"message":"m","time":"07/03/2025 09:15:02"}`:                                    "m",
	`{"message":"I0307 09:15:02.250000 1 a.go:7] m","time":"07/03/2025 09:15:02.25"}`: "I0307 09:15:02.250000 1 a.go:7] m" + when,

	`{"kubernetes":{"pod_name":"p"},"log":"cut`: "cut|p|JSON is cut off",
	`{"log":"m\n"}{"log":"n"}`:                  "m\n|text follows the JSON{\"log\":\"n\"}",
	`{"status":{"message":"m"}}`:                "no message",
	`{"line":7,"log":null}`:                     "no message",
	`{"log":{"cut":`:                            "no message",
}

func TestEntries(t *testing.T) {
	for text, want := range entries {
		assert.Equal(t, want, describe(text), text)
	}
}

func TestAnEntryForgetsTheLastMessage(t *testing.T) {
	var e Entry
	for _, c := range [][2]string{{`{"log":"a\tb"}`, "a\tb"}, {`{"log":"c"}`, "c"}} {
		e.Read([]byte(c[0]))
		require.Equal(t, c[1], string(e.AppendMessage(nil)))
	}
}

func TestEveryPathIsFound(t *testing.T) {
	for _, r := range &table {
		for role, paths := range r {
			for path := range strings.SplitSeq(paths, ", ") {
				path = strings.ReplaceAll(path, `\.`, ".")
				assert.True(t, ColumnNamed([]byte(path)).Key().Has(role), path)
			}
		}
	}
	assert.Less(t, len(byFoldedPath), len(slots)/4, "the hash table is too full")
	assert.LessOrEqual(t, len(table), 32, "a row is a bit")
}

func TestParseTime(t *testing.T) {
	for text, want := range map[string]string{
		"2025-03-07 09:15:02 UTC":        "2025-03-07T09:15:02Z",
		"1741338902250":                  "2025-03-07T09:15:02.25Z",
		"1.74133890225e+18":              "2025-03-07T09:15:02.25Z",
		"3/7/2025, 9:15:02.250 PM":       "2025-03-07T21:15:02.25Z, no zone",
		"3/7/2025 12:15:02\u202fAM":      "2025-03-07T00:15:02Z, no zone",
		"7.3.2025 09:15":                 "2025-03-07T09:15:00Z, no zone",
		"17/03/2025, 09:15:02":           "2025-03-17T09:15:02Z, no zone",
		"2025/03/07 9:15:02,25":          "2025-03-07T09:15:02.25Z, no zone",
		"Mar 7, 2025 @ 09:15:02.250":     "2025-03-07T09:15:02.25Z, no zone",
		"7 Mar 2025 09:15:02":            "2025-03-07T09:15:02Z, no zone",
		"07/03/2025, 09:15:02":           "",
		"2/30/2025, 9:15:02 AM":          "",
		"1.74134E+12":                    "",
		"2025-03-07T09:15:02Z and words": "",
	} {
		got := ""
		if at, lacks := ParseTime([]byte(text), 0); lacks != stamp.NoTime {
			got = at.UTC().Format(time.RFC3339Nano) + map[stamp.Lacks]string{stamp.NoZone: ", no zone"}[lacks]
		}
		assert.Equal(t, want, got, text)
	}
}

// FuzzEntry holds the fast path against the slow one.
func FuzzEntry(f *testing.F) {
	for text := range entries {
		f.Add(text)
	}
	f.Add(fmt.Sprintf(`{"_PID":"1","MESSAGE":%q,"a":"\u0041\b"}`, strings.Repeat(`a"\`, 40)))
	f.Add(`{"__REALTIME_TIMESTAMP":"1741338902250001","":"","MESSAGE":"a\tb\/"}`)
	f.Add(`{` + strings.Repeat(`"a":"\n","b":"c",`, 20) + strings.Repeat(`"d":"e",`, 32) + `"log":"a\"b\n","time":"\\"}`)
	f.Fuzz(func(t *testing.T, text string) {
		var slow string
		fastpath.Without(func() { slow = describe(text) })
		require.Equal(t, slow, describe(text))
	})
}
