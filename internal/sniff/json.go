package sniff

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/jsonscan"
	"github.com/kubelog/kubelog/internal/word"
)

// IsZap reports whether b starts as nearly every line of etcd does. Of also
// knows the others.
func IsZap(b []byte) bool {
	return len(b) >= 22 && string(b[:10]) == `{"level":"` && string(b[14:22]) == `","ts":"`
}

func ofJSON(b []byte) Kind {
	switch {
	case IsZap(b), word.HasPrefix(b, `{"level":"error","ts":`), word.HasPrefix(b, `{"level":"debug","ts":`):
		return Zap
	case word.HasPrefix(b, `{"log":"`), word.HasPrefix(b, `{"__`): // Docker and the journal
		return Unknown
	case word.HasPrefix(b, `{"ts":`) && word.IsDigit(b[6]) && !bytes.Contains(b, []byte(`"level":"`)):
		return KlogJSON
	}
	return byKeys(b)
}

// byKeys tells the JSON formats apart whatever the order of their keys, which
// logrus and jq sort.
func byKeys(b []byte) Kind {
	var level, msg, ts, epoch, time, klogOrder, sorted bool
	s := jsonscan.Scanner{Src: b}
	for i, more := 0, s.Open('{'); more; i, more = i+1, s.More('{') {
		key, ok := s.Key(nil)
		if !ok {
			break
		}
		switch c := s.Peek(); string(key) {
		case "level":
			// In Kubernetes' JSON, all that follows msg is the caller's.
			level = level || !klogOrder && (i == 0 || c == '"')
			sorted = sorted || i > 0 && !ts && !msg // zap starts with its level
		case "msg":
			msg, klogOrder = true, klogOrder || epoch && word.HasPrefix(b, `{"ts":`)
		case "ts":
			ts, epoch = true, epoch || word.IsDigit(c)
		case "time":
			time = time || !ts // a ts that comes after it is a field
		}
		s.Raw()
	}
	switch {
	case level && (time || sorted && !ts && s.Problem != ""):
		return LogrusJSON
	case level && (msg || ts || s.Problem != ""):
		return Zap
	case epoch && (msg || s.Problem != ""):
		return KlogJSON
	}
	return Unknown
}
