package kubelogprocessor

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.uber.org/zap"
)

const (
	header = `I0307 09:15:03.100000       1 trace.go:236] Trace[42]: "Get" url:/api/v1/nodes/a (07-Mar-2025 09:15:02.400) (total time: 700ms):`
	step   = `Trace[42]: ---"About to write a response" 690ms (09:15:03.090)`
	end    = `Trace[42]: [700.31ms] [700.31ms] END`

	// The bodies of the record that has the first one, two or three of those lines.
	blockHeader = `Trace[42]: "Get" url:/api/v1/nodes/a (07-Mar-2025 09:15:02.400) (total time: 700ms):`
	blockSoFar  = blockHeader + "\n" + step
	block       = blockSoFar + "\n" + end
)

// klogLine returns a record that stays open until the next.
func klogLine(msg string) string { return "I0307 09:15:02.000000       1 main.go:7] " + msg }

// zapLine returns a record that is complete at once.
func zapLine(msg string) string {
	return `{"level":"info","ts":"2025-03-07T09:15:02Z","msg":"` + msg + `"}`
}

// batchOf returns lines as the file-log receiver sends them.
func batchOf(path string, lines ...string) plog.Logs {
	batch := plog.NewLogs()
	records := batch.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	for _, line := range lines {
		record := records.AppendEmpty()
		record.Body().SetStr(line)
		record.Attributes().PutStr("log.file.path", path)
	}
	return batch
}

func recordsOf(batches ...plog.Logs) (records []plog.LogRecord) {
	for _, batch := range batches {
		for _, rl := range batch.ResourceLogs().All() {
			for _, sl := range rl.ScopeLogs().All() {
				for _, record := range sl.LogRecords().All() {
					records = append(records, record)
				}
			}
		}
	}
	return records
}

// A rig is a running processor, and the consumer after it.
type rig struct {
	t         *testing.T
	processor *logsProcessor
	mutates   bool

	mu     sync.Mutex
	answer func(context.Context, plog.Logs) error
	taken  []plog.Logs
}

func newRig(t *testing.T, changes ...func(*Config)) *rig {
	t.Helper()
	cfg := defaultConfig()
	for _, change := range changes {
		change(cfg)
	}
	require.NoError(t, cfg.Validate())
	r := &rig{t: t}
	var err error
	r.processor, err = newProcessor(cfg, zap.NewNop(), r)
	require.NoError(t, err)
	require.NoError(t, r.processor.Start(t.Context(), componenttest.NewNopHost()))
	t.Cleanup(r.stop)
	return r
}

func (r *rig) Capabilities() consumer.Capabilities {
	return consumer.Capabilities{MutatesData: r.mutates}
}

func (r *rig) ConsumeLogs(ctx context.Context, batch plog.Logs) error {
	r.mu.Lock()
	answer := r.answer
	r.mu.Unlock()
	if answer != nil {
		if err := answer(ctx, batch); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.taken = append(r.taken, batch)
	return nil
}

func (r *rig) answerWith(answer func(context.Context, plog.Logs) error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answer = answer
}

// failWith makes the consumer return err from now on.
func (r *rig) failWith(err error) {
	r.answerWith(func(context.Context, plog.Logs) error { return err })
}

func (r *rig) send(batch plog.Logs) error { return r.processor.ConsumeLogs(r.t.Context(), batch) }

func (r *rig) feed(path string, lines ...string) {
	r.t.Helper()
	require.NoError(r.t, r.send(batchOf(path, lines...)))
}

func (r *rig) stop() { require.NoError(r.t, r.processor.Shutdown(context.Background())) }

func (r *rig) records() []plog.LogRecord {
	r.mu.Lock()
	defer r.mu.Unlock()
	return recordsOf(r.taken...)
}

func (r *rig) bodies() (bodies []string) {
	for _, record := range r.records() {
		bodies = append(bodies, record.Body().AsString())
	}
	return bodies
}
