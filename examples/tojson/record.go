package main

import "github.com/kubelog/kubelog"

// record writes e's typed record, if it has one.
func (p *printer) record(e *kubelog.Event) {
	record, err := p.records.Parse(e)
	if record == nil {
		return
	}
	p.raw(`"record":{"type":`)
	p.word(record.RecordType())
	p.attrs(record)
	p.problem(err)
	p.close('}')
}

// attrs writes the members of a record or a group, or the elements of a list.
func (p *printer) attrs(parent kubelog.Attrs) {
	start := len(p.attrStack)
	p.attrStack = parent.AppendAttrs(p.attrStack)
	for i := start; i < len(p.attrStack); i++ {
		p.attr(&p.attrStack[i])
	}
	p.attrStack = p.attrStack[:start]
}

func (p *printer) attr(a *kubelog.Attr) {
	if a.Key != "" {
		p.name(a.Key)
	}
	switch a.Kind() {
	case kubelog.AttrInt, kubelog.AttrDuration:
		p.int(a.Int64())
	case kubelog.AttrBool:
		p.bool(a.Bool())
	case kubelog.AttrUint:
		p.buf = append(a.AppendTo(p.buf), ',')
	case kubelog.AttrTime:
		p.time(a.Time())
	case kubelog.AttrList:
		p.raw("[")
		p.attrs(a)
		p.close(']')
	case kubelog.AttrGroup:
		p.raw("{")
		p.attrs(a)
		p.close('}')
	default:
		p.attrText = a.AppendTo(p.attrText[:0])
		p.quote(p.attrText, ',')
	}
}
