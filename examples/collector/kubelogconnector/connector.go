package kubelogconnector

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.uber.org/zap"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/collector/internal/attr"
	"github.com/kubelog/kubelog/examples/collector/internal/ids"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/trace"
)

// A logsToTraces holds no records, so the next consumer's error is simply the
// caller's, and a retry gives the same spans.
type logsToTraces struct {
	component.StartFunc
	component.ShutdownFunc

	cfg    *Config
	logger *zap.Logger
	next   consumer.Traces
	warned atomic.Bool
}

func (c *logsToTraces) Capabilities() consumer.Capabilities { return consumer.Capabilities{} }

func (c *logsToTraces) ConsumeLogs(ctx context.Context, batch plog.Logs) error {
	out := ptrace.NewTraces()
	var t trace.Trace
	var a klog.Audit
	for _, rl := range batch.ResourceLogs().All() {
		for _, sl := range rl.ScopeLogs().All() {
			for _, record := range sl.LogRecords().All() {
				// A damaged record holds what could be read, which is worth showing.
				switch e := c.event(record); {
				case e == nil:
				case a.Parse(e) != kubelog.ErrFormat:
					if ids.HasSpan(&a) && max(a.Took, 0) >= c.cfg.MinDuration {
						appendRequest(appendScope(out, rl, record, e.Format), record, &a)
					}
				case t.Parse(e) != kubelog.ErrFormat && t.Spans[0].Duration >= c.cfg.MinDuration:
					appendSpans(appendScope(out, rl, record, t.Format), e, &t)
				}
			}
		}
	}
	if out.ResourceSpans().Len() == 0 {
		return nil
	}
	return c.next.ConsumeTraces(ctx, out)
}

// event returns the event that the processor made record from, if that may give
// spans.
func (c *logsToTraces) event(record plog.LogRecord) *kubelog.Event {
	body, format := record.Body().Str(), attr.Get(record.Attributes(), attr.Format)
	if format == "" {
		c.warnIfUnparsed(body)
		return nil
	}
	if format != string(klog.FormatAudit) && !strings.HasPrefix(body, "Trace[") && !strings.HasPrefix(body, "trace") {
		return nil
	}
	e := &kubelog.Event{Format: kubelog.Format(format), Message: kubelog.Text(body)}
	if record.Timestamp() != 0 {
		e.Time = record.Timestamp().AsTime()
	}
	for name, v := range record.Attributes().All() {
		if key, ok := strings.CutPrefix(name, attr.FieldPrefix); ok {
			e.Fields = append(e.Fields, kubelog.Field{Key: kubelog.Text(key), Value: fieldValue(v)})
		}
	}
	return e
}

func fieldValue(v pcommon.Value) kubelog.Value {
	if v.Type() == pcommon.ValueTypeStr {
		return kubelog.StringValue([]byte(v.Str()))
	}
	raw, err := json.Marshal(v.AsRaw())
	if err != nil { // NaN, which no log gave
		return kubelog.Value{}
	}
	return kubelog.JSONValue(raw)
}

// warnIfUnparsed tells the user who has left out the processor why no spans come.
func (c *logsToTraces) warnIfUnparsed(body string) {
	if c.warned.Load() || !wouldGiveSpans(body) {
		return
	}
	if before := c.warned.Swap(true); !before {
		c.logger.Warn("A log record holds a trace or an audit event but gives no spans, as it has not been parsed; put the kubelog processor before this connector")
	}
}

// wouldGiveSpans reports whether line starts a trace or is an audit event, in any
// wording and envelope. It reads only a line that has one of their words.
func wouldGiveSpans(line string) bool {
	if !strings.Contains(line, "race[") && !strings.Contains(line, "trace_id") && !strings.Contains(line, "auditID") {
		return false
	}
	found := false
	assembler := kubelog.NewAssembler(new(k3slog.Decoder), nil, func(e *kubelog.Event) {
		parsed := e.Format != kubelog.FormatPlain && new(trace.Trace).Parse(e) != kubelog.ErrFormat
		found = found || parsed || e.Format == klog.FormatAudit
	})
	var l kubelog.Line
	l.Parse([]byte(line))
	assembler.Push(&l)
	assembler.Flush()
	return found
}
