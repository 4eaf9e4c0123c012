package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/jsonscan"
	"github.com/kubelog/kubelog/internal/number"
	"github.com/kubelog/kubelog/internal/stamp"
)

// An entry has the fields of a journal entry that say what was written by whom.
type entry struct {
	message, time, lineBreak []byte
	host, identifier, comm   []byte
	unit, pid, syslogPID     []byte
	dockerPartial            []byte
}

// journalJSON is journalctl's json, json-seq and json-sse:
//
//	{"MESSAGE":"MSG","__REALTIME_TIMESTAMP":"1709802902104377","_PID":"812",...}
func journalJSON(l *Line) bool {
	b := bytes.TrimPrefix(bytes.TrimPrefix(l.Text, []byte("\x1e")), []byte("data: "))
	var e entry
	s := jsonscan.Scanner{Src: b}
	e.read(&s)
	problem := s.Problem
	if l.decoded&fromJournal != 0 || e.message == nil || e.time == nil && problem == "" {
		return false
	}
	if t, n := stamp.Epoch(e.time); n > 0 {
		l.received(t, 0)
	}
	names := l.names()
	names.Host, names.Program = l.name(e.host), l.name(either(e.identifier, either(e.comm, e.unit)))
	names.PID, _ = number.Small(either(e.pid, e.syslogPID))
	l.sentBy(&names)

	start := len(l.buf)
	if string(e.message) == "null" {
		problem = "journalctl left out a message of 4096 bytes or more; run it with --all"
		l.buf = append(l.buf, b...)
	} else {
		l.appendMessage(&jsonscan.Scanner{Src: e.message})
		l.keepUnread(&s)
	}
	l.rewrite(start, fromJournal)
	l.Problem, l.Partial = problem, string(e.lineBreak) == "line-max" || string(e.dockerPartial) == "true"
	if !l.Partial {
		l.Text = bytes.TrimRight(l.Text, "\r\n")
	}
	return true
}

func (e *entry) read(s *jsonscan.Scanner) {
	for more := s.Open('{'); more; more = s.More('{') {
		key, ok := s.Key(nil)
		if !ok {
			break
		}
		if s.Peek(); string(key) == "MESSAGE" {
			start := s.Pos
			s.Raw()
			e.message = s.Src[start:s.Pos]
		} else if field := e.field(key); field != nil {
			*field = firstString(s)
		} else {
			s.Raw()
		}
	}
	if s.End(); s.Problem != "" && len(e.message) < 2 {
		e.message = nil
	}
}

// firstString reads a field's value, of which a repeated field has several.
func firstString(s *jsonscan.Scanner) []byte {
	if s.Peek() == '"' {
		return s.String(nil)
	}
	if values := (jsonscan.Scanner{Src: s.Raw()}); values.Open('[') && values.Peek() == '"' {
		return values.String(nil)
	}
	return nil
}

func (e *entry) field(key []byte) *[]byte {
	switch string(key) {
	case "__REALTIME_TIMESTAMP":
		return &e.time
	case "_LINE_BREAK":
		return &e.lineBreak
	case "_HOSTNAME":
		return &e.host
	case "SYSLOG_IDENTIFIER":
		return &e.identifier
	case "_COMM":
		return &e.comm
	case "_SYSTEMD_UNIT":
		return &e.unit
	case "CONTAINER_PARTIAL_MESSAGE":
		return &e.dockerPartial
	case "_PID":
		return &e.pid
	case "SYSLOG_PID":
		return &e.syslogPID
	}
	return nil
}

// appendMessage decodes a string, the array of bytes that stands for
// unprintable text, or an array of either for a repeated field.
func (l *Line) appendMessage(s *jsonscan.Scanner) {
	switch s.Peek() {
	case '"':
		l.buf = s.AppendString(l.buf)
	case '[':
		for more := s.Open('['); more && s.Pos < len(s.Src); more = s.More('[') {
			if c := s.Peek(); c == '"' || c == '[' {
				l.appendMessage(s)
				l.buf = append(l.buf, '\n')
			} else if c, n := number.Small(s.Raw()); n > 0 {
				l.buf = append(l.buf, byte(c))
			}
		}
	default:
		l.buf = append(l.buf, s.Src...)
	}
}

func either(a, b []byte) []byte {
	if len(a) > 0 {
		return a
	}
	return b
}
