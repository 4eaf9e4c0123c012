package kubelog_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
)

func jsonValue(raw string) kubelog.Value { return kubelog.JSONValue([]byte(raw)) }

// conversions lists what v converts to.
func conversions(v kubelog.Value) (all []any) {
	add := func(x any, ok bool) {
		if ok {
			all = append(all, x)
		}
	}
	add(v.Int64())
	add(v.Uint64())
	add(v.Float64())
	add(v.Bool())
	add(v.Duration())
	when, ok := v.Time()
	add(logtest.Stamp(when), ok)
	return all
}

func TestValue(t *testing.T) {
	for _, c := range []struct {
		raw, kind, text string
		converts        []any
	}{
		{``, "missing", "", nil},
		{`null`, "null", "null", nil},
		{`false`, "bool", "false", []any{false}},
		{`"true"`, "string", "true", []any{true}},
		{`""`, "string", "", nil},
		{`"a\tb"`, "string", "a\tb", nil},
		{`"42"`, "string", "42", []any{int64(42), uint64(42), 42.0}},
		{`"\u0034\u0032"`, "string", "42", []any{int64(42), uint64(42), 42.0}},
		{`-9223372036854775808`, "number", "-9223372036854775808", []any{int64(math.MinInt64), -0x1p63}},
		{`"18446744073709551615"`, "string", "18446744073709551615", []any{uint64(math.MaxUint64), 0x1p64}},
		{`1e999`, "number", "1e999", nil},
		{`"NaN"`, "string", "NaN", nil},
		{`"1m2.5s"`, "string", "1m2.5s", []any{62500 * time.Millisecond}},
		{`"1s later"`, "string", "1s later", nil},
		{`1741338902.25`, "number", "1741338902.25", []any{1741338902.25, "2025-03-07T09:15:02.25Z"}},
		{`"2025-03-07T10:15:02+0100"`, "string", "2025-03-07T10:15:02+0100", []any{"2025-03-07T10:15:02+01:00"}},
		{`"2025-03-07 10:15:02.4 +0100 CET m=+61.5"`, "string", "2025-03-07 10:15:02.4 +0100 CET m=+61.5", []any{"2025-03-07T10:15:02.4+01:00"}},
		{`"2025-03-07 10:15:02"`, "string", "2025-03-07 10:15:02", nil},
		{`[1]`, "array", "[1]", nil},
		{`{"a":1}`, "object", `{"a":1}`, nil},
	} {
		t.Run(c.raw, func(t *testing.T) {
			v := jsonValue(c.raw)
			assert.Equal(t, c.kind, v.Kind().String())
			assert.Equal(t, c.text, v.String())
			assert.Equal(t, "to "+c.text, string(v.AppendTo([]byte("to "))))
			assert.Equal(t, c.converts, conversions(v))

			b, err := json.Marshal(v)
			require.NoError(t, err)
			assert.Equal(t, c.raw != "", v.Equal(kubelog.JSONValue(b)), "marshalled as %s", b)
		})
	}
	assert.False(t, jsonValue("1").Equal(kubelog.StringValue([]byte("1"))))
	assert.Equal(t, "99", kubelog.Kind(99).String())
}

func TestElemsAndMembers(t *testing.T) {
	for raw, want := range map[string]string{
		`[ 1, "a\n", [2], {} ]`:   `number "1", string "a\n", array "[2]", object "{}"`,
		`{"a" : null, "b\t":"c"}`: `"a" null, "b\t" string`,
		`[1, "stop", 2]`:          `number "1"`,
		`{"a":1,"stop":2,"b":3}`:  `"a" number`,
		`[1, nonsense]`:           `number "1"`,
		`{"a":1, nonsense}`:       `"a" number`,
		`"[1]"`:                   ``,
	} {
		var got []string
		for v := range jsonValue(raw).Elems() {
			if v.String() == "stop" {
				break
			}
			got = append(got, fmt.Sprintf("%s %q", v.Kind(), v))
		}
		for key, v := range jsonValue(raw).Members() {
			if string(key) == "stop" {
				break
			}
			got = append(got, fmt.Sprintf("%q %s", key, v.Kind()))
		}
		assert.Equal(t, want, strings.Join(got, ", "), raw)
	}
}

func TestFieldsGet(t *testing.T) {
	fields := kubelog.Fields{{Key: kubelog.Text("a"), Value: jsonValue("1")}, {Key: kubelog.Text("a"), Value: jsonValue("2")}}
	assert.Equal(t, "2", fields.Get("a").String())
	assert.Zero(t, fields.Get("b"))
}

func TestNoAllocationsInValue(t *testing.T) {
	object := jsonValue(`{"n":[1,2.5,"3ms",true,"2025-03-07T10:15:02+01:00"]}`)
	escaped := jsonValue(`"a\nb"`)
	buf := make([]byte, 0, 8)
	converted := 0
	count := func(ok bool) {
		if ok {
			converted++
		}
	}
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		converted, buf = 0, escaped.AppendTo(buf[:0])
		for _, array := range object.Members() {
			for v := range array.Elems() {
				count(second(v.Int64()))
				count(second(v.Float64()))
				count(second(v.Duration()))
				count(second(v.Bool()))
				count(second(v.Time()))
			}
		}
	}))
	assert.Equal(t, 8, converted)
}

func second[T any](_ T, ok bool) bool { return ok }

// FuzzValue compares the conversions with those of the standard library.
func FuzzValue(f *testing.F) {
	for _, s := range []string{
		"0", "-0", "+1", "007", "9223372036854775807", "9223372036854775808", "-9223372036854775809", "18446744073709551616", "1.5e-3",
		"1h2m3.5s", "-1.5µs", "+3μs", "4us5ns", ".5ms", "1.s", ".s", "2562047h47m16.854775807s", "-9223372036854775808ns", "9223372036854775808ns",
		"3000000h", "0.33333333333333333333333h", "1d", "2024-02-29T23:59:59.123456789123Z", "2023-02-29T00:00:00Z",
		"0000-01-01T00:00:00+05:45", "2100-03-01T09:15:02.1-00:07", "2025-03-07T24:00:00Z", "2025-03-07T09:15:60Z",
	} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		v := kubelog.StringValue([]byte(s))
		signed := strings.HasPrefix(s, "+") // which no logger writes before an integer

		wantInt, err := strconv.ParseInt(s, 10, 64)
		gotInt, ok := v.Int64()
		require.True(t, ok == (err == nil && !signed) && (!ok || gotInt == wantInt), "Int64: %d, %t", gotInt, ok)

		wantUint, err := strconv.ParseUint(s, 10, 64)
		gotUint, ok := v.Uint64()
		require.True(t, ok == (err == nil) && (!ok || gotUint == wantUint), "Uint64: %d, %t", gotUint, ok)

		wantDuration, err := time.ParseDuration(s)
		gotDuration, ok := v.Duration()
		require.True(t, ok == (err == nil) && gotDuration == wantDuration, "Duration: %v, %t", gotDuration, ok)

		// The two differ in what else they take, so only the strict form is compared.
		wantTime, err := time.Parse(time.RFC3339, s)
		gotTime, ok := v.Time()
		if err == nil && (ok || wantTime.Format(time.RFC3339Nano) == s) {
			require.True(t, ok && gotTime.Equal(wantTime), "Time: %v, %t", gotTime, ok)
		}
		if ok && s[10] == 'T' && s[len(s)-1] == 'Z' && !strings.Contains(s, " ") {
			require.NoError(t, err)
		}
	})
}
