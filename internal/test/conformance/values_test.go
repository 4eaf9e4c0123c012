package conformance

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kubelog/kubelog"
)

// syntax is what the formats and the envelopes give a meaning to.
var syntax = []string{
	" ", "  ", "\t", "\n", "\r", `"`, `'`, `\`, `\n`, `\u00`, "=", " k=", ",", ",k:", ":", ": ", "; ", "{", "}", "[", "]", "(", ")", "<", ">", "=<", " >",
	"%s", "#011", "\x00", "\x1b[0m", "\x7f", "\xff", "\xc3", "é", "\u2028", "\ufeff", "\U0001f600", "null", "true", "-1.5e3", "END",
	"I0307 09:15:02.000431 1 a.go:1] ", "Trace[1]: ", `{"level":"info"}`, "2025/03/07 09:15:02 ", "panic: ",
}

// anyText makes strings of any bytes, rich in syntax.
var anyText = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.SampledFrom(syntax), rapid.StringMatching(`[a-z]{1,9}`), rapid.SampledFrom(syntax), rapid.StringN(1, 3, -1))
	return strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "pieces"), "")
})

// textWithout is anyText with the given bytes taken out.
func textWithout(cut ...string) *rapid.Generator[string] {
	return rapid.Map(anyText, func(s string) string {
		for _, c := range cut {
			s = strings.ReplaceAll(s, c, "")
		}
		return s
	})
}

// rawLine makes text for a place where a format neither quotes nor escapes. There
// a newline starts a line that could be anything, and a final carriage return is
// part of the line's end.
var rawLine = rapid.Map(textWithout("\n"), func(s string) string { return strings.TrimRight(s, "\r") })

// asJSONHasIt returns s as JSON encoders write it: each byte that is not UTF-8
// becomes U+FFFD.
func asJSONHasIt(s string) string { return string([]rune(s)) }

// asMessage drops the final newlines, as Event.Message does.
func asMessage(s string) string { return strings.TrimRight(s, "\n") }

var anyInstant = rapid.Custom(func(t *rapid.T) time.Time {
	zone := time.FixedZone("XYZ", rapid.IntRange(-48, 56).Draw(t, "quarters")*900)
	precision := rapid.SampledFrom([]time.Duration{1, time.Microsecond, time.Millisecond, time.Second}).Draw(t, "precision")
	return time.Unix(rapid.Int64Range(1e9, 4e9).Draw(t, "seconds"), rapid.Int64Range(0, 1e9-1).Draw(t, "nanoseconds")).Truncate(precision).In(zone)
})

var anyDuration = rapid.Map(rapid.Int64(), func(n int64) time.Duration { return time.Duration(n) })

// A pair is a key and one of the Go values that programs log.
type pair struct {
	key   string
	value any
}

// reserved holds the keys that some logger uses itself.
var reserved = []string{"level", "ts", "time", "logger", "caller", "file", "func", "msg", "v", "err", "stacktrace"}

var anyKey = rapid.StringMatching(`[a-zA-Z][a-zA-Z0-9_./-]{0,12}`).Filter(func(key string) bool { return !slices.Contains(reserved, key) })

// pairsOf makes pairs with distinct keys. The strings in them come from text.
func pairsOf(text *rapid.Generator[string], nested bool) *rapid.Generator[[]pair] {
	values := []*rapid.Generator[any]{
		text.AsAny(), text.AsAny(), rapid.Map(text, errors.New).AsAny(), rapid.Int64().AsAny(), rapid.Uint64().AsAny(),
		rapid.Float64().AsAny(), rapid.Bool().AsAny(), anyDuration.AsAny(),
	}
	if nested {
		valid := rapid.Map(anyText, asJSONHasIt)
		values = append(values, rapid.SliceOfN(valid, 1, 3).AsAny(), rapid.MapOfN(valid, valid, 1, 3).AsAny())
	}
	one := rapid.Custom(func(t *rapid.T) pair { return pair{anyKey.Draw(t, "key"), rapid.OneOf(values...).Draw(t, "value")} })
	return rapid.SliceOfNDistinct(one, 0, 5, func(p pair) string { return p.key })
}

func keysAndValues(pairs []pair) (list []any) {
	for _, p := range pairs {
		list = append(list, p.key, p.value)
	}
	return list
}

// requireFields checks that fields converts back to the pairs, in order. carried
// returns what the format keeps of a string.
func requireFields(t *rapid.T, pairs []pair, fields kubelog.Fields, carried func(string) string) {
	require.Len(t, fields, len(pairs))
	for i, p := range pairs {
		require.Equal(t, p.key, fields[i].Key.String())
		want, v := p.value, fields[i].Value
		var got any
		ok := true
		switch value := p.value.(type) {
		case string:
			want, got = carried(value), v.String()
		case error:
			want, got = carried(value.Error()), v.String()
		case int64:
			got, ok = v.Int64()
		case uint64:
			got, ok = v.Uint64()
		case float64:
			got, ok = v.Float64()
		case bool:
			got, ok = v.Bool()
		case time.Duration:
			got, ok = v.Duration()
		case []string:
			var elems []string
			for elem := range v.Elems() {
				elems = append(elems, elem.String())
			}
			got = elems
		case map[string]string:
			members := map[string]string{}
			for key, member := range v.Members() {
				members[key.String()] = member.String()
			}
			got = members
		}
		require.True(t, ok, "%s=%s is no %T", p.key, v, p.value)
		require.Equal(t, want, got, p.key)
	}
}

func unchanged(s string) string { return s }
