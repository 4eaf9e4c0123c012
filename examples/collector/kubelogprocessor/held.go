package kubelogprocessor

import (
	"slices"

	"go.opentelemetry.io/collector/pdata/plog"
)

// lineCost estimates the memory of a held line without its text, in bytes.
const lineCost = 512

// held is a queue of the records that were pushed to an Assembler, numbered from 1.
type held struct {
	lines []heldLine
	taken int   // how many at the start of lines have left
	last  int64 // the number of the last line
	bytes int

	spare plog.LogRecord // emptied by take, which saves most lines an allocation
}

type heldLine struct {
	record plog.LogRecord
	cost   int
}

func (h *held) empty() bool { return h.taken == len(h.lines) }

// add takes the contents of record, since the Collector may recycle its batch.
func (h *held) add(record plog.LogRecord) {
	if 2*h.taken >= len(h.lines) {
		h.lines, h.taken = slices.Delete(h.lines, 0, h.taken), 0
	}
	line := heldLine{h.spare, lineCost + len(record.Body().Str())}
	if line.record == (plog.LogRecord{}) {
		line.record = plog.NewLogRecord()
	}
	record.MoveTo(line.record)
	h.lines, h.spare = append(h.lines, line), plog.LogRecord{}
	h.last++
	h.bytes += line.cost
}

// take moves the line with that number to dst, and drops those before it.
func (h *held) take(number int64, dst plog.LogRecord) {
	h.dropThrough(number - 1)
	h.spare = h.lines[h.taken].record
	h.spare.MoveTo(dst)
	h.dropThrough(number)
}

func (h *held) dropThrough(number int64) {
	for end := len(h.lines) - int(h.last-number); h.taken < end; h.taken++ {
		h.bytes -= h.lines[h.taken].cost
		h.lines[h.taken] = heldLine{}
	}
}
