package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/kubelog/kubelog"
)

// Plural returns "1 pod" or "2 pods".
func Plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Period returns two times, without the second's date if that is the first's.
func Period(first, last time.Time) string {
	from, to := first.Format(time.DateTime), last.Format(time.DateTime)
	if from == to {
		return from
	}
	return from + " to " + strings.TrimPrefix(to, first.Format(time.DateOnly+" "))
}

// DescribeAssumed returns a sentence on what was guessed.
func DescribeAssumed(assumed kubelog.Assumed) string {
	return fmt.Sprintf("Guessed for some times: the %s (see -year and -zone).", strings.ReplaceAll(assumed.String(), ",", " and "))
}

// Shorten returns a copy of text, without the middle if it has more than limit bytes. More stays of
// the end, because that is where an error names its cause.
func Shorten(text []byte, limit int) string {
	if len(text) <= limit {
		return string(text)
	}
	head := limit / 3
	tail := limit - head - len("…")
	return strings.ToValidUTF8(string(text[:head])+"…"+string(text[len(text)-tail:]), "")
}

// JSON returns v with indents, in which each line but the first starts with prefix. It escapes all characters that a
// terminal acts on.
func JSON(v any, prefix string) (string, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // or each <*> would be unreadable
	encoder.SetIndent(prefix, "  ")
	if err := encoder.Encode(v); err != nil {
		return "", err
	}
	return InertJSON(bytes.TrimSpace(encoded.Bytes())), nil
}

// InertJSON escapes the controls that encoding/json leaves for a terminal to act on.
func InertJSON(text []byte) string {
	var inert strings.Builder
	for _, r := range string(text) {
		if r == '\n' || unicode.IsGraphic(r) {
			inert.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&inert, `\u%04x`, unit)
		}
	}
	return inert.String()
}
