package trace_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
)

// block returns the lines of a Trace block that was logged at 09:15:03.100.
func block(items ...string) string {
	return "I0307 09:15:03.100000       1 trace.go:236] Trace[42]: " + strings.Join(items, "\nTrace[42]: ")
}

const (
	times  = "(07-Mar-2025 09:15:02.400) (total time: 700ms):"
	header = `"Update" ` + times
	end    = "[700ms] [700ms] END"
)

var nested = block(
	`"Update" accept:application/json, */*,client:::1,verb:PUT `+times,
	`---"limitedReadBody succeeded" len:9000 20ms (09:15:02.420)`,
	`["GuaranteedUpdate etcd3" key:/secrets/ns1/s1,type:*core.Secret 670ms (09:15:02.430)`,
	` ---"Txn call completed" 600ms (09:15:03.040)]`,
	`---"Writing http response done" 60ms (09:15:03.100)`,
	`[700.31ms] [700.31ms] END`,
)

var blockCases = []traceCase{{
	name: "nested", log: nested, id: 42, start: "2025-03-07T09:15:02.4Z",
	spans: []string{
		`root "Update" 0s..700.31ms 700.31ms own 10.31ms accept="application/json, */*" client="::1" verb="PUT"`,
		` step "limitedReadBody succeeded" 0s..20ms 20ms own 20ms len="9000"`,
		` nested "GuaranteedUpdate etcd3" 30ms..640ms 670ms own 10ms key="/secrets/ns1/s1" type="*core.Secret"`,
		`  step "Txn call completed" 40ms..640ms 600ms own 600ms`,
		` step "Writing http response done" 640ms..700ms 60ms own 60ms`,
	},
}, {
	name: "a webhook within a step of storage", id: 42,
	log: block(header, `["GuaranteedUpdate etcd3" 700ms (09:15:02.400)`, ` ---"About to Encode" 500ms (09:15:02.900)`,
		` ---"Txn call completed" 190ms (09:15:03.090)]`, `["Call validating webhook" resource:/v1, Resource=pods 690ms (09:15:02.410)`,
		` ---"Request completed" 485ms (09:15:02.895)]`, end),
	spans: []string{
		`root "Update" 0s..700ms 700ms own 10ms`,
		` nested "GuaranteedUpdate etcd3" 0s..690ms 700ms own 0s`,
		`  step "About to Encode" 0s..500ms 500ms own 15ms`,
		`  step "Txn call completed" 500ms..690ms 190ms own 190ms`,
		` nested "Call validating webhook" 10ms..495ms 690ms own 0s resource="/v1, Resource=pods"`,
		`  step "Request completed" 10ms..495ms 485ms own 485ms`,
	},
}, {
	name: "a webhook without steps, within a step of storage", id: 42,
	log: block(header, `["GuaranteedUpdate etcd3" 700ms (09:15:02.400)`, ` ---"About to Encode" 550ms (09:15:02.950)`,
		` ---"Txn call completed" 140ms (09:15:03.090)]`, `["Call validating webhook" 690ms (09:15:02.410)]`, end),
	spans: []string{
		`root "Update" 0s..700ms 700ms own 10ms`,
		` nested "GuaranteedUpdate etcd3" 0s..690ms 700ms own 0s`,
		`  step "About to Encode" 0s..550ms 550ms own 10ms`,
		`  step "Txn call completed" 550ms..690ms 140ms own 140ms`,
		` nested "Call validating webhook" 10ms..550ms 690ms own 540ms`,
	},
}, {
	name: "the next step counts from a quick webhook that is not shown", id: 42,
	log: block(header, `["Call validating webhook" 700ms (09:15:02.400)]`, `---"Write to database call failed" 670ms (09:15:03.090)`, end),
	spans: []string{
		`root "Update" 0s..700ms 700ms own 10ms`,
		` nested "Call validating webhook" 0s..690ms 700ms own 690ms`,
		` step "Write to database call failed" 20ms..690ms 670ms own 0s`,
	},
}, {
	name: "at verbosity 4 a nested trace can be quick", id: 42,
	log: block(header, `---"About to List" 0ms (09:15:02.400)`, `["List etcd3" 700ms (09:15:02.400)]`, `---"Writing http response done" 699ms (09:15:03.100)`, end),
	spans: []string{
		`root "Update" 0s..700ms 700ms own 0s`,
		` step "About to List" 0s..0s 0s own 0s`,
		` nested "List etcd3" 0s..1ms 700ms own 1ms`,
		` step "Writing http response done" 1ms..700ms 699ms own 699ms`,
	},
}, {
	name: "a nested trace without steps ends where the next step starts", id: 42,
	log: block(header, `["List etcd3" 700ms (09:15:02.400)]`, `---"Writing http response done" 150ms (09:15:03.100)`, end),
	spans: []string{
		`root "Update" 0s..700ms 700ms own 0s`,
		` nested "List etcd3" 0s..550ms 700ms own 550ms`,
		` step "Writing http response done" 550ms..700ms 150ms own 150ms`,
	},
}, {
	name: "two close together, without indent", id: 42,
	log: block(header, `["a" 700ms (09:15:02.400)`, `["b" 600ms (09:15:02.500)`, `---"c" list:[x] 500ms (09:15:03.000)]]`, `---"d" 100ms (09:15:03.100)`, end),
	spans: []string{
		`root "Update" 0s..700ms 700ms own 0s`,
		` nested "a" 0s..600ms 700ms own 100ms`,
		`  nested "b" 100ms..600ms 600ms own 0s`,
		`   step "c" 100ms..600ms 500ms own 500ms list="[x]"`,
		` step "d" 600ms..700ms 100ms own 100ms`,
	},
}, {
	name: "seconds printed as 00", id: 42,
	log:   block(header, `---"a" 200ms (09:15:00.600)`, `---"b" 450ms (09:15:00.050)`, end),
	spans: []string{`root "Update" 0s..700ms 700ms own 50ms`, ` step "a" 0s..200ms 200ms own 200ms`, ` step "b" 200ms..650ms 450ms own 450ms`},
}, {
	name: "over midnight", id: 42, start: "2024-12-31T23:59:59.8Z",
	log: "I0101 00:00:00.500000 1 trace.go:236] Trace[42]: \"Get\" (31-Dec-2024 23:59:59.800) (total time: 700ms):\n" +
		"Trace[42]: ---\"a\" 600ms (00:00:00.400)\nTrace[42]: " + end,
	spans: []string{`root "Get" 0s..700ms 700ms own 100ms`, ` step "a" 0s..600ms 600ms own 600ms`},
}, {
	name: "local time inside JSON", id: 42, start: "2025-03-07T03:45:02.4Z",
	log:   fmt.Sprintf(`{"ts":1741319103100.2,"msg":%q,"v":0}`, "Trace[42]: "+header+"\nTrace[42]: ---\"a\" 600ms (09:15:03.000)\nTrace[42]: "+end+"\n"),
	spans: []string{`root "Update" 0s..700ms 700ms own 100ms`, ` step "a" 0s..600ms 600ms own 600ms`},
}, {
	name: "fields that look like more fields", id: 42,
	log: block(`"Get \"x\"" accept:a/b,v:1,audit-id:,url:/a,b:c,user-agent:Mozilla (X11) (KHTML, like Gecko),verb:EVIL,verb:GET `+times,
		"---\"failed\" len:195,err:a,b:c\nsecond line 700ms (09:15:03.100)", end),
	spans: []string{
		`root "Get \"x\"" 0s..700ms 700ms own 0s accept="a/b,v:1" audit-id="" url="/a,b:c" user-agent="Mozilla (X11) (KHTML, like Gecko),verb:EVIL" verb="GET"`,
		` step "failed" 0s..700ms 700ms own 700ms len="195" err="a,b:c\nsecond line"`,
	},
}, {
	name: "flat", id: 42, start: "2020-03-07T08:15:02.4Z",
	log: block(`"Get" url:/api (started: 2020-03-07 09:15:02.4 +0100 CET m=+61.5) (total time: 700.2ms):`,
		`[500.1ms] [500ms] Listing from https://etcd done`, `[700ms] [199.9ms] Writing http response done count:12`, `[700.2ms] [200µs] END`),
	spans: []string{
		`root "Get" 0s..700.2ms 700.2ms own 300µs url="/api"`,
		` step "Listing from https://etcd done" 100µs..500.1ms 500ms own 500ms`,
		` step "Writing http response done" 500.1ms..700ms 199.9ms own 199.9ms count="12"`,
	},
}, {
	name: "flat, with no END", id: 42, partial: true,
	log:   block(`"GuaranteedUpdate etcd3: *core.Node" (started: 2020-03-07 09:15:02.4 +0300 +03) (total time: 1m0.5s):`),
	spans: []string{`root "GuaranteedUpdate etcd3: *core.Node" 0s..1m0.5s 1m0.5s own 1m0.5s`},
}, {
	name: "no id", start: "2017-03-07T09:15:02.4Z",
	log:   recordtest.Klog("Trace \"Get /api\" (started 2017-03-07 09:15:02.4 +0000 UTC):\n[500ms] [500ms] About to write a response\n[700ms] [200ms] END"),
	spans: []string{`root "Get /api" 0s..700ms 700ms own 200ms`, ` step "About to write a response" 0s..500ms 500ms own 500ms`},
}, {
	name: "no id and no END", partial: true, bad: "step",
	log:   recordtest.Klog("Trace \"Get /api\" (started 2017-03-07 09:15:02.4 +0000 UTC):\n[500ms] [400ms] a\n[7"),
	spans: []string{`root "Get /api" 0s..500ms 500ms own 100ms`, ` step "a" 100ms..500ms 400ms own 400ms`},
}, {
	name: "the header is lost", id: 42, partial: true,
	log:   "Trace[42]:  ---\"a\" 600ms (09:15:03.040)]\nTrace[42]: ---\"b\" 650ms (09:15:03.090)\nTrace[42]: " + end,
	spans: []string{`root "" 700ms own 0s`, ` step "a" 600ms own 50ms`, ` step "b" 650ms own 650ms`},
}, {
	name: "the header is cut off", id: 42, partial: true, bad: "total time",
	log: block(`"Get" url:/api (07-Mar`), spans: []string{`root "Get" 0s own 0s url="/api (07-Mar"`},
}, {
	name: "a step is cut off", id: 42, partial: true, bad: "step",
	log: block(header, `---"a" 600ms (09:1`, end), spans: []string{`root "Update" 0s..700ms 700ms own 700ms`},
}}

func TestBlocks(t *testing.T) { runCases(t, blockCases) }
