package eventjson

import (
	"bytes"
	"slices"

	"github.com/kubelog/kubelog"
)

// fields writes the last field of each key.
func (p *Printer) fields(fields kubelog.Fields) {
	if len(fields) == 0 {
		return
	}
	j := &p.json
	j.Raw(`"fields":{`)
	if mayRepeat(fields) {
		fields = p.distinct(fields)
	}
	for i := range fields {
		p.field(&fields[i])
	}
	j.Close('}')
}

func (p *Printer) field(f *kubelog.Field) {
	p.json.Key(f.Key)
	switch f.Value.Kind() {
	case kubelog.KindString:
		p.json.String(f.Value.Text())
	case kubelog.KindMissing:
		p.json.Raw("null,")
	default:
		p.json.JSON(f.Value.Text())
	}
}

// mayRepeat reports false only if all keys differ. A set of 64 hashes usually
// shows that they do.
func mayRepeat(fields kubelog.Fields) bool {
	if len(fields) > 64 {
		return true
	}
	var seen uint64
	for i := range fields {
		key := fields[i].Key
		if len(key) == 0 {
			return true
		}
		bit := uint64(1) << ((uint(len(key))*5 + uint(key[len(key)-1]) + uint(key[0])*3) % 64)
		if seen&bit != 0 && slices.ContainsFunc(fields[:i], func(f kubelog.Field) bool { return f.Key.Equal(key) }) {
			return true
		}
		seen |= bit
	}
	return false
}

// distinct returns, in order, the fields whose key does not recur.
func (p *Printer) distinct(fields kubelog.Fields) kubelog.Fields {
	p.order = p.order[:0]
	p.kept = p.kept[:0]
	for i := range slices.Backward(fields) {
		p.order = append(p.order, i)
	}
	slices.SortStableFunc(p.order, func(i, j int) int { return bytes.Compare(fields[i].Key, fields[j].Key) })
	p.order = slices.CompactFunc(p.order, func(i, j int) bool { return fields[i].Key.Equal(fields[j].Key) })
	slices.Sort(p.order)
	for _, i := range p.order {
		p.kept = append(p.kept, fields[i])
	}
	return p.kept
}
