package jsonwrite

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
)

// Each odd character is tried at every place in a word, and around a flush.
func TestQuotedTextComesBack(t *testing.T) {
	odd := []string{"\u0085", "é", "\u2028", "\u202e", "\u2066", "\ufffd", "\U0001f600", "\xe2\x80"}
	for c := range 256 {
		odd = append(odd, string([]byte{byte(c)}))
	}
	var w Writer
	check := func(text string) {
		var out bytes.Buffer
		w.Reset(&out)
		w.quote([]byte(text), ' ')
		require.NoError(t, w.Flush())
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
	for _, count := range []int{1, 2, 3, flushSize/2 - 1, flushSize / 2, flushSize - 2} {
		check(strings.Repeat(`"`, count))
		check(strings.Repeat(`a"`, count/2) + `\`)
	}
	for before := flushSize - 2; before <= flushSize+1; before++ {
		check(strings.Repeat("a", before) + "é\"z")
	}
}

func TestWordsOfEveryLength(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	for n := range len(letters) {
		var w Writer
		w.Name(letters[:n])
		w.Word(letters[n:])
		require.Equal(t, `"`+letters[:n]+`":"`+letters[n:]+`",`, gathered(&w))
	}
}

func TestJSONValuesStayOnOneLine(t *testing.T) {
	var w Writer
	w.JSON([]byte("{\"a\":\n\t[\"\xff\x7f\\\"é\"]}"))
	require.Equal(t, `{"a":["\ufffd\u007f\"é"]},`, gathered(&w))
}

func TestTimesAreRFC3339(t *testing.T) {
	var w Writer
	var d Day
	east := time.FixedZone("", 5*3600+1800)
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	start := time.Date(2024, time.December, 31, 23, 59, 58, 0, time.UTC)
	for _, zone := range []*time.Location{time.UTC, east, time.FixedZone("", -60), berlin} { // whose clocks change 2113 hours on
		for _, since := range []time.Duration{0, 1, 120 * time.Millisecond, 999_999_999, time.Second, time.Second + 10, time.Hour, 0, -3e18, 2112 * time.Hour, 2114 * time.Hour, 2112 * time.Hour} {
			instant := start.Add(since).In(zone)
			w.Reset(nil)
			w.Time(instant, &d)
			require.Equal(t, `"`+instant.Format(time.RFC3339Nano)+`",`, gathered(&w))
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
	var w Writer
	for _, n := range numbers {
		w.Reset(nil)
		w.Raw("x")
		w.Int(n)
		require.Equal(t, "x"+strconv.FormatInt(n, 10)+",", gathered(&w))
	}
}

// FuzzFastPaths writes a number, and two times a little apart.
func FuzzFastPaths(f *testing.F) {
	f.Add(int64(1741338902), int64(120_000_000), int16(3), int32(3600))
	f.Add(int64(-2422054410), int64(1), int16(4), int32(0)) // as Berlin's clocks change by 6 min 32 s
	f.Add(int64(253402300800), int64(0), int16(1), int32(-61))
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, sec, nsec int64, later int16, east int32) {
		var fast, slow Writer
		var d Day
		fast.Int(sec)
		slow.slowInt(sec)
		for _, zone := range []*time.Location{time.UTC, berlin, time.FixedZone("", int(east))} {
			for _, at := range []time.Time{time.Unix(sec, 0), time.Unix(sec+int64(later), nsec)} {
				fast.Time(at.In(zone), &d)
				slow.slowTime(at.In(zone))
			}
		}
		require.Equal(t, gathered(&slow), gathered(&fast))
	})
}

func gathered(w *Writer) string { return string(w.buf[:w.end]) }

// A run of any one kind of value must flush in time, and never between a comma and Close.
func TestLongArraysComeOutWhole(t *testing.T) {
	var w Writer
	var d Day
	long := strings.Repeat("\xff\x7fa", flushSize)
	for want, write := range map[string]func(){
		`7`:                      func() { w.Int(7) },
		`-1`:                     func() { w.Int(-1) },
		`8`:                      func() { w.Uint(8) },
		`true`:                   func() { w.Bool(true) },
		`""`:                     func() { w.String(nil) },
		`"a"`:                    func() { w.String([]byte("a")) },
		`"word"`:                 func() { w.Word("word") },
		`"\n"`:                   func() { w.String([]byte("\n")) },
		`[1]`:                    func() { w.JSON([]byte("[1]\n")) },
		`{}`:                     func() { w.Raw("{"); w.Close('}') },
		`null`:                   func() { w.Repeat([]byte("null,")) },
		`"1970-01-01T00:00:01Z"`: func() { w.Time(time.Unix(1, 0).UTC(), &d) },

		`"` + strings.Repeat(`\ufffd\u007fa`, flushSize) + `"`: func() { w.String([]byte(long)) },
	} {
		fitting := flushSize / (len(want) + len(","))
		for _, count := range []int{max(fitting-1, 1), fitting + 1, fitting + 2, 3*fitting + 3} {
			var out bytes.Buffer
			w.Reset(&out)
			w.Raw("[")
			for range count {
				write()
			}
			w.Repeat(nil)
			w.Close(']')
			w.EndLine()
			require.NoError(t, w.Flush())
			require.True(t, "["+strings.Repeat(want+",", count-1)+want+"]\n" == out.String(), "%d times %.20s", count, want)
		}
	}
}
