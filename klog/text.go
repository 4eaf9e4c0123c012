package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/decode"
	"github.com/kubelog/kubelog/internal/number"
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
	decode.Begin(e, FormatText)
	e.Level = levels[record[0]]
	t, ok := stamp.Klog(record[1:])
	if !ok {
		e.Message = decode.Message(record)
		return decode.Damage("impossible time", 1)
	}
	e.Time, e.Assumed = t, kubelog.AssumedYear|kubelog.AssumedZone

	var at int
	e.Thread, at = thread(record)
	end := word.Index(record, at, ']')
	file, line := decode.SplitCaller(record[at:end])
	if end == len(record) || at+file == end {
		e.Message = decode.Message(record[at:])
		return decode.Damage("klog header is cut off", at)
	}
	e.Caller.File, e.Caller.Line = record[at:at+file:at+file], line

	// The journal trims the space after an empty message.
	if at = end + 1; at < len(record) && record[at] == ' ' {
		at++
	}
	e.Message = decode.Message(record[at:])
	switch {
	case word.Has(e.Message, `"`):
		return d.decodeStructured(record[:at+len(e.Message)], at, e)
	case word.Has(e.Message, "Trace["):
		dateByTrace(e)
	}
	return nil
}

// thread returns the number after the time, and where the caller starts.
func thread(b []byte) (id, next int) {
	if len(b) >= usualCaller && b[usualCaller-1] == ' ' {
		w := word.At(b, afterTime)
		if v, digits := word.Trailing(w); digits > 0 && (w^word.Ones*' ')<<(8*uint(digits)) == 0 {
			return int(v), usualCaller
		}
	}
	// Pasting collapses the padding, and C++ prints up to ten digits or more.
	rest := word.SkipSpaces(b[afterTime:])
	v, n := number.Uint(rest)
	return int(v), len(b) - len(word.SkipSpaces(rest[n:]))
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
