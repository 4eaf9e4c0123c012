package klog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/decode"
	"github.com/kubelog/kubelog/internal/number"
	"github.com/kubelog/kubelog/internal/simd"
	"github.com/kubelog/kubelog/internal/stamp"
	"github.com/kubelog/kubelog/internal/traceblock"
	"github.com/kubelog/kubelog/internal/word"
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

// Decode implements [kubelog.Decoder]. It overwrites what an earlier call left
// in e.
func (d *Decoder) Decode(record []byte, e *kubelog.Event) error {
	// I0307 09:15:02.000431       1 server.go:88] Serving securely on [::]:6443
	if len(record) <= usualCaller {
		return d.decodeOther(record, e)
	}
	text := simd.ViewOf(record)
	end := usualCaller + bytes.IndexByte(text.Slice(usualCaller, len(record)-usualCaller), ']')
	message := end + len("] ")
	if end < usualCaller+4 || message >= len(record) || text.Byte(end+1) != ' ' || text.Byte(len(record)-1) == '\n' {
		return d.decodeOther(record, e)
	}
	midnight, dated := d.dates.Midnight(text.Word(len("I")))
	sec := stamp.Seconds(text.Word(len("I0307 ")))
	nsec, ok := stamp.Micros(text.Word(afterTime - 8))
	level := levels[text.Byte(0)]
	if level == 0 || !dated || sec >= stamp.Day || !ok {
		return d.decodeOther(record, e)
	}
	e.Level, e.Time, e.Assumed = level, time.Unix(midnight+sec, nsec).UTC(), undated

	padded := text.Word(afterTime)
	known := &d.threads[threadSlot(padded)]
	if e.Thread = known.id; known.padded != padded+1 || text.Byte(usualCaller-1) != ' ' {
		return d.decodeText(record, e)
	}
	line, digits := word.TrailingNumber(text.Uint32(end - 4))
	colon := end - digits - 1
	if digits == 0 || text.Byte(colon) != ':' {
		return d.decodeText(record, e)
	}
	e.Caller.Line, e.Format, e.Logger, e.Fields = line, FormatText, nil, nil
	e.Caller.File, e.Message = text.Slice(usualCaller, colon-usualCaller), text.Slice(message, len(record)-message)
	if c := text.Byte(message); c == '"' || c == 'T' {
		return d.decodeMessage(record, message, e)
	}
	return nil
}

// A thread remembers the number in eight columns of a header, since a log has few.
type thread struct {
	padded uint64 // plus one, so that no header matches an unused entry
	id     int
}

func threadSlot(padded uint64) uint64 { return padded * 0x9e3779b97f4a7c15 >> 60 }

// decodeText is the slow path of Decode, and teaches that the date and the thread.
// Pasting collapses the padding, C++ prints ten digits or more, and the journal
// trims the space before an empty message.
func (d *Decoder) decodeText(record []byte, e *kubelog.Event) error {
	decode.Begin(e, FormatText)
	sec, nsec, ok := d.dates.Learn((*[stamp.KlogLen]byte)(record[1:]))
	if e.Level = levels[record[0]]; !ok {
		return damagedHeader(record, 0, "impossible time", e)
	}
	e.Time, e.Assumed = time.Unix(sec, nsec).UTC(), undated

	record = record[:max(len(decode.Message(record)), afterTime)]
	rest := bytes.TrimLeft(record[afterTime:], " \u00a0") // web pages pad with no-break spaces
	id, n := number.Uint(rest)
	e.Thread = int(id)
	at := len(record) - len(rest) + n
	if at == usualCaller-1 && record[afterTime] == ' ' {
		padded := word.At(record, afterTime)
		d.threads[threadSlot(padded)] = thread{padded + 1, e.Thread}
	}
	if word.HasPrefix(record[at:], " ") {
		at++
	}
	end := word.Index(record, at, ']')
	if decode.SetCaller(e, record[at:end]); end == len(record) || len(e.Caller.File) == end-at {
		return damagedHeader(record, at, cutHeader, e)
	}
	if at = end + 1; word.HasPrefix(record[at:], " ") {
		at++
	}
	e.Message = decode.Clip(record[at:])
	return d.decodeMessage(record, at, e)
}

func damagedHeader(record []byte, at int, problem string, e *kubelog.Event) error {
	e.Caller, e.Message = kubelog.Caller{}, decode.Message(record[at:])
	return decode.Damage(problem, at)
}

// decodeMessage reads what more there is in e.Message, which is record[at:].
func (d *Decoder) decodeMessage(record []byte, at int, e *kubelog.Event) error {
	switch {
	case word.HasPrefix(e.Message, `"`):
		return d.decodeStructured(record, at, e)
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
			e.Time, e.Assumed = t, kubelog.AssumedZone
			return
		}
	}
	var h traceblock.Header
	_, text, _ := traceblock.Prefix(e.Message)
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
