package kubelogprocessor

import (
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/collector/internal/attr"
)

// streamCost estimates the memory of a stream that holds nothing, in bytes.
const streamCost = 12 << 10

// A stream is the lines of one file, on their way to being records.
type stream struct {
	table     *streams
	key       string
	source    *source
	assembler *kubelog.Assembler

	// held has the lines after the first line of the last event. An event becomes
	// the record of its first line, and so keeps what that came with.
	held      held
	peakBytes int // what the Assembler has grown to hold, and keeps

	used    time.Time
	awaited time.Time // until when refused lines are expected again
	fresh   bool      // it has got a line since the last tick
}

func newStream(t *streams, key string, src *source) *stream {
	s := &stream{table: t, key: key, source: src, held: held{list: plog.NewLogRecord()}}
	s.assembler = kubelog.NewAssembler(&t.decoder, &t.options, s.emit)
	return s
}

// weight counts the key twice, as the source holds the same text.
func (s *stream) weight() int { return streamCost + 2*len(s.key) + s.peakBytes }

// push takes the contents of record.
func (s *stream) push(record plog.LogRecord) {
	body, t := record.Body().Str(), s.table
	if !s.wants(record) {
		record.MoveTo(t.outbox.add(s.source, len(body)))
		return
	}
	t.text = append(t.text[:0], body...)
	line := kubelog.Line{Text: t.text, Number: s.held.last + 1}
	if record.Timestamp() != 0 {
		line.Time = record.Timestamp().AsTime()
	}
	s.held.add(record)
	if s.held.memory() > s.peakBytes {
		t.weight += s.held.memory() - s.peakBytes
		s.peakBytes = s.held.memory()
	}
	s.assembler.Push(&line)
	if s.held.size() > t.cfg.MaxRecordBytes {
		s.flush()
	}
}

// wants reports whether record is a line for the Assembler.
func (s *stream) wants(record plog.LogRecord) bool {
	if _, parsed := record.Attributes().Get(attr.Format); parsed || record.Body().Type() != pcommon.ValueTypeStr {
		return false
	}
	// A blank line gives no event, and matters only within a record.
	return s.held.count() > 0 || strings.TrimSpace(record.Body().Str()) != ""
}

// emit relies on events coming in the order of their first lines: any line
// before this event's was part of an earlier one. Only the items of an audit list share a line.
func (s *stream) emit(e *kubelog.Event) {
	record := s.table.outbox.add(s.source, len(e.Raw))
	if s.held.hasLeft(e.Line) {
		s.held.list.CopyTo(record)
		record.Body().SetStr(attr.String(e.Raw))
	} else {
		s.held.take(e.Line, record)
	}
	s.table.parser.fill(record, e)
}

func (s *stream) flush() {
	s.assembler.Flush()
	s.held.dropThrough(s.held.last)
}
