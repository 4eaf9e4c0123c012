package etcdlog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/decode"
	"github.com/kubelog/kubelog/internal/stamp"
	"github.com/kubelog/kubelog/internal/word"
)

// decodeZap reads
//
//	{"level":"warn","ts":"2025-03-07T09:15:02.120Z","caller":"wal/wal.go:805","msg":"slow fdatasync","took":"1.3s"}
func (d *Decoder) decodeZap(record []byte, e *kubelog.Event) error {
	const keys = decode.KeyLogger | decode.KeyCaller | decode.KeyMsg
	decode.Begin(e, FormatZap)
	if at := usualStart(record, e); at > 0 {
		err := d.scratch.Members(record, at)
		d.scratch.Lift(e, keys)
		return err
	}
	err := d.scratch.Object(record, 0)
	d.scratch.Lift(e, keys|decode.KeyLevel|decode.KeyTS)
	return err
}

// usualStart reads the level and the time as nearly every line has them, and
// returns where the next member starts, or 0.
func usualStart(b []byte, e *kubelog.Event) int {
	const start = len(`{"level":"info","ts":"`)
	if !word.Has(b, `{"level":"`) || len(b) < start || string(b[14:start]) != `","ts":"` {
		return 0
	}
	level := kubelog.LevelInfo
	if string(b[10:14]) == "warn" {
		level = kubelog.LevelWarn
	} else if string(b[10:14]) != "info" {
		return 0
	}
	t, lacks, n := stamp.ISO(b[start:])
	if n == 0 || lacks != 0 || !word.Has(b[start+n:], `",`) {
		return 0
	}
	e.Level, e.Time = level, t
	return start + n + len(`",`)
}
