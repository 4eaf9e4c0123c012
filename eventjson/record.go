package eventjson

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/simd"
)

// record writes e's typed record, if it has one.
func (p *Printer) record(e *kubelog.Event) {
	record, err := p.records.Parse(e)
	if record == nil {
		return
	}
	p.json.Raw(`"record":{"type":`)
	p.json.Word(record.RecordType())
	p.attrs(record)
	p.problem(err)
	p.json.Close('}')
}

// attrs writes the members of a record or a group, or the elements of a list.
func (p *Printer) attrs(parent kubelog.Attrs) {
	j := &p.json
	start := len(p.attrStack)
	p.attrStack = parent.AppendAttrs(p.attrStack)
	list := p.attrStack[start:]
	for i := range list {
		a := &list[i]
		if start == 0 { // the record's own keys are constants
			j.Name(a.Key)
		} else if a.Key != "" {
			j.Key(simd.BytesOf(a.Key))
		}
		switch a.Kind() {
		case kubelog.AttrInt, kubelog.AttrDuration:
			j.Int(a.Int64())
		case kubelog.AttrBool:
			j.Bool(a.Bool())
		case kubelog.AttrUint:
			j.Uint(a.Uint64())
		case kubelog.AttrTime:
			j.Time(a.Time(), &p.otherDay)
		case kubelog.AttrList:
			j.Raw("[")
			p.attrs(a)
			j.Close(']')
		case kubelog.AttrGroup:
			j.Raw("{")
			p.attrs(a)
			j.Close('}')
		default:
			p.text = a.AppendTo(p.text[:0])
			j.String(p.text)
		}
	}
	p.attrStack = p.attrStack[:start]
}
