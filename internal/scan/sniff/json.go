package sniff

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// IsZap reports whether b starts as nearly every line of etcd does. Of also
// knows the others.
func IsZap(b []byte) bool {
	return len(b) >= 22 && string(b[:10]) == `{"level":"` && string(b[14:22]) == `","ts":"`
}

func ofJSON(b []byte) Kind {
	switch {
	case MayEndInShippersKeys(b) && ShippersOf(b) != 0:
		return Unknown
	case IsZap(b), word.HasPrefix(b, `{"level":"error","ts":`), word.HasPrefix(b, `{"level":"debug","ts":`):
		return Zap
	case IsAudit(b):
		return Audit
	case word.HasPrefix(b, `{"log":"`), word.HasPrefix(b, `{"__`): // Docker and the journal
		return Unknown
	case word.HasPrefix(b, `{"ts":`) && len(b) > 6 && word.IsDigit(b[6]) && !hasLevel(b):
		return KlogJSON
	case IsEventJSON(b):
		return Unknown
	}
	return byKeys(b)
}

// hasLevel reports whether b has `"level":"`. It searches from the rarest letter of that, as
// stopping at every quote would take most of a Reader's time.
func hasLevel(b []byte) bool {
	for at := 0; ; at++ {
		n := bytes.IndexByte(b[at:], 'v')
		if n < 0 {
			return false
		}
		at += n
		if word.HasPrefix(b[at:], `vel":"`) && word.HasSuffix(b[:at], `"le`) {
			return true
		}
	}
}

// byKeys tells the JSON formats apart whatever the order of their keys, which
// logrus and jq sort.
func byKeys(b []byte) Kind {
	var log logSigns
	var audit auditSigns
	var shippers Shippers
	s := jsonscan.Scanner{Src: b}
	for key := range s.Keys(nil) {
		if isJournalKey(key) {
			return Unknown
		}
		s.Peek()
		log.note(key, &s)
		audit.note(key, &s)
		shippers |= markedBy(key, s.Raw(), log.members == 1)
	}
	switch {
	case shippers != 0, log.line && log.shipper: // in the latter, the other keys are a copy of those in the line
		return Unknown
	case audit.enough() && !log.msg:
		return Audit
	}
	return log.kind(s.Problem != "")
}

// isJournalKey reports whether key is one of those that most entries of the journal
// start with. Stopping there saves a second scan of each.
func isJournalKey(key []byte) bool {
	switch string(key) {
	case "__CURSOR", "__REALTIME_TIMESTAMP", "__MONOTONIC_TIMESTAMP", "_BOOT_ID", "_MACHINE_ID", "_HOSTNAME", "_TRANSPORT", "_SYSTEMD_UNIT":
		return true
	}
	return false
}

// logSigns gathers what the members of an object say about the logger that wrote it.
type logSigns struct {
	members              int
	level, msg, ts, time bool
	foreignLevel         bool // it starts with a capital and goes on in lower case, as no logger's here does
	epoch                bool // ts is a number
	klogOrder, sorted    bool
	line, shipper        bool // a shipper has kept the line, and added its own keys
}

// note takes the member whose value s is at.
func (l *logSigns) note(key []byte, s *jsonscan.Scanner) {
	value := s.Src[s.Pos:]
	switch string(key) {
	case "level":
		isName := l.members == 0 || word.HasPrefix(value, `"`)
		if isName && !l.klogOrder { // in Kubernetes' JSON, all that follows msg is the caller's
			l.level = true
		}
		if l.members > 0 && !l.ts && !l.msg { // zap starts with its level
			l.sorted = true
		}
		l.foreignLevel = len(value) > 2 && upper[value[1]] && lower[value[2]]
	case "msg":
		l.msg = true
		if l.epoch && word.HasPrefix(s.Src, `{"ts":`) {
			l.klogOrder = true
		}
	case "ts":
		l.ts = true
		l.epoch = l.epoch || word.HasShape(value, "0")
	case "time":
		l.time = l.time || !l.ts // a ts that comes after it is a field
	case "log", "message":
		l.line = l.line || word.HasPrefix(value, `"{`)
	case "kubernetes", "stream":
		l.shipper = true
	}
	l.members++
}

// kind returns the format. In an object that is damaged, msg may be what was lost.
func (l *logSigns) kind(damaged bool) Kind {
	lost := damaged && !l.foreignLevel
	hasMessage := l.msg || lost
	lostTimeToo := lost && l.sorted && !l.ts // logrus sorts time after msg
	switch {
	case l.level && l.time && hasMessage, l.level && lostTimeToo:
		return LogrusJSON
	case l.level && (hasMessage || l.ts):
		return Zap
	case l.epoch && (l.msg || damaged):
		return KlogJSON
	}
	return Unknown
}
