package k3slog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// decodeDmesg reads the kernel's log, with any [sniff.DmesgHeader]. The facility is the logger, and the
// seconds since the boot are the field uptime.
//
//	kern: warning: [2025-03-07T09:15:03.250100200Z]: hrtimer: interrupt took 9100200 ns
func (d *Decoder) decodeDmesg(record []byte, e *kubelog.Event) error {
	decode.Begin(e, FormatDmesg)
	var h sniff.DmesgHeader
	h.Read(record)
	e.Logger = decode.Clip(h.Facility)
	e.Level = priorityLevel(simd.BytesOf(h.Priority))
	afterClock := "]"
	if h.Clock == sniff.DmesgBareISO {
		afterClock = " "
	}
	clock, message, closed := bytes.Cut(record[h.TimeAt:], []byte(afterClock))
	if h.Clock == sniff.DmesgISO {
		message, closed = bytes.CutPrefix(message, []byte(":"))
	}
	if !closed || !d.setDmesgTime(e, h.Clock, clock) {
		e.Message = decode.Message(record[h.TimeAt:])
		return decode.Damage("dmesg time is cut off or impossible", h.TimeAt)
	}
	e.Message = decode.Message(withoutCallerID(bytes.TrimPrefix(message, []byte(" "))))
	return nil
}

// setDmesgTime reports whether the text of the clock made sense. dmesg -d adds " <0.654322>" to it.
func (d *Decoder) setDmesgTime(e *kubelog.Event, kind sniff.DmesgClock, text []byte) bool {
	text = bytes.TrimSpace(text[:word.Index(text, 0, '<')])
	switch kind {
	case sniff.DmesgUptime:
		d.scratch.Reset()
		d.scratch.Buf = append(d.scratch.Buf, "uptime"...)
		d.scratch.Add(d.scratch.Buf, decode.Bare(text))
		e.Fields = d.scratch.Fields[:1:1]
	case sniff.DmesgCtime:
		t, err := time.Parse(time.ANSIC, simd.StringOf(text))
		if err != nil {
			return false
		}
		e.Time = t
		e.Assumed = kubelog.AssumedZone
	default:
		if before, after, hasComma := bytes.Cut(text, []byte(",")); hasComma {
			d.scratch.Reset()
			d.scratch.Buf = append(append(append(d.scratch.Buf, before...), '.'), after...)
			text = d.scratch.Buf
		}
		t, lacks, n := stamp.ISO(text)
		if n == 0 || n < len(text) {
			return false
		}
		e.Time = t
		e.Assumed = kubelog.Assumed(lacks)
	}
	return true
}

// withoutCallerID takes off the "[    T1] " or "[    C0] " with which some kernels name a task or a CPU.
func withoutCallerID(message []byte) []byte {
	if !word.HasPrefix(message, "[") {
		return message
	}
	id, rest, found := bytes.Cut(message[1:], []byte("] "))
	name := word.SkipSpaces(id)
	isID := word.HasShape(name, "T0") || word.HasShape(name, "C0")
	if found && isID && len(id) >= len("    T1") && len(id) <= len("T4194304") {
		return rest
	}
	return message
}

// priorityLevel also reads the names of syslog's priorities.
func priorityLevel(name []byte) kubelog.Level {
	switch string(name) {
	case "emerg", "alert", "crit":
		return kubelog.LevelFatal
	case "err":
		return kubelog.LevelError
	case "notice":
		return kubelog.LevelInfo
	}
	return decode.Level(name)
}
