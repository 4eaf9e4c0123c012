package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/jsonscan"
	"github.com/kubelog/kubelog/internal/stamp"
	"github.com/kubelog/kubelog/internal/word"
)

// docker is Docker's json-file. A log without a final newline is part of a line:
//
//	{"log":"MSG\n","stream":"stderr","time":"2025-03-07T09:15:02.123456789Z"}
func docker(l *Line) bool {
	if l.decoded&fromDocker != 0 {
		return false
	}
	var stream, when []byte
	start, found := len(l.buf), false
	s := jsonscan.Scanner{Src: l.Text}
	for more := s.Open('{'); more; more = s.More('{') {
		key, ok := s.Key(nil)
		if !ok {
			break
		}
		switch isString := s.Peek() == '"'; {
		case string(key) == "log" && isString && !found:
			l.buf = s.AppendString(l.buf)
			found = true
		case string(key) == "stream" && isString:
			stream = s.String(nil)
		case string(key) == "time" && isString:
			when = s.String(nil)
		case string(key) == "attrs":
			s.Raw()
		default: // a program's own JSON, whose other keys must not be lost
			l.buf = l.buf[:start]
			return false
		}
	}
	if s.End(); !found {
		return false
	}
	if t, lacks, n := stamp.ISO(when); n > 0 {
		l.received(t, lacks)
	}
	if len(stream) > 0 {
		l.onStream(stream)
	}
	l.keepUnread(&s)
	l.rewrite(start, fromDocker)
	l.Problem, l.Partial = s.Problem, s.Problem == "" && len(stream) > 0 && !word.HasSuffix(l.Text, "\n")
	if !l.Partial {
		l.Text = bytes.TrimRight(l.Text, "\r\n")
	}
	return true
}

// keepUnread adds to the rewritten text what follows the damage in a JSON
// envelope. After a crash, that is the whole next entry.
func (l *Line) keepUnread(s *jsonscan.Scanner) {
	if s.Problem != "" && s.Problem != jsonscan.CutOff {
		l.buf = append(l.buf, s.Src[s.Pos:]...)
	}
}
