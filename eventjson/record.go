package eventjson

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/simd"
)

// record writes the member "record".
func (p *Printer) record(record kubelog.Record, problem error) {
	p.json.Raw(`"record":{"type":`)
	p.json.Word(record.RecordType())
	p.attrs(record, ownKeys)
	p.problem(problem)
	p.json.Close('}')
}

// A keyStyle says what the keys of some Attrs are.
type keyStyle uint8

const (
	ownKeys    keyStyle = iota // a record's, which are constants
	loggedKeys                 // a group's, which can be any text, or empty
	noKeys                     // as in a list
)

// attrs writes the members of a record or a group, or the elements of a list.
func (p *Printer) attrs(parent kubelog.Attrs, keys keyStyle) {
	j := &p.json
	start := len(p.attrStack)
	p.attrStack = parent.AppendAttrs(p.attrStack)
	list := p.attrStack[start:]
	for i := range list {
		a := &list[i]
		switch keys {
		case ownKeys:
			j.Name(a.Key)
		case loggedKeys:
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
			p.attrs(a, noKeys)
			j.Close(']')
		case kubelog.AttrGroup:
			j.Raw("{")
			p.attrs(a, loggedKeys)
			j.Close('}')
		default:
			p.text = a.AppendTo(p.text[:0])
			j.String(p.text)
		}
	}
	p.attrStack = p.attrStack[:start]
}
