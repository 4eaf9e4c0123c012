package kubelogprocessor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

const criErr, criOut = "2025-03-07T09:15:03.100200Z stderr ", "2025-03-07T09:15:03.100200Z stdout "

func TestStreamsAreKeptApart(t *testing.T) {
	for name, change := range map[string]func(plog.Logs){
		"file":     func(b plog.Logs) { recordsOf(b)[0].Attributes().PutStr("log.file.path", "b") },
		"iostream": func(b plog.Logs) { recordsOf(b)[0].Attributes().PutStr("log.iostream", "stdout") },
		"resource": func(b plog.Logs) { b.ResourceLogs().At(0).Resource().Attributes().PutStr("host.name", "b") },
		"scope":    func(b plog.Logs) { b.ResourceLogs().At(0).ScopeLogs().At(0).Scope().SetName("b") },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(t *testing.T, r *rig) {
				r.feed("a", header)
				other := batchOf("a", "of another stream")
				change(other)
				want := clone(other)
				require.NoError(t, r.send(other))
				require.Len(t, r.taken, 1, "the open block holds nothing back")
				assertSameLogs(t, want, r.taken[0])

				r.feed("a", step)
				r.feed("a", end)
				assert.Equal(t, []string{"of another stream", block}, r.bodies())
			})
		})
	}
}

func assertSameLogs(t *testing.T, want, got plog.Logs) {
	t.Helper()
	var m plog.JSONMarshaler
	a, err := m.MarshalLogs(want)
	require.NoError(t, err)
	b, err := m.MarshalLogs(got)
	require.NoError(t, err)
	assert.JSONEq(t, string(a), string(b))
}

func TestOrderOfResourceAttributesDoesNotMatter(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		keys := []string{"k8s.pod.name", "k8s.node.name"}
		for _, line := range []string{header, step, end} {
			batch := batchOf("a", line)
			for _, key := range keys {
				batch.ResourceLogs().At(0).Resource().Attributes().PutStr(key, key)
			}
			require.NoError(t, r.send(batch))
			slices.Reverse(keys)
		}
		assert.Equal(t, []string{block}, r.bodies())
	})
}

func TestPodIsNamedByThePath(t *testing.T) {
	const uid = "0f3a6c1e-7d52-4b8e-9a41-5c2d8e6b7f90"
	pod := map[string]any{
		"k8s.namespace.name": "kube-system", "k8s.pod.name": "given", "k8s.pod.uid": uid,
		"k8s.container.name": "etcd", "k8s.container.restart_count": int64(0),
	}
	for path, want := range map[string]map[string]any{
		"/var/log/pods/kube-system_etcd-cp-1_" + uid + "/etcd/0.log":                 pod,
		"/var/log/pods/kube-system_etcd-cp-1_" + uid + "/etcd/0.log.20250307-091502": pod,
		`C:\var\log\pods\kube-system_etcd-cp-1_` + uid + `\etcd\0.log`:               pod,
		"/var/log/my_own_logs/etcd/0.log":                                            {"k8s.pod.name": "given"},
	} {
		r, batch := newRig(t), batchOf(path, zapLine("one"))
		batch.ResourceLogs().At(0).Resource().Attributes().PutStr("k8s.pod.name", "given")
		require.NoError(t, r.send(batch))
		assert.Equal(t, want, r.taken[0].ResourceLogs().At(0).Resource().Attributes().AsRaw(), path)
	}
}

func TestRecordKeepsWhatItsFirstLineCameWith(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		for i, line := range []string{
			criErr + "F " + header, criOut + "P pla", criErr + "F " + step, criOut + "F in", criErr + "F " + end,
			criErr + "F ", criErr + "F " + zapLine("last"),
		} {
			batch := batchOf("a", line)
			recordsOf(batch)[0].Attributes().PutInt("log.file.record_number", int64(i+1))
			require.NoError(t, r.send(batch))
		}
		var numbers []any
		for _, record := range r.records() {
			numbers = append(numbers, record.Attributes().AsRaw()["log.file.record_number"])
		}
		assert.Equal(t, []string{block, "plain", "last"}, r.bodies())
		assert.Equal(t, []any{int64(1), int64(2), int64(7)}, numbers)
	})
}

func TestIdleRecordIsFlushed(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		time.Sleep(time.Second / 2)
		r.feed("a", klogLine("one"))
		for range 5 {
			time.Sleep(time.Second)
			r.feed("a", "\tmore")
		}
		assert.Empty(t, r.bodies())
		time.Sleep(2 * time.Second)
		assert.Equal(t, []string{"one" + strings.Repeat("\n\tmore", 5)}, r.bodies())

		time.Sleep(forgetAfter)
		require.NoError(t, r.processor.lock(t.Context()))
		defer r.processor.unlock()
		assert.Empty(t, r.processor.streams.byKey)
		assert.Zero(t, r.processor.streams.weight)
	})
}

func TestQuietStderrOfABusyFileIsFlushed(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.feed("a", criErr+"F "+klogLine("one"))
		for range 4 {
			time.Sleep(700 * time.Millisecond)
			r.feed("a", criOut+"F busy")
		}
		assert.Equal(t, []string{"one", "busy", "busy", "busy", "busy"}, r.bodies())
	})
}

func TestEndlessRecordIsSplitAndNotCut(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		lines := slices.Repeat([]string{"\tmain.go:7 +0x1d"}, 1000)
		lines[500] = "\t" + strings.Repeat("x", 20<<10)
		r.feed("a", klogLine("dump"))
		r.feed("a", lines...)
		assert.Equal(t, "dump\n"+strings.Join(lines, "\n"), strings.Join(r.bodies(), "\n"))
	}, func(c *Config) { c.MaxRecordBytes = 8 << 10 })
}

func TestStateIsBoundedAsPodsComeAndGo(t *testing.T) {
	const limit = 8 << 20
	for name, c := range map[string]struct {
		pods, steps int
		step        string
	}{
		"short records": {5000, 3, step},
		"long records":  {300, 17, step + strings.Repeat(" ", 4<<10)},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(t *testing.T, r *rig) {
				sent := 0
				r.answerWith(func(_ context.Context, batch plog.Logs) error {
					sent += batch.LogRecordCount()
					r.taken = nil // or the heap would count it
					return nil
				})
				before := heapBytes()
				for i := range c.pods {
					path := fmt.Sprintf("/var/log/pods/shop_job-%d_%032x/main/0.log", i, i)
					r.feed(path, criErr+"F "+header)
					for range c.steps {
						r.feed(path, criErr+"F "+c.step)
					}
				}
				assert.Less(t, heapBytes()-before, int64(limit))
				assert.Greater(t, c.pods-sent, c.pods/30, "the latest pods still have their blocks open")
				r.stop()
				assert.Equal(t, c.pods, sent)
			}, func(c *Config) {
				c.MaxRecordBytes = 1 << 20
				c.MaxStateBytes = limit
			})
		})
	}
}

func TestLeastRecentlyUsedStreamIsEvicted(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.feed("a", header)
		r.feed("b", klogLine("evicted"))
		r.feed("a", step)
		r.feed("c", klogLine("open"))
		r.feed("a", end)
		assert.Equal(t, []string{"evicted", block}, r.bodies())
	}, func(c *Config) {
		c.MaxRecordBytes = 4 << 10
		c.MaxStateBytes = 3 * streamCost
	})
}

func heapBytes() int64 {
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

// However the lines are batched, they give one record for each event of one Assembler.
// A Reader would also know exports and logs that are newest first, which a stream of lines is not.
func FuzzBatching(f *testing.F) {
	f.Add(strings.Join([]string{header, zapLine("a"), step, end, "plain", klogLine("b"), "\tc"}, "\n"), uint8(1))
	f.Add(strings.Join([]string{criErr + "P " + header, criOut + "P x", criErr + "F ", criErr + "F " + end}, "\n"), uint8(2))
	f.Add(`{"log":"panic: x\n","stream":"stderr"}`+"\nMar  7 09:15:02 cp-1 k3s[7]: "+klogLine(`"a" b="\xff"`), uint8(0))
	cases, err := filepath.Glob("../../../testdata/cases/*/*.log")
	require.NoError(f, err)
	require.NotEmpty(f, cases)
	for _, path := range cases {
		log, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(string(log), uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		lines := slices.DeleteFunc(strings.Split(text, "\n"), func(s string) bool { return strings.TrimSpace(s) == "" })
		if len(lines) > 200 {
			t.Skip("more than the processor keeps open")
		}
		events := 0
		a := kubelog.NewAssembler(new(k3slog.Decoder), nil, func(*kubelog.Event) { events++ })
		for _, line := range lines {
			a.Push(&kubelog.Line{Text: kubelog.Text(line)})
		}
		a.Flush()
		r := newRig(t, func(c *Config) { c.FlushInterval = time.Hour })
		for chunk := range slices.Chunk(lines, int(size)+1) {
			r.feed("a", chunk...)
		}
		r.stop()
		assert.Len(t, r.records(), events)
		assert.Zero(t, r.processor.streams.weight)
	})
}
