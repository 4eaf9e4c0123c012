package main

import (
	"bytes"
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
)

// eventFields is fields for those of e. Most of etcd's are JSON already, and
// copying that is faster than quoting each key and value again.
func (p *printer) eventFields(e *kubelog.Event) {
	members := loggedFields(e)
	if members == nil || mayRepeat(e.Fields) {
		p.fields(e.Fields)
		return
	}
	p.raw(`"fields":{`)
	p.json(members)
	p.close('}')
}

// loggedFields returns e's fields as they are in its record, if that is intact
// and has zap's own keys first. Otherwise it returns nil.
//
//	{"level":"info","ts":"...","caller":"...","msg":"...",FIELDS}
func loggedFields(e *kubelog.Event) []byte {
	const level, ts = `{"level":"`, `","ts":"`
	const afterLevel = len(level + "info")
	b := e.Raw
	if e.Format != etcdlog.FormatZap || e.Err != nil || len(e.Fields) == 0 || len(e.Fields[0].Key) == 0 ||
		len(b) < afterLevel+len(ts) || string(b[:len(level)]) != level || string(b[afterLevel:afterLevel+len(ts)]) != ts {
		return nil
	}
	_, b, _ = bytes.Cut(b[afterLevel:], []byte(`msg":"`))
	if key := len(e.Message) + len(`","`); key < len(b) && &b[key] == &e.Fields[0].Key[0] && b[len(b)-1] == '}' {
		return b[key-1 : len(b)-1]
	}
	return nil
}

// fields writes the last field of each key.
func (p *printer) fields(fields kubelog.Fields) {
	if len(fields) == 0 {
		return
	}
	p.raw(`"fields":{`)
	if mayRepeat(fields) {
		fields = p.distinct(fields)
	}
	for i := range fields {
		p.quote(fields[i].Key, ':')
		p.value(fields[i].Value)
	}
	p.close('}')
}

// mayRepeat reports false only if all keys differ. A set of 64 hashes usually
// shows that they do.
func mayRepeat(fields kubelog.Fields) bool {
	if len(fields) > 64 {
		return true
	}
	var seen uint64
	for i := range fields {
		key, bit := fields[i].Key, uint64(1)
		if len(key) > 0 {
			bit <<= (uint(len(key))*7 + uint(key[0]) + uint(key[len(key)-1])*3) % 64
		}
		for j := 0; seen&bit != 0 && j < i; j++ {
			if fields[j].Key.Equal(key) {
				return true
			}
		}
		seen |= bit
	}
	return false
}

// distinct returns, in order, the fields whose key does not recur.
func (p *printer) distinct(fields kubelog.Fields) kubelog.Fields {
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
