package main

import "github.com/kubelog/kubelog"

// record writes e's typed record, if it has one.
func (p *printer) record(e *kubelog.Event) {
	record, err := p.records.Parse(e)
	if record == nil {
		return
	}
	p.open("record", '{')
	p.word("type", record.RecordType())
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
		p.buf = append(appendInt(p.buf, a.Int64()), ',')
	case kubelog.AttrUint, kubelog.AttrBool:
		p.buf = append(a.AppendTo(p.buf), ',')
	case kubelog.AttrTime:
		p.buf = append(p.clock.append(append(p.buf, '"'), a.Time()), '"', ',')
	case kubelog.AttrList:
		p.open("", '[')
		p.attrs(a)
		p.close(']')
	case kubelog.AttrGroup:
		p.open("", '{')
		p.attrs(a)
		p.close('}')
	default:
		p.attrText = a.AppendTo(p.attrText[:0])
		p.quote(p.attrText, ',')
	}
}
