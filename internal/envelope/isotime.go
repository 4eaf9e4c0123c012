package envelope

import (
	"github.com/kubelog/kubelog/internal/sniff"
	"github.com/kubelog/kubelog/internal/stamp"
	"github.com/kubelog/kubelog/internal/word"
)

// isoTime is rsyslog's RFC 3339 format, journalctl's short-iso and
// short-iso-precise, and the --timestamps of kubectl, stern and Docker:
//
//	2025-03-07T09:15:02.120000+01:00 node-a k3s[812]: MSG
//	2025-03-07T09:15:02.120000000Z MSG
func isoTime(l *Line) bool {
	b := l.Text
	t, lacks, n := stamp.ISO(b)
	if n == 0 || lacks != 0 || b[10] != 'T' || l.timed() {
		return false
	}
	rest, ok := afterSpace(b[n:])
	if !ok {
		return false
	}
	if _, console := sniff.ConsoleLevel(b); console {
		return false
	}
	// "Error: text" looks like a tag too. But syslog never has nanoseconds, and
	// it seldom has Z.
	nanoseconds := n > 26 && b[19] == '.' && word.IsDigit(b[26])
	if !nanoseconds && (b[n-1] != 'Z' || surelyTagged(rest)) && l.tagged(b[n:], t, 0) {
		return true
	}
	l.received(t, 0)
	l.Text = rest
	return true
}

// surelyTagged reports whether b is a host and a tag, with a process id or
// before a record.
func surelyTagged(b []byte) bool {
	_, b = token(b)
	_, pid, n := tag(b)
	return pid > 0 || n > 0 && sniff.Of(word.SkipSpaces(b[n:])) != sniff.Unknown
}
