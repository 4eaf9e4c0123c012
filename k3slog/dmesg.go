package k3slog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// decodeDmesg reads the kernel's log as Talos prints it. The facility is the logger.
//
//	kern: warning: [2025-03-07T09:15:03.250100200Z]: hrtimer: interrupt took 9100200 ns
func decodeDmesg(record []byte, e *kubelog.Event) error {
	decode.Begin(e, FormatDmesg)
	facility, priority, at := sniff.DmesgHeader(record)
	e.Logger = decode.Clip(facility)
	e.Level = priorityLevel(priority)
	t, lacks, n := stamp.ISO(record[at:])
	if n == 0 || !word.HasPrefix(record[at+n:], "]:") {
		e.Message = decode.Message(record[at:])
		return decode.Damage("dmesg time is cut off or impossible", at)
	}
	e.Time = t
	e.Assumed = kubelog.Assumed(lacks)
	e.Message = decode.Message(bytes.TrimPrefix(record[at+n+len("]:"):], []byte(" ")))
	return nil
}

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
