package reading

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/trace"
)

// eachEventOfTheTestData calls do with events that have records of every type.
func eachEventOfTheTestData(t *testing.T, do func(*kubelog.Event)) {
	t.Helper()
	cases, err := filepath.Glob("../../../testdata/cases/*/*.log")
	require.NoError(t, err)
	others, err := filepath.Glob("../../../testdata/*.log")
	require.NoError(t, err)
	r := k3slog.NewReader(nil, in2024())
	for _, path := range append(cases, others...) {
		r.Reset(bytes.NewReader(readFile(t, path)))
		for e, err := range r.All() {
			require.NoError(t, err, path)
			do(e)
		}
	}
}

// describe returns all that can be read of a record.
func describe(r kubelog.Record) string {
	text := fmt.Sprintf("%+v", r)
	if a, ok := r.(*klog.Audit); ok {
		text += a.RequestBody().String() + a.ResponseBody().String()
	}
	return text
}

func plainCopy(r kubelog.Record) kubelog.Record {
	c := reflect.New(reflect.TypeOf(r).Elem())
	c.Elem().Set(reflect.ValueOf(r).Elem())
	return c.Interface().(kubelog.Record)
}

func TestEveryWayToKeepARecord(t *testing.T) {
	var records k3slog.Records
	ways := map[string]func(*kubelog.Event, kubelog.Record) kubelog.Record{
		"a clone": func(_ *kubelog.Event, r kubelog.Record) kubelog.Record { return kubelog.CloneRecord(r) },
		"a plain copy, parsed from a cloned event": func(e *kubelog.Event, r kubelog.Record) kubelog.Record {
			_ = r.Parse(e.Clone())
			return plainCopy(r)
		},
		"what Records returns for a cloned event": func(e *kubelog.Event, _ kubelog.Record) kubelog.Record {
			r, _ := records.Parse(e.Clone())
			return r
		},
	}
	for name, keep := range ways {
		t.Run(name, func(t *testing.T) {
			var kept []kubelog.Record
			var said []string
			types := map[string]bool{}
			eachEventOfTheTestData(t, func(e *kubelog.Event) {
				if r, _ := records.Parse(e); r != nil {
					types[r.RecordType()] = true
					said = append(said, describe(r))
					kept = append(kept, keep(e, r))
				}
			})
			for i, r := range kept {
				require.Equal(t, said[i], describe(r))
			}
			for r := range records.All() {
				assert.True(t, types[r.RecordType()], "the test data has no %s", r.RecordType())
			}
		})
	}
}

func TestACopyOfARecordOutlastsTheNextParse(t *testing.T) {
	var records k3slog.Records
	others := map[string]*kubelog.Event{}
	eachEventOfTheTestData(t, func(e *kubelog.Event) {
		r, _ := records.Parse(e)
		if r == nil {
			return
		}
		copied, said := plainCopy(r), describe(r)
		if other := others[r.RecordType()]; other != nil {
			other.Arena = e.Arena // so that its text and its lists follow those of e
			_ = r.Parse(other)
		}
		require.Equal(t, said, describe(copied))
		others[r.RecordType()] = e.Clone()
	})
}

func TestGoCmpComparesEventsAndRecordsAsTheyAre(t *testing.T) {
	var records k3slog.Records
	sameError := cmp.Comparer(func(a, b error) bool { return a == b })
	eachEventOfTheTestData(t, func(e *kubelog.Event) {
		clone := e.Clone()
		if len(e.Fields) == 0 {
			clone.Fields = e.Fields // which may be empty, and not nil
		}
		require.Empty(t, cmp.Diff(e, clone, sameError))
		if r, _ := records.Parse(e); r != nil {
			fromClone, _ := records.Parse(clone)
			require.Empty(t, cmp.Diff(r, fromClone))
			require.Empty(t, cmp.Diff(r, kubelog.CloneRecord(r)))
		}
	})
}

func TestSeveralGoroutinesParseOneClone(t *testing.T) {
	var clones []*kubelog.Event
	eachEventOfTheTestData(t, func(e *kubelog.Event) { clones = append(clones, e.Clone()) })
	var said [3][]string
	var group sync.WaitGroup
	for i := range said {
		group.Go(func() {
			var records k3slog.Records
			for _, e := range clones {
				if r, _ := records.Parse(e); r != nil {
					said[i] = append(said[i], describe(r))
				}
			}
		})
	}
	group.Wait()
	assert.NotEmpty(t, said[0])
	assert.Equal(t, [3][]string{said[0], said[0], said[0]}, said)
}

var (
	slowInZap      = recordtest.Zap("apply request took too long", `"took":"1s","prefix":"read-only range ","request":"key:\"/registry/pods/shop/web-0\" "`)
	slowInCapnslog = recordtest.Capnslog(`read-only range request "key:\"/registry/pods/shop/web-0\" " with result "size:5" took too long (1s) to execute`)
)

func TestTheRaceDetectorOverwritesWhatHasExpired(t *testing.T) {
	if !arena.Overwrites {
		t.Skip("needs the race detector")
	}
	sources := map[string]func(line string, use func(*kubelog.Event)){
		"Reader": func(line string, use func(*kubelog.Event)) {
			for e, err := range k3slog.NewReader(strings.NewReader(line), nil).All() {
				assert.NoError(t, err)
				use(e)
			}
		},
		"Assembler": func(line string, use func(*kubelog.Event)) {
			a := kubelog.NewAssembler(new(k3slog.Decoder), nil, use)
			a.Push(&kubelog.Line{Text: kubelog.Text(line)})
			a.Flush()
		},
	}
	for name, read := range sources {
		for _, line := range []string{slowInZap, slowInCapnslog} {
			var slow etcdlog.SlowApply
			var message, joined kubelog.Text
			joiner := etcdlog.NewJoiner(func(r *etcdlog.SlowRequest) { joined = r.Request.Key.Raw })
			read(line, func(e *kubelog.Event) {
				require.NoError(t, errors.Join(slow.Parse(e), joiner.Add(e)))
				require.Equal(t, "web-0", slow.Request.Key.Name.String())
				message = e.Message
			})
			joiner.Flush()
			for _, kept := range []kubelog.Text{message, slow.Request.Key.Raw, joined} {
				assert.Contains(t, kept.String(), "use-Clone", name)
			}
		}
	}
}

func TestRecordsOfADecodersOwnEventAllocateNothing(t *testing.T) {
	var d k3slog.Decoder
	var e kubelog.Event
	var records k3slog.Records
	for _, line := range [][]byte{[]byte(slowInCapnslog), []byte(recordtest.Klog(`Trace[1]: "Get" url:/api (07-Mar-2025 09:15:01.000) (total time: 900ms):`))} {
		var found kubelog.Record
		assert.Zero(t, allocations(func() {
			for range 1000 {
				_ = d.Decode(line, &e)
				found, _ = records.Parse(&e)
			}
		}))
		assert.NotNil(t, found)
	}
}

func TestMatchesDropsNoRecordAndPassesOnErrors(t *testing.T) {
	log := strings.Join([]string{slowInZap, recordtest.Zap("other", ""), strings.Replace(slowInZap, `"1s"`, `"long"`, 1), slowInCapnslog, ""}, "\n")
	r := k3slog.NewReader(io.MultiReader(strings.NewReader(log), iotest.ErrReader(io.ErrClosedPipe)), nil)
	var matches []*kubelog.Match[etcdlog.SlowApply]
	var errs []error
	for m, err := range kubelog.Matches[etcdlog.SlowApply](r.All()) {
		matches = append(matches, m)
		errs = append(errs, err)
	}
	require.Equal(t, []error{nil, nil, nil, io.ErrClosedPipe}, errs)
	var got []string
	for _, m := range matches[:3] {
		got = append(got, fmt.Sprint(m.Event.Line, " ", m.Record.Request.Key.Name, " ", m.Record.Took, " ", m.Problem))
	}
	assert.Equal(t, []string{"1 web-0 1s <nil>", `3 web-0 0s line 3: bad took "long"`, "4 web-0 1s <nil>"}, got)
	assert.Nil(t, matches[3])
}

func TestASecondLoopOverAReaderGoesOnWhereTheFirstStopped(t *testing.T) {
	r := k3slog.NewReader(strings.NewReader(strings.Repeat(slowInZap+"\n", 3)), nil)
	var lines []int64
	for range 4 {
		for m, err := range kubelog.Matches[etcdlog.SlowApply](r.All()) {
			assert.NoError(t, err)
			lines = append(lines, m.Event.Line)
			break
		}
	}
	assert.Equal(t, []int64{1, 2, 3}, lines)
}

// ownRecord inherits a Clone that would lose its own field.
type ownRecord struct {
	etcdlog.SlowApply
	Note string
}

func TestCloneRecordRefusesATypeWithoutItsOwnClone(t *testing.T) {
	assert.Nil(t, kubelog.CloneRecord(nil))
	assert.PanicsWithValue(t, "kubelog: CloneRecord needs the method Clone() *reading.ownRecord of *reading.ownRecord", func() {
		kubelog.CloneRecord(new(ownRecord))
	})
}

func TestSlogPrintsARecordByItsAttrs(t *testing.T) {
	var slow etcdlog.SlowApply
	require.NoError(t, slow.Parse(recordtest.Event(t, slowInZap)))
	var tr trace.Trace
	require.NoError(t, tr.Parse(recordtest.Event(t, recordtest.Klog(`Trace[1]: "Get" audit-id:a7 (07-Mar-2025 09:15:01.220) (total time: 900ms):`))))
	for want, values := range map[string][]any{
		"r.type=SlowApply r.took_ns=1s r.op=range r.key=/registry/pods/shop/web-0 ":                          {slow, &slow},
		"r.type=Trace r.id=1 r.audit_id=a7 r.operation=Get r.start=2025-03-07T09:15:01.220Z r.took_ns=900ms": {tr, &tr},
	} {
		for _, value := range values {
			var out strings.Builder
			slog.New(slog.NewTextHandler(&out, nil)).Info("found", "r", value)
			assert.Contains(t, out.String(), want)
		}
	}
}

func TestSlogPrintsNoBodyWithAMatch(t *testing.T) {
	const line = `{"kind":"Event","apiVersion":"audit.k8s.io/v1","auditID":"a7","requestObject":{"data":"hunter2"}}`
	var out strings.Builder
	for m, err := range kubelog.Matches[klog.Audit](klog.NewReader(strings.NewReader(line), nil).All()) {
		assert.NoError(t, err)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("found", "m", m)
	}
	assert.Contains(t, out.String(), `"m":{"record":{"type":"Audit","audit_id":"a7"`)
	assert.NotContains(t, out.String(), "hunter2")
}

func TestARecordOfARedactedEventLastsAsLongAsThat(t *testing.T) {
	var log string
	for i := range 3 {
		log += recordtest.Klog(fmt.Sprintf(`"HTTP" verb="GET" URI="/api/v1/nodes/n%d?token=hunter2" latency="1s" resp=200`+"\n", i))
	}
	var redactor kubelog.Redactor
	var kept []klog.HTTPRequest
	for e, err := range k3slog.NewReader(strings.NewReader(log), nil).All() {
		assert.NoError(t, err)
		var current, lasting klog.HTTPRequest
		require.NoError(t, current.Parse(redactor.Redact(e)))
		require.NoError(t, lasting.Parse(redactor.Redact(e.Clone())))
		other := recordtest.Event(t, recordtest.Klog("a long line with another password=hunter2 in it, which is redacted"))
		other.Arena = e.Arena
		redactor.Redact(other)
		assert.Empty(t, cmp.Diff(lasting, current))
		kept = append(kept, lasting)
	}
	require.Len(t, kept, 3)
	for i, r := range kept {
		assert.Equal(t, fmt.Sprintf("/api/v1/nodes/n%d?token=[redacted]", i), r.URI.String())
	}
}

func TestParsingACloneLeavesTheRecordOfTheCurrentEvent(t *testing.T) {
	var records k3slog.Records
	r := k3slog.NewReader(strings.NewReader(strings.Replace(slowInZap, "web-0", "web-1", 1)), nil)
	require.True(t, r.Scan())
	current, _ := records.Parse(r.Event())
	_, _ = records.Parse(recordtest.Event(t, slowInZap))
	assert.Equal(t, "web-1", current.(*etcdlog.SlowApply).Request.Key.Name.String())
}

func TestEveryRecordCanBeSentWithGob(t *testing.T) {
	for r := range new(k3slog.Records).All() {
		if _, isTrace := r.(*trace.Trace); !isTrace { // whose fields are Values
			assert.NoError(t, gob.NewEncoder(io.Discard).Encode(r), r.RecordType())
		}
	}
}
