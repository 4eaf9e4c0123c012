package eventjson

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/simd"
)

// eventFields is fields for those of e. Most of etcd's stand in its record as JSON, and
// copying them from there saves 8% of the instructions of printing its log.
func (p *Printer) eventFields(e *kubelog.Event) {
	if e.Format != etcdlog.FormatZap || len(e.Fields) == 0 || fastpath.Disabled || mayRepeat(e.Fields) {
		p.fields(e.Fields)
		return
	}
	p.json.Raw(`"fields":{`)
	for rest := e.Fields; len(rest) > 0; {
		members, n := loggedMembers(e.Raw, rest)
		if n == 0 {
			p.field(&rest[0])
			n = 1
		} else {
			p.json.JSON(members)
		}
		rest = rest[n:]
	}
	p.json.Close('}')
}

// loggedMembers returns the part of a JSON record that the first n fields are views of. That
// ends before a field with escapes, and before one that the caller has changed, moved or added.
func loggedMembers(record []byte, fields kubelog.Fields) (members []byte, n int) {
	text := simd.ViewOf(record)
	start := simd.Distance(record, fields[0].Key) - len(`"`)
	if start < 0 || start >= len(record) || text.Byte(start) != '"' {
		return nil, 0
	}
	at := start // the quote before a key
	for ; n < len(fields); n++ {
		key, value := fields[n].Key, fields[n].Value.Text()
		quotes := 0
		if fields[n].Value.Kind() == kubelog.KindString {
			quotes = 1
		}
		colon := at + len(key) + len(`""`)
		end := colon + len(":") + len(value) + 2*quotes
		if end >= len(record) || simd.Distance(record, key) != at+1 || simd.Distance(record, value) != colon+1+quotes {
			break // the field is no view of this part of the record
		}
		if text.Byte(colon) != ':' || (quotes == 1 && text.Byte(end-1) != '"') {
			break // the key or the string has been shortened
		}
		if next := text.Byte(end); next != ',' && next != '}' {
			break // another value has been shortened
		}
		at = end + len(",")
	}
	if n == 0 {
		return nil, 0
	}
	return text.Slice(start, at-len(",")-start), n
}
