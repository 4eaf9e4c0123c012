package decode

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// Keys is a set of the keys that have a place of their own in an Event.
type Keys uint8

// The keys, named as they are logged.
const (
	KeyLevel Keys = 1 << iota
	KeyTS
	KeyTime
	KeyLogger
	KeyCaller
	KeyFile // logrus's caller
	KeyMsg
)

// Lift moves the first field with each of the keys to its place in e, and gives
// e the other fields. A value that makes no sense there stays a field.
func (s *Scratch) Lift(e *kubelog.Event, keys Keys) {
	fields, kept := s.Fields, 0
	for i := range fields {
		f := &fields[i]
		key := keyOf(f.Key) & keys
		placed := key != 0 && setPart(e, key, f.Value)
		if !placed {
			fields[kept] = *f
			kept++
			continue
		}
		keys &^= key
		if keys&^(KeyLogger|KeyCaller) == 0 && kept == 0 {
			// The logger has written its own keys. The rest are its caller's.
			e.Fields = fields[i+1 : len(fields) : len(fields)]
			return
		}
	}
	e.Fields = fields[:kept:kept]
}

func keyOf(name []byte) Keys {
	switch string(name) {
	case "level":
		return KeyLevel
	case "ts":
		return KeyTS
	case "time":
		return KeyTime
	case "logger":
		return KeyLogger
	case "caller":
		return KeyCaller
	case "file":
		return KeyFile
	case "msg":
		return KeyMsg
	}
	return 0
}

// setPart sets the part of e that key names, and reports whether v made sense there.
func setPart(e *kubelog.Event, key Keys, v kubelog.Value) bool {
	switch text := v.Text(); key {
	case KeyMsg:
		e.Message = Message(text)
	case KeyCaller:
		SetCaller(e, text)
	case KeyFile:
		if !sniff.IsCaller(text) {
			return false
		}
		SetCaller(e, text)
	case KeyLogger:
		e.Logger = text
	case KeyLevel:
		e.Level = Level(text)
		return e.Level != kubelog.LevelUnknown
	default:
		return setTime(e, v)
	}
	return true
}

func setTime(e *kubelog.Event, v kubelog.Value) bool {
	text := v.Text()
	t, lacks, n := stamp.ISO(text)
	if v.Kind() == kubelog.KindNumber {
		t, n = stamp.Epoch(text)
	}
	if n == 0 || n < len(text) {
		return false
	}
	e.Time = t
	e.Assumed = kubelog.Assumed(lacks)
	return true
}

var digits = word.NewClass(word.Digits)

// SetCaller splits "file:line". With no line, all of b is the file.
func SetCaller(e *kubelog.Event, b []byte) {
	file := digits.TrimEnd(b)
	if line, n := number.Small(b[len(file):]); n > 0 && word.HasSuffix(file, ":") {
		e.Caller = kubelog.Caller{File: Clip(file[:len(file)-1]), Line: line}
	} else {
		e.Caller = kubelog.Caller{File: Clip(b)}
	}
}

// Level reads the names that zap, logrus, raft and gRPC use.
func Level(name []byte) kubelog.Level {
	switch string(name) {
	case "info", "INFO":
		return kubelog.LevelInfo
	case "warn", "warning", "WARN", "WARNING":
		return kubelog.LevelWarn
	case "error", "ERROR", "ERRO":
		return kubelog.LevelError
	case "debug", "DEBUG", "DEBU":
		return kubelog.LevelDebug
	case "trace", "TRACE", "TRAC":
		return kubelog.LevelTrace
	case "fatal", "FATAL", "FATA":
		return kubelog.LevelFatal
	case "panic", "dpanic", "PANIC", "DPANIC", "PANI":
		return kubelog.LevelPanic
	}
	return kubelog.LevelUnknown
}
