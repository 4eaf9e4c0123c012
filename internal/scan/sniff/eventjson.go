package sniff

import (
	"slices"

	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// eventKeys are the first keys that package eventjson prints, in their order. Every event has
// the first and the last.
var eventKeys = []string{"line", "time", "received", "assumed", "level", "format"}

// IsEventJSON reports whether line is kubelog's own output, which is no log although it has
// the keys of one. A line that is cut before "format" needs two keys.
//
//	{"line":1,"time":"2025-03-07T09:15:02Z","level":"info","format":"klog","msg":"ready"}
func IsEventJSON(line []byte) bool {
	return word.HasPrefix(line, `{"line":`) && word.HasShape(line, `{"line":0`) && hasEventKeys(line)
}

func hasEventKeys(line []byte) bool {
	left, found := eventKeys, 0
	s := jsonscan.Scanner{Src: line}
	for more := s.Open('{'); more; more = s.More('{') {
		key, ok := s.Key(nil)
		if !ok {
			break
		}
		at := slices.Index(left, string(key))
		if at < 0 {
			return false
		}
		if string(key) == "format" {
			return true
		}
		left = left[at+1:]
		found++
		s.Raw()
	}
	return s.Problem != "" && found >= 2
}
