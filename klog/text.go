package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/decode"
	"github.com/kubelog/kubelog/internal/number"
	"github.com/kubelog/kubelog/internal/simd"
	"github.com/kubelog/kubelog/internal/stamp"
	"github.com/kubelog/kubelog/internal/traceline"
	"github.com/kubelog/kubelog/internal/word"
)

// Columns of the header.
const (
	afterTime   = 1 + stamp.KlogLen
	usualCaller = afterTime + len(" 1234567 ")
)

var levels = [256]kubelog.Level{
	'I': kubelog.LevelInfo,
	'W': kubelog.LevelWarn,
	'E': kubelog.LevelError,
	'F': kubelog.LevelFatal,
}

// decodeText reads
//
//	I0307 09:15:02.000431       1 server.go:88] Serving securely on [::]:6443
func (d *Decoder) decodeText(record []byte, e *kubelog.Event) error {
	t, ok := d.dates.Klog((*[stamp.KlogLen]byte)(record[1:]))
	e.Format, e.Level, e.Logger, e.Fields = FormatText, levels[record[0]], nil, nil
	if e.Time, e.Assumed = t, kubelog.AssumedYear|kubelog.AssumedZone; !ok {
		e.Assumed, e.Thread = 0, 0
		return damagedHeader(record, 0, "impossible time", e)
	}

	// The process is nearly always the one that wrote the last line.
	text, at := simd.ViewOf(record), usualCaller
	if len(record) > at && text.Word(afterTime+1) == d.threadText && d.threadText != 0 && text.Byte(afterTime) == ' ' {
		e.Thread = d.thread
	} else {
		at = d.readThread(record, e)
	}

	end := word.Index(record, at, ']')
	line, digits := word.Trailing(text.Word(end - 8))
	file := end - digits - 1 - at
	if end == len(record) || digits == 0 || file < 0 || text.Byte(at+file) != ':' {
		return damagedHeader(record, at, "klog header is cut off", e)
	}
	e.Caller.File, e.Caller.Line = text.Slice(at, file), int(line)

	// The journal trims the space after an empty message.
	if at = end + 1; at < len(record) && text.Byte(at) == ' ' {
		at++
	}
	if at == len(record) || text.Byte(len(record)-1) == '\n' {
		if record = decode.Message(record); at >= len(record) {
			e.Message = nil
			return nil
		}
	}
	switch e.Message = text.Slice(at, len(record)-at); {
	case text.Byte(at) == '"':
		return d.decodeStructured(record, at, e)
	case word.Has(e.Message, "Trace["):
		dateByTrace(e)
	}
	return nil
}

// readThread reads the number after the time, and returns where the caller starts.
// Pasting collapses the padding, and C++ prints ten digits or more.
func (d *Decoder) readThread(b []byte, e *kubelog.Event) int {
	rest := word.SkipSpaces(b[afterTime:])
	id, n := number.Uint(rest)
	e.Thread = int(id)
	next := len(b) - len(rest) + n
	if word.Has(b[next:], " ") {
		if next++; next == usualCaller && b[afterTime] == ' ' {
			d.threadText, d.thread = word.At(b, afterTime+1), e.Thread
		}
	}
	return next
}

func damagedHeader(record []byte, at int, problem string, e *kubelog.Event) error {
	e.Caller, e.Message = kubelog.Caller{}, decode.Message(record[at:])
	return decode.Damage(problem, at)
}

// dateByTrace takes the year from the header of a Trace block, and the zone if
// that has one.
func dateByTrace(e *kubelog.Event) {
	var h traceline.Header
	_, text, _ := traceline.Prefix(e.Message)
	if _, ok := h.Parse(text); !ok {
		return
	}
	e.Time, e.Assumed = stamp.NearestYear(e.Time, h.Start.Add(h.Total)), kubelog.AssumedZone
	if h.Flat {
		// The clocks may have changed since the start, so the end tells better.
		east, ok := stamp.OffsetBetween(e.Time, h.Start.Add(h.Total))
		if !ok {
			_, east = h.Start.Zone()
		}
		e.Time, e.Assumed = stamp.WithOffset(e.Time, east), 0
	}
}

// decodeBanner reads the lines at the top of a log file:
//
//	Log file created at: 2025/03/07 09:15:01
//	Running on machine: node-a
func decodeBanner(record []byte, e *kubelog.Event) error {
	const at = len("Log file created at: ")
	decode.Begin(e, FormatText)
	e.Message = decode.Message(record)
	t, n := stamp.Slashed(record[at:])
	if n == 0 {
		return decode.Damage("impossible time", at)
	}
	e.Time, e.Assumed = t, kubelog.AssumedZone
	return nil
}
