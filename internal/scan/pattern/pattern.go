// Package pattern finds what varies in a message, from that message alone.
//
//	error retrieving resource lock kube-system/scheduler: Get "https://...": EOF
//	error retrieving resource lock <*>: <*>
//
// Three kinds of rule do that. A token's shape (shape.go) gives away numbers,
// addresses, paths and whatever is quoted or bracketed. Its place (rules.go) among
// a few small words (words.go) gives away a name that is spelled like a word. And
// once a message has said what happened, a colon starts the details, which in Go
// are a wrapped error that can be anything.
package pattern

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/traceblock"
	"github.com/kubelog/kubelog/internal/scan/word"
)

const (
	wildcard = "<*>"

	// MaxLen is the most that Append adds.
	MaxLen = 320
	// cutLen is the length after which the rest of a message is one wildcard.
	cutLen = MaxLen - maxAside - maxStop - len(" "+wildcard+" controller")
)

// A Style is how a message was made.
type Style uint8

const (
	// Printf is a message with values formatted into it.
	Printf Style = iota
	// Structured is a message whose values are in fields. It is meant to be
	// constant, so only what is plainly a value is masked.
	Structured
)

// Append appends the pattern of the first line of message that is not blank.
func Append(dst, message []byte, style Style) []byte {
	if style == Structured && isProse(message) {
		return append(dst, message...)
	}
	line := firstLine(message)
	if word.HasPrefix(line, "Trace[") {
		if name, ok := traceName(line); ok {
			dst = append(dst, "Trace["+wildcard+"]: "...)
			dst = append(dst, name...)
			return append(dst, " "+wildcard...)
		}
	}
	m := masker{line: line, style: style, limit: cutLen}
	return m.appendAll(dst)
}

var spaces = word.NewClass(" \t\r\n")

// firstLine returns the first line that is not blank, without the space around it.
func firstLine(message []byte) []byte {
	line := message[spaces.Span(message):]
	if end := bytes.IndexByte(line, '\n'); end >= 0 {
		line = line[:end]
	}
	return spaces.TrimEnd(line)
}

// traceName returns the quoted name in the header of a Trace block, which is the
// one quoted string that is the author's. Old versions put a path into it.
func traceName(line []byte) (name []byte, ok bool) {
	_, header, ok := traceblock.Prefix(line)
	if !ok || !word.HasPrefix(header, `"`) {
		return nil, false
	}
	name = header[:quote.Skip(header)]
	return name, len(name) > 0 && len(name) <= maxAside && bytes.IndexByte(name, '/') < 0
}
