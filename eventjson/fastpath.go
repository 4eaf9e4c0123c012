package eventjson

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/simd"
)

// eventFields is fields for those of e. Most of etcd's are JSON already, and copying that
// saves a fifth of the instructions of printing its log.
func (p *Printer) eventFields(e *kubelog.Event) {
	members := loggedFields(e)
	if members == nil || mayRepeat(e.Fields) {
		p.fields(e.Fields)
		return
	}
	p.json.Raw(`"fields":{`)
	p.json.JSON(members)
	p.json.Close('}')
}

// loggedFields returns e's fields as they are in its record, if that is intact
// and has zap's own keys first. Otherwise it returns nil.
//
//	{"level":"info","ts":"...","caller":"...","msg":"...",FIELDS}
func loggedFields(e *kubelog.Event) []byte {
	const level, ts = `{"level":"`, `","ts":"`
	b := e.Raw
	if e.Format != etcdlog.FormatZap || e.Err != nil || len(e.Fields) == 0 || fastpath.Disabled ||
		!simd.HasAt(b, 0, level) || !simd.HasAt(b, len(level+"info"), ts) {
		return nil
	}
	message, key := simd.PlaceIn(b, e.Message), simd.PlaceIn(b, e.Fields[0].Key)
	if message < 0 || key != message+len(e.Message)+len(`","`) || b[len(b)-1] != '}' {
		return nil
	}
	return b[key-1 : len(b)-1]
}
