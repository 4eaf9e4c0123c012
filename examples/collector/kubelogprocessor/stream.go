package kubelogprocessor

import (
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/collector/internal/attr"
)

// Estimates of memory, in bytes.
const (
	streamCost = 12 << 10 // a stream that holds nothing
	lineCost   = 512      // a held line, without its text
)

// A stream is the lines of one file, on their way to being records.
type stream struct {
	table     *streams
	key       string
	source    *source
	assembler *kubelog.Assembler

	// held has the lines since the first line of the last event. An event becomes
	// the record of its first line, and so keeps what that came with.
	held      []heldLine
	taken     int   // how many at the start of held are done with
	number    int64 // of the last line
	heldBytes int
	peakBytes int // what the Assembler has grown to hold, and keeps

	used    time.Time
	awaited time.Time // until when refused lines are expected again
	fresh   bool      // it has got a line since the last tick
}

type heldLine struct {
	record plog.LogRecord
	cost   int
}

func newStream(t *streams, key string, src *source) *stream {
	s := &stream{table: t, key: key, source: src}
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
	s.number++
	line := kubelog.Line{Text: t.text, Number: s.number}
	if record.Timestamp() != 0 {
		line.Time = record.Timestamp().AsTime()
	}
	s.hold(record, lineCost+len(body))
	if s.assembler.Push(&line); s.heldBytes > t.cfg.MaxRecordBytes {
		s.flush()
	}
}

// wants reports whether record is a line for the Assembler.
func (s *stream) wants(record plog.LogRecord) bool {
	if _, parsed := record.Attributes().Get(attr.Format); parsed || record.Body().Type() != pcommon.ValueTypeStr {
		return false
	}
	// A blank line gives no event, and matters only within a record.
	return s.taken < len(s.held) || strings.TrimSpace(record.Body().Str()) != ""
}

func (s *stream) hold(record plog.LogRecord, cost int) {
	if 2*s.taken >= len(s.held) {
		s.held, s.taken = slices.Delete(s.held, 0, s.taken), 0
	}
	own := plog.NewLogRecord()
	record.MoveTo(own)
	s.held = append(s.held, heldLine{own, cost})
	if s.heldBytes += cost; s.heldBytes > s.peakBytes {
		s.table.weight += s.heldBytes - s.peakBytes
		s.peakBytes = s.heldBytes
	}
}

// release lets go of the lines up to that number, and returns the last of them.
func (s *stream) release(number int64) (last plog.LogRecord) {
	for end := len(s.held) - int(s.number-number); s.taken < end; s.taken++ {
		last = s.held[s.taken].record
		s.heldBytes -= s.held[s.taken].cost
		s.held[s.taken] = heldLine{}
	}
	return last
}

// emit relies on events coming in the order of their first lines: any line
// before this event's was part of an earlier one.
func (s *stream) emit(e *kubelog.Event) {
	record := s.table.outbox.add(s.source, len(e.Raw))
	s.release(e.Line).MoveTo(record)
	s.table.parser.fill(record, e)
}

func (s *stream) flush() {
	s.assembler.Flush()
	s.release(s.number)
}
