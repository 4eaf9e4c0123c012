// Package typed turns the library's typed records into attributes, named as
// tojson names the keys of its "record".
package typed

import (
	"math"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/collector/internal/attr"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/trace"
)

const (
	// Prefix starts the name of each attribute.
	Prefix = "kubelog.record."
	// AuditID is the attribute that names a request to the API server.
	AuditID = Prefix + "audit_id"
)

// Records finds the typed records of events, for one goroutine. The zero value is ready.
type Records struct {
	records k3slog.Records
	attrs   []kubelog.Attr
	text    []byte
}

// AddTo adds the typed record of e, if it has one, to m. It replaces no attribute, and leaves traces to the connector.
func (r *Records) AddTo(m pcommon.Map, e *kubelog.Event) {
	record, err := r.records.Parse(e)
	if _, isTrace := record.(*trace.Trace); record == nil || isTrace {
		return
	}
	r.attrs = record.AppendAttrs(r.attrs[:0])
	m.EnsureCapacity(m.Len() + len(r.attrs) + 8 + min(len(e.Fields), attr.MaxFields)) // for the rest of e too
	attr.AddString(m, Prefix+"type", record.RecordType())
	for i := range r.attrs {
		if value, had := m.GetOrPutEmpty(Prefix + r.attrs[i].Key); !had {
			r.set(value, &r.attrs[i])
		}
	}
	if err != nil {
		attr.AddString(m, Prefix+"problem", err.Error())
	}
}

// set gives the empty dst the value of a. What fits no type of OTLP becomes text.
func (r *Records) set(dst pcommon.Value, a *kubelog.Attr) {
	switch kind := a.Kind(); {
	case kind == kubelog.AttrInt, kind == kubelog.AttrDuration:
		dst.SetInt(a.Int64())
	case kind == kubelog.AttrUint && a.Uint64() <= math.MaxInt64:
		dst.SetInt(int64(a.Uint64()))
	case kind == kubelog.AttrBool:
		dst.SetBool(a.Bool())
	case kind == kubelog.AttrList:
		elems := dst.SetEmptySlice()
		for _, elem := range a.AppendAttrs(nil) {
			r.set(elems.AppendEmpty(), &elem)
		}
	case kind == kubelog.AttrGroup:
		members := dst.SetEmptyMap()
		for _, member := range a.AppendAttrs(nil) {
			r.set(members.PutEmpty(member.Key), &member)
		}
	default:
		r.text = a.AppendTo(r.text[:0])
		dst.SetStr(attr.String(r.text))
	}
}
