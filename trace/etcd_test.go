package trace_test

import (
	"strings"
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
)

func etcdTrace(msg, fields string) string {
	return recordtest.Zap(msg, `"duration":"400ms","start":"2025-03-07T10:15:01.72+0100",`+fields)
}

var etcdCases = []traceCase{{
	name: "3.5", id: 77, start: "2025-03-07T09:15:01.72Z",
	log: etcdTrace("trace[77] range", `"detail":"{range_begin:/a; b c; range_end:; response_count:1; }","steps":[`+
		`"trace[77] 'agreement among raft nodes before linearized reading'  (duration: 240ms)",`+
		`"trace[77] 'range keys from bolt db' {req_type:range; range_begin:/a' (x)\u0000; } (duration: 156ms)"]`),
	spans: []string{
		`root "range" 0s..400ms 400ms own 4ms range_begin="/a; b c" range_end="" response_count="1"`,
		` step "agreement among raft nodes before linearized reading" 0s..240ms 240ms own 240ms`,
		` step "range keys from bolt db" 240ms..396ms 156ms own 156ms req_type="range" range_begin="/a' (x)\x00"`,
	},
}, {
	name: "3.7", id: 77,
	log:   etcdTrace("trace", `"trace_id":77,"operation":"put","detail":"","steps":["'get key's previous created_revision and leaseID'  (duration: 261.007µs)"]`),
	spans: []string{`root "put" 0s..400ms 400ms own 399.738993ms`, ` step "get key's previous created_revision and leaseID" 0s..261.007µs 261.007µs own 261.007µs`},
}, {
	name: "no steps", id: 77, log: etcdTrace("trace[77] compact", `"steps":[]`), spans: []string{`root "compact" 0s..400ms 400ms own 400ms`},
}, {
	name: "cut off before the steps", id: 77, partial: true,
	log: strings.TrimSuffix(etcdTrace("trace[77] compact", `"ste`), "}"), spans: []string{`root "compact" 0s..400ms 400ms own 400ms`},
}, {
	name: "a bad step", id: 77, partial: true, bad: "steps",
	log: etcdTrace("trace[77] put", `"steps":["what"]`), spans: []string{`root "put" 0s..400ms 400ms own 400ms`, ` step "what" 0s..0s 0s own 0s`},
}, {
	name: "no start", id: 77, partial: true, bad: "start",
	log:   recordtest.Zap("trace[77] put", `"duration":"1s","steps":["'a'  (duration: 300ms)"]`),
	spans: []string{`root "put" 1s own 700ms`, ` step "a" 300ms own 300ms`},
}, {
	name: "no duration", id: 77, partial: true, bad: "duration", log: recordtest.Zap("trace[77] put", ""), spans: []string{`root "put" 0s own 0s`},
}}

func TestEtcd(t *testing.T) { runCases(t, etcdCases) }
