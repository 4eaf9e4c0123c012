package etcdlog_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
)

var epoch = recordtest.Time("2025-03-07T09:15:00Z")

// A period is the time that a line reports, in microseconds since epoch. The line
// is logged at its end.
type period struct{ from, to int64 }

func (p period) start() time.Time    { return epoch.Add(time.Duration(p.from) * time.Microsecond) }
func (p period) end() time.Time      { return epoch.Add(time.Duration(p.to) * time.Microsecond) }
func (p period) took() time.Duration { return p.end().Sub(p.start()) }

func (p period) line(msg, format string, args ...any) string {
	return fmt.Sprintf(`{"level":"warn","ts":%q,"msg":%q,%s}`, p.end().Format(time.RFC3339Nano), msg, fmt.Sprintf(format, args...))
}

func (p period) apply(prefix, request string) string {
	return p.line("apply request took too long", `"took":"%v","prefix":%q,"request":"%s","response":"range_response_count:1 size:96"`, p.took(), prefix, request)
}

func (p period) trace(operation, detail string, steps ...string) string {
	list, _ := json.Marshal(append([]string{}, steps...))
	return p.line("trace[7] "+operation, `"detail":"{%s}","duration":"%v","start":%q,"steps":%s`, detail, p.took(), p.start().Format(time.RFC3339Nano), list)
}

func (p period) stats(method, content string) string {
	return p.line("request stats", `"start time":%q,"time spent":"%v","remote":"192.0.2.11:41822","response type":"/etcdserverpb.%s",%s,"request content":"%s"`,
		p.start().Format(time.RFC3339Nano), p.took(), method, measured, content)
}

func (p period) readApply(key string) string { return p.apply("read-only range ", `key:\"`+key+`\" `) }
func (p period) readTrace(key string) string {
	return p.trace("range", "range_begin:"+key+"; range_end:; ")
}
func (p period) readStats(key string) string { return p.stats("KV/Range", `key:\"`+key+`\" `) }

func writeText(key string) string {
	return `compare:<target:MOD key:\"` + key + `\" mod_revision:5 > success:<> failure:<>`
}

func (p period) writeApply(key string) string {
	return p.apply("", "header:<ID:9 > txn:<"+writeText(key)+">")
}
func (p period) writeStats(key string) string { return p.stats("KV/Txn", writeText(key)) }
func (p period) writeTrace(revision int, steps ...string) string {
	return p.trace("transaction", fmt.Sprintf("read_only:false; response_revision:%d; ", revision), steps...)
}

func joinEvents(events []*kubelog.Event) (requests []*etcdlog.SlowRequest) {
	j := etcdlog.NewJoiner(func(r *etcdlog.SlowRequest) { requests = append(requests, r.Clone()) })
	for _, e := range events {
		e = e.Clone()
		_ = j.Add(e)
		for _, f := range e.Fields {
			clear(f.Value.Text()) // as a Reader would reuse it
		}
	}
	j.Flush()
	return requests
}

func joinLines(lines ...string) []*etcdlog.SlowRequest {
	return joinEvents(recordtest.Events(strings.Join(lines, "\n")))
}

func TestJoinerMergesLines(t *testing.T) {
	whole, list := period{0, 500_000}, `key:\"/registry/pods/\" range_end:\"/registry/pods0\" limit:1 `
	got := joinLines(
		period{40, 499_000}.line("apply request took too long", `"took":"498ms","prefix":"read-only range ","request":"%s","response":"range_response_count:1 size:96","error":"oops"`, list),
		period{20, 499_500}.trace("range", "range_begin:/registry/pods/; range_end:/registry/pods0; response_count:1; response_revision:11; ",
			"trace[7] 'range keys from bolt db'  (duration: 490ms)"),
		whole.stats("KV/Range", list),
	)
	recordtest.Equal(t, []*etcdlog.SlowRequest{{
		ApplyLine: 1, TraceLine: 2, StatsLine: 3,
		Start: whole.start(), End: whole.end(), Took: 500 * ms, ApplyTook: 498 * ms,
		Request:  etcdlog.Request{Op: etcdlog.OpRange, Key: allPods, RangeEnd: text("/registry/pods0"), Limit: 1},
		Response: etcdlog.Response{Count: 1, Size: 96}, Revision: 11,
		Steps: []etcdlog.Step{{Name: "range keys from bolt db", Took: 490 * ms}},
		Error: text("oops"), Remote: text("192.0.2.11:41822"),
	}}, got, "")
	require.Equal(t, int64(1), got[0].Line())
}

func TestAClonedRequestOutlastsItsPlace(t *testing.T) {
	got := joinLines(
		period{0, 400_000}.readApply("/registry/pods/shop/web"),
		period{6_000_000, 6_400_000}.readTrace("/registry/pods/bank/app"), // takes the memory of the first
	)
	require.Len(t, got, 2)
	for i, want := range []string{"pods shop web", "pods bank app"} {
		key := &got[i].Request.Key
		require.Equal(t, want, fmt.Sprint(key.Resource, " ", key.Namespace, " ", key.Name))
	}
}

func TestJoinerGroupsLines(t *testing.T) {
	inner := period{40, 400_000}
	middle := period{20, 400_100}
	outer := period{0, 400_200}
	on := func(host, line string) string { return "2025-03-07T09:15:01+00:00 " + host + " etcd[1]: " + line }
	for name, c := range map[string]struct {
		lines []string
		want  [][3]int64 // the apply, trace and stats line of each request
	}{
		"other keys": {
			[]string{inner.readApply("/a"), middle.readTrace("/b"), outer.readStats("/c")}, [][3]int64{{1, 0, 0}, {0, 2, 0}, {0, 0, 3}},
		},
		"other operations": {
			[]string{inner.apply("", "header:<ID:9 > lease_revoke:<id:ff>"), middle.writeTrace(2)}, [][3]int64{{1, 0, 0}, {0, 2, 0}},
		},
		"other members": {
			[]string{on("a", inner.readApply("/a")), on("b", middle.readTrace("/a")), on("a", outer.readStats("/a"))}, [][3]int64{{1, 0, 3}, {0, 2, 0}},
		},
		"other times": {
			[]string{inner.readApply("/a"), period{500_000, 900_000}.readTrace("/a")}, [][3]int64{{1, 0, 0}, {0, 2, 0}},
		},
		"two reads of one key": {
			[]string{period{200_040, 400_000}.readApply("/a"), inner.readApply("/a"), middle.readTrace("/a"), period{200_020, 400_150}.readTrace("/a"), outer.readStats("/a")},
			[][3]int64{{1, 4, 0}, {2, 3, 5}},
		},
		"txns are told apart by their starts": {
			[]string{middle.writeTrace(2), period{220, 400_100}.writeTrace(3), period{200, 400_200}.writeStats("/b"), period{0, 403_000}.writeStats("/a")},
			[][3]int64{{0, 1, 4}, {0, 2, 3}},
		},
		"a write goes with its key, not with the next trace": {
			[]string{period{200_000, 400_000}.writeApply("/b"), middle.writeTrace(3), outer.writeStats("/a"), period{120, 400_300}.writeTrace(2), period{100, 400_400}.writeStats("/b")},
			[][3]int64{{1, 4, 5}, {0, 2, 3}},
		},
		"or with the trace that did the work": {
			[]string{period{200_000, 400_000}.writeApply("/b"), middle.writeTrace(2, "'process raft request'  (duration: 400ms)"),
				middle.writeTrace(3, "'process raft request'  (duration: 200ms)", "'compare'  (duration: 199ms)")},
			[][3]int64{{1, 3, 0}, {0, 2, 0}},
		},
		"or with the lowest revision": {
			[]string{period{200_000, 400_000}.writeApply("/b"), middle.writeTrace(3), middle.writeTrace(2)}, [][3]int64{{1, 3, 0}, {0, 2, 0}},
		},
		"a txn that timed out has no trace": {
			[]string{period{5_000_000, 5_200_000}.writeTrace(2), period{0, 7_000_000}.writeStats("/a")}, [][3]int64{{0, 1, 0}, {0, 0, 2}},
		},
		"a compaction": {
			[]string{inner.apply("", "header:<ID:9 > compaction:<revision:8 > "), middle.trace("compact", "revision:7; "), middle.trace("compact", "revision:8; ")},
			[][3]int64{{1, 3, 0}, {0, 2, 0}},
		},
		"a lease": {
			[]string{inner.apply("", "header:<ID:9 > lease_grant:<ttl:15-second id:ff>"), outer.stats("Lease/LeaseGrant", "")}, [][3]int64{{1, 0, 2}},
		},
		"a key that is not UTF-8": {
			[]string{inner.readApply(`/\\377`), middle.readTrace(`/\ufffd`), outer.readStats(`/\\xff`)}, [][3]int64{{1, 2, 3}},
		},
		"times to the millisecond": {
			[]string{period{-900, 400_000}.readApply("/a"), period{0, 400_100}.readTrace("/a")}, [][3]int64{{1, 2, 0}},
		},
		"no times": {
			[]string{"apply entries took too long [612ms for 8 entries]", "apply entries took too long [612ms for 8 entries]"}, [][3]int64{{1, 0, 0}, {2, 0, 0}},
		},
		"lines that are no slow requests": {
			[]string{
				middle.trace("linearizableReadLoop", "readStateIndex:6; "), inner.line("failed to apply request", `"took":"9µs","request":""`),
				strings.Replace(period{0, 900}.readStats("/a"), "warn", "debug", 1),
			}, nil,
		},
	} {
		var got [][3]int64
		for _, r := range joinLines(c.lines...) {
			got = append(got, [3]int64{r.ApplyLine, r.TraceLine, r.StatsLine})
		}
		require.Equal(t, c.want, got, name)
	}
}

func TestJoinerYieldsAsTimePasses(t *testing.T) {
	var yielded int
	j := etcdlog.NewJoiner(func(*etcdlog.SlowRequest) { yielded++ })
	add := func(line string) error { return j.Add(recordtest.Event(t, line)) }
	require.NoError(t, add(period{0, 400_000}.readApply("/a")))
	require.Equal(t, kubelog.ErrFormat, add(period{0, 5_000_000}.line("other", `"n":1`)))
	require.Equal(t, kubelog.ErrFormat, add("I0307 11:15:00.000000 1 a.go:1] in another zone"))
	require.Zero(t, yielded)
	require.Equal(t, kubelog.ErrFormat, add(period{0, 6_000_000}.line("other", `"n":1`)))
	require.Equal(t, 1, yielded)

	require.ErrorContains(t, add(zapLine("apply request took too long", `"took":"long"`)), `bad took "long"`)
	j.Flush()
	require.Equal(t, 2, yielded)
}

func TestABusyJoinerYieldsInOrderWithinTenSeconds(t *testing.T) {
	for _, members := range []int64{1, 2, 5} {
		for _, step := range []int64{20_000, 150_000, 199_000, 1_000_000} {
			var yielded int64
			j := etcdlog.NewJoiner(func(r *etcdlog.SlowRequest) {
				require.Equal(t, strconv.FormatInt(yielded, 10), string(r.Request.Key.Name))
				yielded++
			})
			for i := range int64(700) {
				e := recordtest.Event(t, period{i * step, i*step + 400_000}.readApply("/registry/pods/"+strconv.FormatInt(i, 10)))
				e.Origin.PID = int(i % members)
				require.NoError(t, j.Add(e))
				require.Greater(t, yielded, i-10_000_000/step-2*members, "%d members, a line every %d µs", members, step)
				require.LessOrEqual(t, yielded, max(i-5_000_000/step, 0), "%d members, a line every %d µs", members, step)
			}
		}
	}
}

func TestJoinerIsBounded(t *testing.T) {
	var yielded, longest int
	j := etcdlog.NewJoiner(func(r *etcdlog.SlowRequest) {
		yielded, longest = yielded+1, max(longest, len(r.Request.Key.Raw), len(r.Request.Key.Resource), len(r.Steps))
	})
	e := recordtest.Event(t, period{0, 400_000}.trace("range", "range_begin:/registry/"+strings.Repeat("k", 3000)+"; ",
		slices.Repeat([]string{"'compare'  (duration: 1ms)"}, 40)...))
	for i := range 3000 {
		e.Origin.PID = i
		require.NoError(t, j.Add(e))
	}
	require.Equal(t, 3000-2048, yielded)
	j.Flush()
	require.Equal(t, 3000, yielded)
	require.Equal(t, 1024, longest)
}

// In a whole log of 3.5, each request has a trace, and each line is used once.
func TestJoinerOnRealLog(t *testing.T) {
	events := recordtest.File(t, "etcd.log")
	var want, got []int64
	for _, e := range events {
		if m := string(e.Message); m == "apply request took too long" || m == "request stats" || strings.HasSuffix(m, "] range") || strings.HasSuffix(m, "] transaction") {
			want = append(want, e.Line)
		}
	}
	requests := joinEvents(events)
	for _, r := range requests {
		require.NotZero(t, r.TraceLine, "line %d", r.Line())
		got = append(got, r.ApplyLine, r.TraceLine, r.StatsLine)
	}
	require.NotEmpty(t, want)
	require.ElementsMatch(t, want, slices.DeleteFunc(got, func(line int64) bool { return line == 0 }))
	require.True(t, slices.IsSortedFunc(requests, func(a, b *etcdlog.SlowRequest) int { return cmp.Compare(a.Line(), b.Line()) }))
}

func replay(events []*kubelog.Event) func() {
	j := etcdlog.NewJoiner(func(*etcdlog.SlowRequest) {})
	return func() {
		for _, e := range events {
			_ = j.Add(e)
		}
		j.Flush()
	}
}

func TestJoinerDoesNotAllocate(t *testing.T) {
	run := replay(recordtest.File(t, "etcd.log"))
	for range 50 { // until each reused request has held long texts
		run()
	}
	require.Zero(t, testing.AllocsPerRun(20, run))
}

func BenchmarkJoiner(b *testing.B) {
	events := recordtest.File(b, "etcd.log")
	var size int64
	for _, e := range events {
		size += int64(len(e.Raw))
	}
	b.SetBytes(size)
	b.ReportAllocs()
	for run := replay(events); b.Loop(); {
		run()
	}
}

func TestJoinerNeedsNoLineNumbers(t *testing.T) {
	log := strings.Join([]string{period{100, 200_000}.readApply("/a"), period{50, 200_050}.readTrace("/a"), period{0, 200_100}.readStats("/a")}, "\n")
	var events []*kubelog.Event
	for r := etcdlog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		e := r.Event().Clone()
		e.Line = 0
		events = append(events, e)
	}
	requests := joinEvents(events)
	require.Len(t, requests, 1)
	require.Equal(t, []int64{-1, -1, -1}, []int64{requests[0].ApplyLine, requests[0].TraceLine, requests[0].StatsLine})
}

func TestTickYieldsWhatHasWaitedForFiveSeconds(t *testing.T) {
	var yielded []string
	j := etcdlog.NewJoiner(func(r *etcdlog.SlowRequest) {
		yielded = append(yielded, fmt.Sprint(r.Request.Key, " ", r.TraceLine != 0))
	})
	now := time.Date(2031, 1, 1, 0, 0, 0, 0, time.UTC) // the log is years older
	wait := func(d time.Duration, lines ...string) {
		for _, line := range lines {
			require.NoError(t, j.Add(recordtest.Event(t, line)))
		}
		j.Tick(now)
		now = now.Add(d)
		j.Tick(now)
	}
	p := period{0, 400_000}
	wait(4999*time.Millisecond, p.readApply("/a"))
	require.Empty(t, yielded)
	wait(time.Millisecond, p.readTrace("/a"), p.readApply("/b"))
	require.Equal(t, []string{"/a true"}, yielded)
	wait(4999 * time.Millisecond)
	require.Equal(t, []string{"/a true", "/b false"}, yielded)
}
