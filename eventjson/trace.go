package eventjson

import "github.com/kubelog/kubelog/trace"

// spans writes the member "trace".
func (p *Printer) spans(t *trace.Trace, problem error) {
	j := &p.json
	j.Raw(`"trace":{"id":`)
	j.Int(t.ID)
	j.Raw(`"complete":`)
	j.Bool(t.Complete)
	j.Raw(`"spans":[`)
	for i := range t.Spans {
		p.span(&t.Spans[i])
	}
	j.Close(']')
	p.problem(problem)
	j.Close('}')
}

func (p *Printer) span(s *trace.Span) {
	j := &p.json
	j.Raw("{")
	writeText(j, `"name":`, s.Name)
	j.Raw(`"kind":`)
	j.Word(s.Kind.String())
	j.Raw(`"depth":`)
	j.Int(int64(s.Depth))
	if !s.Start.IsZero() {
		j.Raw(`"start":`)
		j.Time(s.Start, &p.otherDay)
	}
	j.Raw(`"duration_ns":`)
	j.Int(int64(s.Duration))
	j.Raw(`"own_ns":`)
	j.Int(int64(s.Own))
	p.fields(s.Fields)
	j.Close('}')
}
