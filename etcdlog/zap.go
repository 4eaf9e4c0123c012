package etcdlog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
)

// decodeZap reads any record, whichever of zap's keys it has and in whatever order.
func (d *Decoder) decodeZap(record []byte, e *kubelog.Event) error {
	decode.Begin(e, FormatZap)
	d.scratch.Reset()
	err := d.scratch.Object(record, 0)
	d.scratch.Lift(e, decode.KeyLevel|decode.KeyTS|decode.KeyLogger|decode.KeyCaller|decode.KeyMsg)
	return err
}
