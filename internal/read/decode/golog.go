package decode

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// FormatGoLog is the format of Go's standard log.
const FormatGoLog kubelog.Format = "golog"

// GoLog reads a record of Go's standard log, also as raft, gRPC and Rancher
// dress it:
//
//	2025/03/07 09:15:02 http: TLS handshake error
//	2025/03/07 09:15:02.120000 main.go:12: [INFO] Waiting
//	raft2020/03/07 09:15:02 INFO: a1b2 became follower at term 3
//	WARNING: 2020/03/07 09:15:02 grpc: transport is closing
func GoLog(record []byte, e *kubelog.Event) error {
	Begin(e, FormatGoLog)
	at := sniff.GoLogPrefix(record)
	prefix := bytes.TrimRight(record[:at], ": ")
	e.Level = Level(prefix)
	if e.Level == kubelog.LevelUnknown && at > 0 {
		e.Logger = Clip(prefix)
	}
	t, n := stamp.Slashed(record[at:])
	if n == 0 {
		e.Message = Message(record[at:])
		return Damage("impossible time", at)
	}
	e.Time = t
	e.Assumed = kubelog.AssumedZone

	rest := bytes.TrimPrefix(record[at+n:], []byte{' '})
	if first, after := firstWord(rest); word.HasSuffix(first, ":") && sniff.IsCaller(first[:len(first)-1]) {
		SetCaller(e, first[:len(first)-1])
		rest = after
	}
	first, after := firstWord(rest)
	if name := bytes.Trim(first, "[]:"); len(name) < len(first) && len(name) > 0 && name[0] <= 'Z' && e.Level == kubelog.LevelUnknown {
		e.Level = Level(name)
		if e.Level != kubelog.LevelUnknown {
			rest = after
		}
	}
	e.Message = Message(rest)
	return nil
}

func firstWord(b []byte) (first, rest []byte) {
	end := word.Index(b, 0, ' ')
	if bytes.IndexByte(b[:end], '\n') >= 0 {
		return nil, b
	}
	return b[:end], b[min(end+1, len(b)):]
}
