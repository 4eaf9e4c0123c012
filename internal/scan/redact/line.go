package redact

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/word"
)

var (
	base64Bytes = word.NewClass(word.Lower + word.Upper + word.Digits + "+/=")
	hexDigits   = word.NewClass(word.Digits + "abcdef")
)

// IsEncodedLine reports whether a line is nothing but encoded bytes. That is how the lines of a
// private key arrive if each is a record of its own, and the rest of a value that was split.
func IsEncodedLine(line []byte) bool {
	line = bytes.TrimSpace(line)
	const shortest, fullLine = 16, 64
	if count, _ := text(line).decimalBytes(0); count >= shortest {
		return true
	}
	switch {
	case len(line) == 0, len(line)%4 != 0, base64Bytes.Span(line) < len(line):
		return false
	case hexDigits.Span(line) == len(line): // kubeadm's certificate key
		return len(line) == fullLine
	case len(line) >= fullLine:
		return bytes.ContainsAny(line, word.Upper) && bytes.ContainsAny(line, word.Lower)
	case !alphanumeric[line[0]]: // a path, or a rule
		return false
	}
	// The last line of a key is shorter.
	return word.HasSuffix(line, "=") || (len(line) >= shortest && bytes.ContainsAny(line, word.Digits+"+") && bytes.ContainsAny(line, word.Upper))
}
