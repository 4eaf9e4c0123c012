package etcdlog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

var capnslogLevels = [256]kubelog.Level{
	'C': kubelog.LevelFatal,
	'E': kubelog.LevelError,
	'W': kubelog.LevelWarn,
	'N': kubelog.LevelInfo, // notice
	'I': kubelog.LevelInfo,
	'D': kubelog.LevelDebug,
	'T': kubelog.LevelTrace,
}

var packageBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "/._-")

// decodeCapnslog reads a line whose caller, which --debug adds, is optional:
//
//	2020-03-07 09:15:02.120000 [wal.go:12] W | wal: sync duration of 1.2s
func decodeCapnslog(record []byte, e *kubelog.Event) error {
	decode.Begin(e, FormatCapnslog)
	rest := record[len("2020-03-07 09:15:02.120000 "):]
	if string(rest[1:3]) != " |" {
		end := word.Index(rest, 0, ']')
		decode.SetCaller(e, rest[1:end])
		rest = rest[end+len("] "):]
	}
	e.Level = capnslogLevels[rest[0]]
	rest = bytes.TrimPrefix(rest[len("W |"):], []byte{' '})
	if n := packageBytes.Span(rest); n > 0 && (word.HasPrefix(rest[n:], ": ") || string(rest[n:]) == ":") {
		e.Logger = decode.Clip(rest[:n])
		rest = rest[min(n+2, len(rest)):]
	}
	e.Message = decode.Message(rest)
	return readLeadingTime(record, e)
}

func readLeadingTime(record []byte, e *kubelog.Event) error {
	t, lacks, n := stamp.ISO(record)
	e.Time = t
	e.Assumed = kubelog.Assumed(lacks)
	if n == 0 {
		return decode.Damage("impossible time", 0)
	}
	return nil
}
