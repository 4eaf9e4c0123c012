package carrier

import (
	"github.com/kubelog/kubelog/internal/read/envelope/wrapper"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// beginEntry starts the wrapper that is made of cells or fields. damage says what was
// wrong with them, or is empty.
func beginEntry(dst []byte, damage string) []byte {
	dst = append(dst, `{"`+wrapper.DamageKey+`":"`...)
	return append(append(dst, damage...), '"')
}

// appendKey starts a member after the first. The name needs no escapes.
func appendKey(dst, name []byte) []byte {
	return append(append(append(dst, `,"`...), name...), `":`...)
}

// appendQuoted appends text as a JSON string. Bytes that are no UTF-8 stay as they are.
func appendQuoted(dst, text []byte) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for {
		n := word.IndexNeedsEscape(text, 0)
		dst = append(dst, text[:n]...)
		switch {
		case n == len(text):
			return append(dst, '"')
		case text[n] >= ' ':
			dst = append(dst, '\\', text[n])
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[text[n]>>4], hex[text[n]&15])
		}
		text = text[n+1:]
	}
}
