package attr

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/kubelog/kubelog"
)

const (
	// MaxFields is the most keys that a log may add to one map. A pcommon.Map is
	// a list, which takes quadratic time to fill.
	MaxFields = 128
	// maxDepth keeps values within what the decoders of OTLP will follow.
	maxDepth = 8
)

// String returns text as valid UTF-8, for lack of which a backend may reject a
// whole request.
func String(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	return strings.ToValidUTF8(string(text), "\uFFFD")
}

// AddString sets key, unless s is empty or m has that key.
func AddString(m pcommon.Map, key, s string) {
	if s == "" {
		return
	}
	if v, had := m.GetOrPutEmpty(key); !had {
		v.SetStr(strings.ToValidUTF8(s, "\uFFFD"))
	}
}

// AddInt sets key, unless n is 0 or m has that key.
func AddInt(m pcommon.Map, key string, n int64) {
	if n == 0 {
		return
	}
	if v, had := m.GetOrPutEmpty(key); !had {
		v.SetInt(n)
	}
}

// Get returns the string under key, or "".
func Get(m pcommon.Map, key string) string {
	if v, ok := m.Get(key); ok {
		return v.Str()
	}
	return ""
}

// AddFields adds the last field of each key, unless m has it. It returns how
// many fields, from the first on, it left out for being more than MaxFields.
func AddFields(m pcommon.Map, fields kubelog.Fields) (dropped int) {
	dropped = max(len(fields)-MaxFields, 0)
	for i := len(fields) - 1; i >= dropped; i-- {
		key := strings.ToValidUTF8(FieldPrefix+string(fields[i].Key), "\uFFFD")
		if v, had := m.GetOrPutEmpty(key); !had {
			set(v, fields[i].Value, 0)
		}
	}
	return dropped
}

// set gives the empty dst the value and the type of v. What does not fit a type
// of OTLP stays JSON text.
func set(dst pcommon.Value, v kubelog.Value, depth int) {
	switch kind := v.Kind(); {
	case kind == kubelog.KindNull:
	case kind == kubelog.KindBool:
		b, _ := v.Bool()
		dst.SetBool(b)
	case kind == kubelog.KindNumber && setNumber(dst, v):
	case kind == kubelog.KindObject && depth < maxDepth && setObject(dst, v, depth):
	case kind == kubelog.KindArray && depth < maxDepth:
		elems := dst.SetEmptySlice()
		for elem := range v.Elems() {
			set(elems.AppendEmpty(), elem, depth+1)
		}
	default:
		dst.SetStr(String(v.Text()))
	}
}

func setNumber(dst pcommon.Value, v kubelog.Value) bool {
	if n, ok := v.Int64(); ok {
		dst.SetInt(n)
		return true
	}
	// A larger integer is an id, which a double would round to another.
	f, ok := v.Float64()
	if !ok || !bytes.ContainsAny(v.Text(), ".eE") {
		return false
	}
	dst.SetDouble(f)
	return true
}

func setObject(dst pcommon.Value, v kubelog.Value, depth int) bool {
	members := dst.SetEmptyMap()
	for key, member := range v.Members() {
		if members.Len() == MaxFields {
			return false
		}
		set(members.PutEmpty(String(key)), member, depth+1)
	}
	return true
}
