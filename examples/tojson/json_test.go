package main

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
)

// Each odd character is tried at every place in a word, and around a flush.
func TestQuotedTextComesBack(t *testing.T) {
	odd := []string{"\u0085", "é", "\u2028", "\u202e", "\u2066", "\ufffd", "\U0001f600", "\xe2\x80"}
	for c := range 256 {
		odd = append(odd, string([]byte{byte(c)}))
	}
	check := func(text string) {
		var out bytes.Buffer
		w := jsonWriter{out: &out, buf: make([]byte, 0, 20)} // some texts fit, and some don't
		w.quote([]byte(text), ' ')
		require.NoError(t, w.flush())
		var got string
		require.NoError(t, json.Unmarshal(out.Bytes(), &got))
		require.Equal(t, string([]rune(text)), got)
		acts := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Bidi_Control) }
		require.False(t, bytes.ContainsFunc(out.Bytes(), acts), "%q reaches the terminal", text)
	}
	for _, s := range odd {
		for before := range 42 {
			check(strings.Repeat("a", before) + s + "bcdefghijklmnopqr"[before%4*5:])
		}
	}
	for before := flushSize - 2; before <= flushSize+1; before++ {
		check(strings.Repeat("a", before) + "é\"z")
	}
}

func TestJSONValuesStayOnOneLine(t *testing.T) {
	var w jsonWriter
	w.value(kubelog.JSONValue([]byte("{\"a\":\n\t[\"\xff\x7f\\\"é\"]}")))
	require.Equal(t, `{"a":["\ufffd\u007f\"é"]},`, string(w.buf))
}

func TestTimesAreRFC3339(t *testing.T) {
	var w jsonWriter
	east := time.FixedZone("", 5*3600+1800)
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	start := time.Date(2024, time.December, 31, 23, 59, 58, 0, time.UTC)
	for _, zone := range []*time.Location{time.UTC, east, time.FixedZone("", -60), berlin} { // whose clocks change 2113 hours on
		for _, since := range []time.Duration{0, 1, 120 * time.Millisecond, 999_999_999, time.Second, time.Second + 10, time.Hour, 0, -3e18, 2112 * time.Hour, 2114 * time.Hour, 2112 * time.Hour} {
			instant := start.Add(since).In(zone)
			w.buf = w.buf[:0]
			w.time(instant)
			require.Equal(t, `"`+instant.Format(time.RFC3339Nano)+`",`, string(w.buf))
		}
	}
}

func TestIntegersAgreeWithStrconv(t *testing.T) {
	numbers := []int64{math.MinInt64, -1, math.MaxInt64}
	for n := range int64(10000) { // every value of each half of eight digits
		numbers = append(numbers, n, n*10000+9999-n)
	}
	for power := int64(10); power < 1e18; power *= 10 {
		numbers = append(numbers, power-1, power, power+1)
	}
	for _, n := range numbers {
		require.Equal(t, "x"+strconv.FormatInt(n, 10), string(appendInt([]byte("x"), n)))
	}
}
