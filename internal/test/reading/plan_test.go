package reading

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/eventjson"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

func zapAt(time string) string { return `{"level":"info","ts":"` + time + `","msg":"m"}` + "\n" }

func survey(t *testing.T, src io.Reader) kubelog.Plan {
	t.Helper()
	plan, err := k3slog.NewReader(nil, &kubelog.Options{Now: now}).Survey(src)
	require.NoError(t, err)
	return plan
}

func TestWhatAPlanSays(t *testing.T) {
	const early, middle, late = "2024-03-07T09:15:02+01:00", "2024-03-07T09:15:03+01:00", "2024-03-07T09:15:04+01:00"
	type said struct {
		NewestFirst, CanCut        bool
		First, Last, Assumed, Zone string
	}
	for name, c := range map[string]struct {
		log  string
		want said
	}{
		"a small log":        {"prose\n" + zapAt(early) + zapAt(late) + zapAt(middle), said{CanCut: true, First: early, Last: middle, Zone: "+01:00"}},
		"a long one":         {strings.Repeat(zapAt(early), 1000), said{CanCut: true, First: early, Zone: "+01:00"}},
		"newest first":       {zapAt(late) + zapAt(middle) + zapAt(early), said{NewestFirst: true, First: late, Last: early, Zone: "+01:00"}},
		"under a manifest":   {"apiVersion: v1\nkind: Pod\n" + zapAt(late) + zapAt(middle) + zapAt(early), said{NewestFirst: true, First: late, Last: early, Zone: "+01:00"}},
		"UTF-16":             {encodings["UTF-16LE"](zapAt(early)), said{First: early, Last: early, Zone: "+01:00"}},
		"an export":          {"time,message\n" + early + ",m\n", said{First: early, Last: early}},
		"a count of seconds": {`{"level":"info","ts":1709799302,"msg":"m"}`, said{CanCut: true, First: "2024-03-07T08:15:02Z", Last: "2024-03-07T08:15:02Z"}},
		"klog":               {header + "m", said{CanCut: true, First: "2027-03-07T09:15:02.000431Z", Last: "2027-03-07T09:15:02.000431Z", Assumed: "year,zone"}},
		"a zone that is told late": {
			strings.Repeat(early+" stdout F text\n", 2000) + zapAt(late) + strings.Repeat(late+" stdout F text\n", 100),
			said{CanCut: true, First: early, Zone: "+01:00"},
		},
	} {
		p := survey(t, strings.NewReader(c.log))
		got := said{p.NewestFirst, p.CanCut, logtest.Stamp(p.First), logtest.Stamp(p.Last), p.Assumed.String(), ""}
		if p.Location != nil {
			got.Zone = p.First.In(p.Location).Format("Z07:00")
		}
		assert.Equal(t, c.want, got, name)
		assert.Empty(t, p.WhyNoLog, name)
	}
}

func TestASurveyFindsALogAfterMuchOtherText(t *testing.T) {
	prose := strings.Repeat("the build goes on\n", 10_000)
	for name, log := range map[string]string{
		"indented":                      "    " + header + "m\n",
		"like a line that is no record": "0000-00-00T00:00:00Z started\n" + strings.Repeat("2024-03-07T09:15:02Z started\n", 16),
	} {
		assert.Empty(t, survey(t, strings.NewReader(prose+log)).WhyNoLog, name)
	}
}

func TestASurveyReadsLittleOfALog(t *testing.T) {
	for _, line := range []string{zapAt(receivedTime), receivedTime + " stdout F text\n"} {
		src := &counted{ReadSeeker: strings.NewReader(strings.Repeat(line, 50_000))}
		survey(t, src)
		assert.Less(t, src.bytes, 300<<10, line)
	}
}

func TestASurveyEndsWhereItsSourceIsIdleOrFails(t *testing.T) {
	log := zapAt(receivedTime)
	assert.Equal(t, receivedTime, survey(t, io.MultiReader(strings.NewReader(log), iotest.ErrReader(kubelog.ErrIdle))).Last.Format(time.RFC3339))
	_, err := k3slog.NewReader(nil, nil).Survey(io.MultiReader(strings.NewReader(log), iotest.ErrReader(io.ErrClosedPipe)))
	assert.Equal(t, io.ErrClosedPipe, err)
}

func TestAPlanSparesAStreamItsLookahead(t *testing.T) {
	log := reversed(ticking(syslogFile.carry(everyRecord(), "node-a")))
	plan := survey(t, chunked{strings.NewReader(log), 100})
	r := k3slog.NewReader(nil, in2024())
	r.ResetWithPlan(chunked{strings.NewReader(log), 100}, &plan)
	assert.True(t, r.NewestFirst())
	r.ResetWithPlan(strings.NewReader(log), nil)
	logtest.Equal(t, read(t, log, in2024()), scanAll(r))
}

func TestEveryPrintedEventIsKnownForOne(t *testing.T) {
	p := eventjson.Printer{AddPattern: true}
	log := podPrefix.carry(timestamps.carry(everyRecord()+"\n"+zapStart, ""), "node-a")
	for r := k3slog.NewReader(strings.NewReader(log), &kubelog.Options{Source: "a"}); r.Scan(); {
		var out strings.Builder
		require.NoError(t, p.Print(&out, r.Event()))
		assert.Equal(t, "events that kubelog has written", survey(t, strings.NewReader(indent(out.String()))).WhyNoLog, out.String())
	}
}

func TestALineOfProseThatEndedEarlyIsNotRepeated(t *testing.T) {
	r := k3slog.NewReader(strings.NewReader("first ha"), nil)
	require.Len(t, scanAll(r), 1)
	require.NoError(t, r.Resume(strings.NewReader("first half\n"), r.Checkpoint()))
	require.True(t, r.Scan())
	assert.Equal(t, "lf", r.Event().Message.String())
}

func TestScanFailsAfterASurvey(t *testing.T) {
	r := k3slog.NewReader(nil, nil)
	_, err := r.Survey(strings.NewReader(strings.Repeat(zapAt("2024-03-07T09:15:02Z"), 1000)))
	require.NoError(t, err)
	assert.False(t, r.Scan())
	assert.ErrorContains(t, r.Err(), "ResetWithPlan")
}
