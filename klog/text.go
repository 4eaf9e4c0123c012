package klog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/traceblock"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// Columns of the header.
const (
	afterTime   = 1 + stamp.KlogLen
	usualCaller = afterTime + len(" 1234567 ")
)

const (
	undated   = kubelog.AssumedYear | kubelog.AssumedZone
	cutHeader = "klog header is cut off"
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
//
// and teaches the fast path its date and its thread.
//
// Pasting collapses the padding, C++ prints ten digits or more, and the journal
// trims the space before an empty message.
func (d *Decoder) decodeText(record []byte, e *kubelog.Event) error {
	decode.Begin(e, FormatText)
	sec, nsec, ok := d.dates.Learn((*[stamp.KlogLen]byte)(record[1:]))
	e.Level = levels[record[0]]
	if !ok {
		return damagedHeader(record, 0, "impossible time", e)
	}
	e.Time = time.Unix(sec, nsec).UTC()
	e.Assumed = undated

	record = record[:max(len(decode.Message(record)), afterTime)]
	rest := bytes.TrimLeft(record[afterTime:], " \u00a0") // web pages pad with no-break spaces
	id, n := number.Uint(rest)
	e.Thread = int(id)
	at := len(record) - len(rest) + n
	if n > 0 && at == usualCaller-1 && record[afterTime] == ' ' {
		d.threads.learn(word.At(record, afterTime), e.Thread)
	}
	if word.HasPrefix(record[at:], " ") {
		at++
	}
	end := word.Index(record, at, ']')
	decode.SetCaller(e, record[at:end])
	if end == len(record) || len(e.Caller.File) == end-at {
		return damagedHeader(record, at, cutHeader, e)
	}
	at = end + 1
	if word.HasPrefix(record[at:], " ") {
		at++
	}
	e.Message = decode.Clip(record[at:])
	return d.decodeMessage(record, at, e)
}

func damagedHeader(record []byte, at int, problem string, e *kubelog.Event) error {
	e.Caller = kubelog.Caller{}
	e.Message = decode.Message(record[at:])
	return decode.Damage(problem, at)
}

// decodeMessage reads the pairs or the Trace header, if any, in e.Message, which is record[at:].
func (d *Decoder) decodeMessage(record []byte, at int, e *kubelog.Event) error {
	switch {
	case word.HasPrefix(e.Message, `"`):
		return d.decodeUsualPairs(record, at, e)
	case word.HasPrefix(e.Message, "Trace["):
		dateByTrace(e)
	}
	return nil
}

var february = time.Date(0, time.February, 1, 0, 0, 0, 0, time.UTC)

// dateByTrace takes the year from the header of a Trace block, and the zone if
// that has one.
func dateByTrace(e *kubelog.Event) {
	if year, december, ok := traceblock.StartYear(e.Message); ok {
		if december && e.Time.Before(february) {
			year++
		}
		if t, ok := stamp.InYear(e.Time, year); ok {
			e.Time = t
			e.Assumed = kubelog.AssumedZone
			return
		}
	}
	var h traceblock.Header
	_, text, _ := traceblock.Prefix(e.Message)
	if _, ok := h.Parse(text); !ok {
		return
	}
	e.Time = stamp.NearestYear(e.Time, h.Start.Add(h.Total))
	e.Assumed = kubelog.AssumedZone
	if h.Flat {
		// The clocks may have changed since the start, so the end tells better.
		east, ok := stamp.OffsetBetween(e.Time, h.Start.Add(h.Total))
		if !ok {
			_, east = h.Start.Zone()
		}
		e.Time = stamp.WithOffset(e.Time, east)
		e.Assumed = 0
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
	e.Time = t
	e.Assumed = kubelog.AssumedZone
	return nil
}
