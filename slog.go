package kubelog

import (
	"bytes"
	"encoding/json"
	"log/slog"
)

// Level returns l on the scale of log/slog, which makes l a [slog.Leveler]. The
// conversion slog.Level(l) compiles too, and is wrong.
//
// LevelUnknown is INFO. The levels that slog has no name for keep their order:
// LevelTrace is DEBUG-4, LevelFatal ERROR+4 and LevelPanic ERROR+5.
func (l Level) Level() slog.Level {
	if l == LevelUnknown {
		return slog.LevelInfo
	}
	return slog.Level(l) - slog.Level(LevelInfo)
}

// SlogRecord returns e as a record for a [slog.Handler]. It shares no memory with e.
//
// The attributes are e's Fields, in order, after those of the following that e has:
// "logger", "caller", the group "origin", and "damaged", which is Err. Strings,
// booleans and numbers keep their types. Arrays, objects and numbers that no Go
// type holds are a [json.RawMessage]. A field keeps its key, also if that is one of
// these or one of slog's own, such as "time".
//
// A Handler's Handle method does not filter by level: ask its Enabled first.
func (e *Event) SlogRecord() slog.Record {
	r := slog.NewRecord(e.Time, e.Level.Level(), e.Message.String(), 0)
	if len(e.Logger) > 0 {
		r.AddAttrs(slog.String("logger", e.Logger.String()))
	}
	if len(e.Caller.File) > 0 {
		r.AddAttrs(slog.String("caller", e.Caller.String()))
	}
	if e.Origin != (Origin{}) {
		r.AddAttrs(slog.GroupAttrs("origin", e.Origin.slogAttrs()...))
	}
	if e.Err != nil {
		r.AddAttrs(slog.Any("damaged", e.Err))
	}
	for _, f := range e.Fields {
		r.AddAttrs(slog.Attr{Key: f.Key.String(), Value: f.Value.slogValue()})
	}
	return r
}

// SlogAttr returns a as an attribute that shares no memory with its record. A list
// becomes a []any, in which a group is a map[string]any.
func (a Attr) SlogAttr() slog.Attr {
	if a.kind != AttrGroup {
		return slog.Any(a.Key, a.goValue())
	}
	var members []slog.Attr
	for _, member := range a.AppendAttrs(nil) {
		members = append(members, member.SlogAttr())
	}
	return slog.GroupAttrs(a.Key, members...)
}

func (a *Attr) goValue() any {
	switch a.kind {
	case AttrInt:
		return a.Int64()
	case AttrUint:
		return a.Uint64()
	case AttrDuration:
		return a.Duration()
	case AttrBool:
		return a.Bool()
	case AttrTime:
		return a.Time()
	case AttrList:
		list := []any{}
		for _, elem := range a.AppendAttrs(nil) {
			list = append(list, elem.goValue())
		}
		return list
	case AttrGroup:
		group := map[string]any{}
		for _, member := range a.AppendAttrs(nil) {
			group[member.Key] = member.goValue()
		}
		return group
	default:
		return string(a.AppendTo(nil))
	}
}

func (o *Origin) slogAttrs() (attrs []slog.Attr) {
	add := func(key, value string) {
		if value != "" {
			attrs = append(attrs, slog.String(key, value))
		}
	}
	add("source", o.Source)
	add("host", o.Host)
	add("program", o.Program)
	if o.PID != 0 {
		attrs = append(attrs, slog.Int("pid", o.PID))
	}
	add("stream", o.Stream)
	add("namespace", o.Namespace)
	add("pod", o.Pod)
	add("container", o.Container)
	return attrs
}

func (v Value) slogValue() slog.Value {
	switch v.Kind() {
	case KindMissing, KindNull:
		return slog.Value{}
	case KindString:
		return slog.StringValue(v.String())
	case KindBool:
		b, _ := v.Bool()
		return slog.BoolValue(b)
	case KindNumber:
		if n, ok := v.Int64(); ok {
			return slog.Int64Value(n)
		}
		if n, ok := v.Uint64(); ok {
			return slog.Uint64Value(n)
		}
		// A longer integer is an id, which must not be rounded.
		if f, ok := v.Float64(); ok && bytes.ContainsAny(v.text, ".eE") {
			return slog.Float64Value(f)
		}
	}
	return slog.AnyValue(json.RawMessage(bytes.Clone(v.text)))
}
