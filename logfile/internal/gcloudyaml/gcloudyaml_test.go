package gcloudyaml

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const (
	entry = `---
insertId: '7'
jsonPayload:
  message: 'it isn''t
    folded'
  pid: 12
  list:
  - true
  - null
  - 0x1f
timestamp: 2025-03-07T09:15:06Z
`
	asJSON = "{\n\n\n\n\n\n\n\n\n\n" + `"insertId":"7","jsonPayload":{"message":"it isn't folded","pid":12,"list":[true,null,"0x1f"]},"timestamp":"2025-03-07T09:15:06Z"},` + "\n"
)

func convert(tb testing.TB, text string) string {
	tb.Helper()
	converted, err := io.ReadAll(NewReader(strings.NewReader(text)))
	require.NoError(tb, err)
	return string(converted)
}

func TestStarts(t *testing.T) {
	inUTF16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(entry, "\n", "\r\n"))
	require.NoError(t, err)
	for _, text := range []string{entry, "\ufeff" + entry, inUTF16, strings.TrimPrefix(entry, separator)} {
		assert.True(t, Starts(bufio.NewReader(strings.NewReader(text))), text)
		assert.Contains(t, convert(t, text), `"message":"it isn't folded"`)
	}
	assert.True(t, Starts(bufio.NewReader(iotest.OneByteReader(strings.NewReader(entry)))))
	for _, text := range []string{"", "---\n", "---\napiVersion: v1\n", "-- Boot 1 --\n", "time=1\n"} {
		assert.False(t, Starts(bufio.NewReader(strings.NewReader(text))), text)
	}
}

func TestWhatIsNoEntryStaysAsItWas(t *testing.T) {
	for name, other := range map[string]string{
		"damaged":     "---\ninsertId: [a\n",
		"no mapping":  "---\nERROR the command has failed\n",
		"an alias":    "---\na: &a [1]\nb: *a\n",
		"two in one":  "---\na: 1\n--- {b: 2}\n",
		"too deep":    "---\na: " + strings.Repeat("[", 20_000) + "\n",
		"a long line": "---\na: " + strings.Repeat("---", maxEntry/2) + "\nb: 1\n",
	} {
		assert.True(t, convert(t, entry+other+entry) == "["+asJSON+other+asJSON, name)
	}
}

func TestAnEntryThatIsCutOffGivesJSONThatIs(t *testing.T) {
	for cut, want := range map[string]string{"a: 'b": `{"a":"b"`, `a: "b`: `{"a":"b"`, "a: 1\nb": `{"a":1,"b":null`} {
		assert.Equal(t, "["+asJSON+want, strings.TrimSpace(convert(t, entry+separator+cut)))
	}
}

func TestALineAfterAnEntryIsNoPartOfIt(t *testing.T) {
	for _, line := range []string{"ERROR: (gcloud.logging.read) UNAVAILABLE: gone\n", "I0307 09:15:02.000431 1 a.go:7] a: b\n"} {
		assert.Equal(t, "["+asJSON+line+asJSON, convert(t, entry+line+entry))
	}
}

func FuzzEachEntryKeepsItsLines(f *testing.F) {
	f.Add(entry + entry)
	f.Add("insertId: a\n---\n? [a]\n: b\n")
	f.Fuzz(func(t *testing.T, text string) {
		text = " " + text + "\n" // so that it has no byte order mark
		assert.Equal(t, strings.Count(text, "\n"), strings.Count(convert(t, text), "\n"))
	})
}
