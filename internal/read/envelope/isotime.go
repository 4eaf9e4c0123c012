package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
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
	if l.mayBeSyslog(b[:n], rest) {
		if peeled := l.tagged(b[n:], t, 0); peeled {
			return true
		}
	}
	l.received(t, 0)
	l.Text = rest
	if b[19] == '.' {
		l.dropStrayTimes(t, b[len("2025-03-07T09:15:02.")+digitBytes.Span(b[20:n]):n])
	}
	return true
}

// colouredLevel is a console line of zap whose level has a colour, as in Talos. Its time is
// no envelope, so the colour has to come off first.
func colouredLevel(l *Line) bool {
	b := l.Text[:min(len(l.Text), 40)]
	if bytes.IndexByte(b, '\x1b') < 0 || !word.HasShape(b, "0000-00-00T") {
		return false
	}
	before := l.startTrial()
	coloured := colour(l)
	isConsole := coloured && sniff.Of(l.Text) == sniff.ZapConsole
	l.endTrial(&before)
	if !isConsole {
		return false
	}
	return colour(l)
}

// mayBeSyslog reports whether a host and a tag are to be looked for in the rest after a time.
// "Error: text" looks like a tag too. But syslog never has nanoseconds, and it seldom has Z.
func (l *Line) mayBeSyslog(time, rest []byte) bool {
	if nanoseconds := len(time) > 26 && time[19] == '.' && word.IsDigit(time[26]); nanoseconds {
		return false
	}
	if !word.HasSuffix(time, "Z") && !l.isNameAndRecord(rest) {
		return true
	}
	return l.surelyTagged(rest)
}

// isNameAndRecord reports whether b is one word that is no tag, and a part of a record. Guess
// learns that word as a prefix, and so finds it on the sender's other lines too.
func (l *Line) isNameAndRecord(b []byte) bool {
	name, rest := cutWord(b)
	return !word.HasSuffix(name, ":") && l.isPartOfRecord(rest)
}

// surelyTagged reports whether b is a host and a tag, with a process id or
// before a record.
func (l *Line) surelyTagged(b []byte) bool {
	_, b = cutWord(b)
	_, pid, n := tag(b)
	if n == 0 {
		return false
	}
	return pid > 0 || l.StartsRecord(word.SkipSpaces(b[n:]))
}
