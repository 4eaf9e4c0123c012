package sniff

import (
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// eventKeys are those that package eventjson prints.
var eventKeys = word.List{
	"line", "time", "received", "assumed", "level", "format", "msg", "pattern", "logger", "caller", "thread", "fields",
	"origin", "error", "trace", "record",
}

// IsEventJSON reports whether line is kubelog's own output, which is no log although it has
// the keys of one.
//
//	{"line":1,"time":"2025-03-07T09:15:02Z","level":"info","format":"klog","msg":"ready"}
func IsEventJSON(line []byte) bool {
	return word.HasPrefix(line, `{"line":`) && word.HasShape(line, `{"line":0`) && StartsWithEvent(line)
}

// StartsWithEvent is IsEventJSON for the start of a file, which may have been through a filter
// such as jq. So the keys may be in any order, spaced, indented or in an array. It takes "format"
// and either "line" or "origin", or else an object that is cut after "line" and another key.
func StartsWithEvent(text []byte) bool {
	s := jsonscan.Scanner{Src: text}
	if s.Peek() == '[' {
		s.Open('[')
	}
	keys, hasFormat, hasPlace := 0, false, false
	for key := range s.Keys(nil) {
		if !eventKeys.Has(key) {
			return false
		}
		keys++
		hasFormat = hasFormat || string(key) == "format"
		isPlace := (string(key) == "line" && word.IsDigit(s.Peek())) || (string(key) == "origin" && s.Peek() == '{')
		hasPlace = hasPlace || isPlace
		s.Raw()
	}
	return hasPlace && (hasFormat || (s.Problem != "" && keys > 1))
}
