package quote_test

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/scan/quote"
)

var cases = []struct {
	in, value, rest, problem string
}{
	{`"" a`, "", " a", ""},
	{`"longer than one word" "b"`, "longer than one word", ` "b"`, ""},
	{`"\"\\\a\b\f\n\r\t\v"`, "\"\\\a\b\f\n\r\t\v", "", ""},
	{`"\xff\u00e9\U0001F600"`, "\xffé😀", "", ""},
	{`"protobuf: \000\303\251\'"`, "protobuf: \x00é'", "", ""},
	{"\"raw\t\xff\"", "raw\t\xff", "", ""},
	{`"\q \x1 \ud800 \400 \UFFFFFFFF" a`, `\q \x1 \ud800 \400 \UFFFFFFFF`, " a", quote.BadEscape},
	{`"cut`, "cut", "", quote.Unclosed},
	{`"cut\`, `cut\`, "", quote.Unclosed},
	{"\"one\nline\"", "one", "\nline\"", quote.Unclosed},
	{"\"one\\\nline\"", `one\`, "\nline\"", quote.Unclosed},
}

func TestRead(t *testing.T) {
	for _, c := range cases {
		buf := []byte("kept")
		value, n, problem := quote.Read([]byte(c.in), &buf)
		assert.Equal(t, []string{c.value, c.rest, c.problem}, []string{string(value), c.in[n:], problem})
		assert.Equal(t, "kept", string(buf[:4]))
	}
}

// FuzzRead compares Read with strconv in both directions, and Skip with Read.
func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(c.in[1:])
	}
	f.Fuzz(func(t *testing.T, s string) {
		var buf []byte
		quoted := strconv.Quote(s)
		value, n, problem := quote.Read([]byte(quoted+`"`), &buf)
		require.Equal(t, []any{s, len(quoted), ""}, []any{string(value), n, problem})

		s = `"` + s
		value, n, problem = quote.Read([]byte(s), &buf)
		require.Equal(t, len(value), cap(value))
		if problem == quote.Unclosed {
			n = 0
		}
		require.Equal(t, n, quote.Skip([]byte(s)))
		if !utf8.ValidString(s) || strings.Contains(s, `\'`) {
			return // strconv replaces the one and refuses the other
		}
		prefix, err := strconv.QuotedPrefix(s)
		require.Equal(t, err == nil, problem == "", problem)
		if want, err := strconv.Unquote(prefix); err == nil {
			require.Equal(t, []any{want, len(prefix)}, []any{string(value), n})
		}
	})
}
