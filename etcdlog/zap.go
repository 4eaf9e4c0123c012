package etcdlog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/decode"
	"github.com/kubelog/kubelog/internal/word"
)

// decodeUsualZap reads a record that starts as sniff.IsZap says:
//
//	{"level":"warn","ts":"2025-03-07T09:15:02.120Z","caller":"wal/wal.go:805","msg":"slow fdatasync","took":"1.3s"}
func (d *Decoder) decodeUsualZap(record []byte, e *kubelog.Event) error {
	const start = len(`{"level":"info","ts":"`)
	if e.Level = kubelog.LevelInfo; string(record[10:14]) == "warn" {
		e.Level = kubelog.LevelWarn
	} else if string(record[10:14]) != "info" {
		return d.decodeZap(record, e)
	}
	t, lacks, n := d.dates.ISO(record[start:])
	if n == 0 || !word.Has(record[start+n:], `",`) {
		return d.decodeZap(record, e)
	}
	e.Format, e.Time, e.Assumed, e.Thread = FormatZap, t, kubelog.Assumed(lacks), 0
	return d.scratch.AfterTime(record, start+n+len(`",`), e)
}

// decodeZap reads any record, whichever of zap's keys it has and in whatever order.
func (d *Decoder) decodeZap(record []byte, e *kubelog.Event) error {
	decode.Begin(e, FormatZap)
	d.scratch.Reset()
	err := d.scratch.Object(record, 0)
	d.scratch.Lift(e, decode.KeyLevel|decode.KeyTS|decode.KeyLogger|decode.KeyCaller|decode.KeyMsg)
	return err
}
