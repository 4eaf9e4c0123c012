package klog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// Frame and Decode start with the fast paths for the usual line, which saves that
// line a call. Their slow paths, which define what they do, are in decoder.go.
// Frame's save a Reader of klog 6% to 10% of its instructions, and Decode's 44% to 52%.

// Frame implements [kubelog.Decoder]. Trace blocks are blocks, and so are records
// with a multi-line value.
func (d *Decoder) Frame(line []byte) kubelog.Frame {
	if !fastpath.Disabled && startsNoBlock(line) && sniff.IsKlog(line) {
		return kubelog.Frame{Part: kubelog.PartOpen, Format: FormatText}
	}
	return d.frameOther(line)
}

// frameOther has the fast paths for a line of the last Trace block that began, and for
// an audit event. They save 5% where an apiserver logs many traces.
func (d *Decoder) frameOther(line []byte) kubelog.Frame {
	switch n := len(d.trace.prefix); {
	case fastpath.Disabled:
	case 0 < n && n <= len(line) && simd.HasPrefix(line, d.trace.prefix):
		return kubelog.Frame{Part: tracePart(line[n:]), ID: d.trace.id, Format: FormatText}
	case sniff.IsAudit(line) && !sniff.MayEndInShippersKeys(line):
		return kubelog.Frame{Part: kubelog.PartWhole, Format: FormatAudit}
	}
	return d.frame(line)
}

// A traceMemo remembers the "Trace[42]: " that starts each line of a block.
type traceMemo struct {
	prefix []byte
	id     int64
}

func (m *traceMemo) learn(prefix []byte, id int64) {
	if word.HasSuffix(prefix, " ") { // or else a longer prefix could start with it
		m.prefix = append(m.prefix[:0], prefix...)
		m.id = id
	}
}

// Decode implements [kubelog.Decoder]. It overwrites what an earlier call left
// in e.
func (d *Decoder) Decode(record []byte, e *kubelog.Event) error {
	d.scratch.LendArena(e)
	// I0307 09:15:02.000431       1 server.go:88] Serving securely on [::]:6443
	if fastpath.Disabled || len(record) <= usualCaller {
		return d.decode(record, e)
	}
	if record[0] == '{' && sniff.IsAudit(record) {
		return d.decodeAudit(record, e)
	}
	text := simd.ViewOf(record)
	var sec, micros, colon, bracket, line int
	if simd.CanReadKlogHeader(record) {
		sec, micros, colon, bracket, line = simd.KlogHeader(&record[0])
	} else {
		sec, micros, colon, bracket, line = readUsualHeader(record)
	}
	message := bracket + len("] ")
	if bracket < usualCaller+4 || message >= len(record) || text.Byte(bracket+1) != ' ' || text.Byte(len(record)-1) == '\n' {
		return d.decode(record, e)
	}
	midnight, dated := d.dates.Midnight(text.Word(len("I")))
	level := levels[text.Byte(0)]
	if level == 0 || !dated || sec >= stamp.Day {
		return d.decode(record, e)
	}
	e.Level = level
	e.Time = time.Unix(midnight+int64(sec), int64(micros)*1000).UTC()
	e.Assumed = undated

	thread, known := d.threads.lookUp(text.Word(afterTime))
	if !known || text.Byte(usualCaller-1) != ' ' {
		return d.decodeText(record, e)
	}
	e.Thread = thread
	if colon == bracket-1 || text.Byte(colon) != ':' {
		return d.decodeText(record, e)
	}
	e.Caller.Line = line
	e.Format = FormatText
	e.Logger = nil
	e.Fields = nil
	e.Caller.File = text.Slice(usualCaller, colon-usualCaller)
	e.Message = text.Slice(message, len(record)-message)
	switch text.Byte(message) {
	case '"':
		return d.decodeUsualPairs(record, message, e)
	case 'T':
		return d.decodeMessage(record, message, e)
	}
	return nil
}

// readUsualHeader reads the clock and the caller of a record that is longer than usualCaller.
// bracket is the place of the first "]", or 0 if that or the fraction is missing. line is the
// number of up to four digits before it, and colon the place of the byte before those.
//
// The kernel that stands in for it saves a Reader of klog 6% to 9% of its instructions.
func readUsualHeader(record []byte) (sec, micros, colon, bracket, line int) {
	text := simd.ViewOf(record)
	nsec, ok := stamp.Micros(text.Word(afterTime - 8))
	n := bytes.IndexByte(record[usualCaller:], ']')
	if !ok || n < 0 {
		return 0, 0, 0, 0, 0
	}
	bracket = usualCaller + n
	line, digits := word.TrailingNumber(text.Uint32(bracket - 4))
	return int(stamp.Seconds(text.Word(len("I0307 ")))), int(nsec / 1000), bracket - digits - 1, bracket, line
}

// A threadMemo remembers the numbers that stood in the eight columns after a header's
// time, since a log has few.
type threadMemo [16]struct {
	columns uint64 // plus one, so that no header matches an unused entry
	thread  int
}

func threadSlot(columns uint64) uint64 { return columns * 0x9e3779b97f4a7c15 >> 60 }

func (m *threadMemo) learn(columns uint64, thread int) {
	entry := &m[threadSlot(columns)]
	entry.columns = columns + 1
	entry.thread = thread
}

func (m *threadMemo) lookUp(columns uint64) (thread int, known bool) {
	entry := &m[threadSlot(columns)]
	return entry.thread, entry.columns == columns+1
}
