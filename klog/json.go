package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
)

// decodeJSON reads
//
//	{"ts":1741338902000.431,"caller":"app/server.go:88","msg":"Started","v":0,"port":6443}
//
// There is no level. Errors are the lines with an err or without a v; all others,
// warnings too, are info.
func (d *Decoder) decodeJSON(record []byte, e *kubelog.Event) error {
	decode.Begin(e, FormatJSON)
	d.scratch.Reset()
	err := d.scratch.Object(record, 0)
	d.scratch.Lift(e, decode.KeyTS|decode.KeyLogger|decode.KeyCaller|decode.KeyMsg)
	switch {
	case e.Fields.Get("err").Kind() != kubelog.KindMissing:
		e.Level = kubelog.LevelError
	case e.Fields.Get("v").Kind() != kubelog.KindMissing:
		e.Level = kubelog.LevelInfo
	case err == nil: // or else the v may be what was lost
		e.Level = kubelog.LevelError
	}
	return err
}
