package sniff

import (
	"slices"

	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// MayBeQuoted reports whether a line starts as those do in which JSON or YAML can quote a log.
func MayBeQuoted(line []byte) bool {
	return word.HasPrefix(line, " ") || word.HasPrefix(line, "\t") || word.HasPrefix(line, "- ")
}

// laterEventKeys are those that package eventjson prints after eventKeys.
var laterEventKeys = []string{"msg", "pattern", "logger", "caller", "thread", "fields", "origin", "error", "trace", "record"}

// StartsWithEvent is IsEventJSON for the start of a file, which may have been through a filter
// such as jq. So the keys may be in any order, spaced, indented or in an array, and some may be missing.
func StartsWithEvent(head []byte) bool {
	s := jsonscan.Scanner{Src: head}
	if s.Peek() == '[' {
		s.Open('[')
	}
	hasFormat := false
	for more := s.Open('{'); more; more = s.More('{') {
		key, ok := s.Key(nil)
		if !ok {
			break
		}
		if !slices.Contains(eventKeys, string(key)) && !slices.Contains(laterEventKeys, string(key)) {
			return false
		}
		hasFormat = hasFormat || string(key) == "format"
		s.Raw()
	}
	return hasFormat
}
