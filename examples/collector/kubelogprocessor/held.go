package kubelogprocessor

import (
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/kubelog/kubelog/examples/collector/internal/attr"
)

const (
	// lineCost estimates the memory of a held line without its text, in bytes.
	lineCost = 512
	// textCost is the most memory that a byte of text takes: one in its record, two
	// in the Assembler's buffer, and two in those that it has outgrown.
	textCost = 5
)

// held is a queue of the records that were pushed to an Assembler, numbered from 1.
type held struct {
	lines []plog.LogRecord
	taken int   // how many at the start of lines have left
	last  int64 // the number of the last line
	text  int   // bytes in all bodies

	spare plog.LogRecord // emptied by take, which saves most lines an allocation
	// list is what the last line that may be a list of audit events came with, but for its text.
	// The items after the first get that too.
	list plog.LogRecord
}

// hasLeft reports whether the line with that number has been taken or dropped.
func (h *held) hasLeft(number int64) bool { return number <= h.last-int64(h.count()) }

func (h *held) count() int { return len(h.lines) - h.taken }

// size is what max_record_bytes limits, and memory what max_state_bytes does.
func (h *held) size() int   { return lineCost*h.count() + h.text }
func (h *held) memory() int { return lineCost*h.count() + textCost*h.text }

// add takes the contents of record, since the Collector may recycle its batch.
func (h *held) add(record plog.LogRecord) {
	if 2*h.taken >= len(h.lines) {
		h.lines = slices.Delete(h.lines, 0, h.taken)
		h.taken = 0
	}
	line := h.spare
	if line == (plog.LogRecord{}) {
		line = plog.NewLogRecord()
	}
	record.MoveTo(line)
	h.lines = append(h.lines, line)
	h.spare = plog.LogRecord{}
	h.last++
	h.text += len(line.Body().Str())
}

// take moves the line with that number to dst, and drops those before it.
func (h *held) take(number int64, dst plog.LogRecord) {
	h.dropThrough(number - 1)
	h.spare = h.lines[h.taken]
	h.dropThrough(number)
	if strings.Contains(h.spare.Body().Str(), "items") {
		h.spare.CopyTo(h.list)
		h.list.Body().SetStr("")
		h.list.Attributes().Remove(attr.Original)
	}
	h.spare.MoveTo(dst)
}

func (h *held) dropThrough(number int64) {
	for end := len(h.lines) - int(h.last-number); h.taken < end; h.taken++ {
		h.text -= len(h.lines[h.taken].Body().Str())
		h.lines[h.taken] = plog.LogRecord{}
	}
}
