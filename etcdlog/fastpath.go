package etcdlog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// Decode starts with the fast path for zap's usual line. Its slow path is decodeOther.
// It saves a Reader of etcd's log 40% of its instructions.

// Decode implements [kubelog.Decoder]. It overwrites what an earlier call left
// in e.
func (d *Decoder) Decode(record []byte, e *kubelog.Event) error {
	d.scratch.LendArena(e)
	// {"level":"warn","ts":"2025-03-07T09:15:02.120Z","caller":"wal/wal.go:805","msg":"slow fdatasync"}
	const start = len(`{"level":"info","ts":"`)
	if fastpath.Disabled || len(record) < start+stamp.ISOLen || !sniff.IsZap(record) {
		return d.decodeOther(record, e)
	}
	e.Level = kubelog.LevelInfo
	if string(record[10:14]) == "warn" {
		e.Level = kubelog.LevelWarn
	} else if string(record[10:14]) != "info" {
		return d.decodeZap(record, e)
	}
	t, n := d.dates.Read((*[stamp.ISOLen]byte)(record[start:]))
	if n == 0 || start+n+2 > len(record) || string(record[start+n:start+n+2]) != `",` {
		d.dates.Learn(record[start:])
		return d.decodeZap(record, e)
	}
	e.Format = FormatZap
	e.Time = t
	e.Assumed = 0
	e.Thread = 0
	return d.scratch.AfterTime(record, start+n+2, e)
}
