package kubelog

import (
	"bytes"
	"slices"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// InnermostError returns the end of an error, without the words that callers have wrapped around it:
//
//	rpc error: code = NotFound desc = failed to pull image "web:1": failed to resolve reference "web:1": web:1: not found
//
// gives `web:1: not found`. A wrapping is known by words such as "failed to". The last one stays if
// the rest is a few plain words, such as "context deadline exceeded". The result is a part of text.
func InnermostError(text []byte) Text {
	text = bytes.TrimSpace(text)
	outer := text
	for {
		if _, desc, found := bytes.Cut(text[:min(len(text), 64)], []byte(" desc = ")); found && word.HasPrefix(text, "rpc error: ") {
			text = text[min(len(text), 64)-len(desc):]
			continue
		}
		if desc, found := bytes.CutPrefix(text, []byte(`desc = "transport: `)); found {
			text = bytes.TrimSuffix(desc, []byte(`"`))
		}
		n := wrappingLength(text)
		if n == 0 {
			break
		}
		outer, text = text, text[n:]
	}
	if isTerse(text) {
		text = outer
	}
	return text[:len(text):len(text)]
}

var (
	wrappingStarts = []string{"failed ", "Failed ", "unable to ", "Unable to ", "error ", "Error ", "could not ", "Back-off pulling ", "network is not ready"}
	wrappingEnds   = []string{" failed", " error", "Error", "ErrImagePull", " is forbidden", " occurred"}
)

// wrappingLength returns the length of the wrapping that text starts with, and of the ": " after it, or 0.
func wrappingLength(text []byte) int {
	inQuotes := false
	for i, b := range text {
		if b == '"' {
			inQuotes = !inQuotes
		}
		if b != ':' || inQuotes || !word.HasPrefix(text[i:], ": ") {
			continue
		}
		starts := slices.ContainsFunc(wrappingStarts, func(s string) bool { return word.HasPrefix(text, s) })
		ends := slices.ContainsFunc(wrappingEnds, func(s string) bool { return word.HasSuffix(text[:i], s) })
		if starts || ends {
			return i + len(": ")
		}
		break
	}
	return 0
}

var plainWordBytes = word.NewClass(word.Lower + word.Upper + " /")

// isTerse reports whether an error names nothing, and so says little without what failed.
func isTerse(text []byte) bool {
	const longest = len("timed out waiting for the condition")
	return len(text) <= longest && plainWordBytes.Span(text) == len(text)
}
