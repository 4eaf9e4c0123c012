package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// wire is syslog as it is sent, with or without TCP's length in front:
//
//	<30>Mar  7 09:15:02 node-a k3s[812]: MSG
//	<30>1 2025-03-07T09:15:02.12Z node-a k3s 812 - [meta k="v"] MSG
func wire(l *Line) bool {
	b := l.Text
	if _, n := number.Small(b); n > 0 && word.HasPrefix(b[n:], " <") {
		b = b[n+1:]
	}
	if !word.HasPrefix(b, "<") || l.timed() {
		return false
	}
	priority, n := number.Small(b[1:])
	if n == 0 || n > 3 || priority > 191 || !word.HasPrefix(b[1+n:], ">") {
		return false
	}
	b = b[n+2:]
	if word.HasPrefix(b, "1 ") {
		return l.rfc5424(b[2:])
	}
	t, lacks, n := stamp.Syslog(b)
	if n == 0 {
		t, lacks, n = stamp.ISO(b)
	}
	if n == 0 {
		return false
	}
	return l.tagged(b[n:], t, lacks)
}

func (l *Line) rfc5424(b []byte) bool {
	var part [5][]byte // time, host, app, process id, message id
	for i := range part {
		part[i], b = cutWord(b)
		if len(part[i]) == 0 {
			return false
		}
		if string(part[i]) == "-" {
			part[i] = nil
		}
	}
	t, lacks, n := stamp.ISO(part[0])
	size := structuredData(b)
	b, ok := afterSpace(b[size:])
	if !ok || size == 0 || n != len(part[0]) {
		return false
	}
	if n > 0 {
		l.received(t, lacks)
	}
	names := l.Names()
	names.Host = l.name(part[1])
	names.Program = l.name(part[2])
	names.PID, _ = number.Small(part[3])
	l.sentBy(&names)
	l.Text = l.unpad(bytes.TrimPrefix(b, []byte("\ufeff")))
	l.unescapeOctal()
	return true
}

// unpad removes the extra space with which rsyslog's own template starts every
// message. A line that is meant to be indented looks the same, so it goes by
// the last line that left no doubt.
func (l *Line) unpad(b []byte) []byte {
	if !word.HasPrefix(b, " ") {
		l.memory.unpadded = l.memory.unpadded || len(b) > 0
		return b
	}
	if l.StartsRecord(b[1:]) {
		l.memory.unpadded = false
	}
	if l.memory.unpadded {
		return b
	}
	return b[1:]
}

// structuredData returns the length of `-` or `[id k="v"][id2]`, or 0.
func structuredData(b []byte) int {
	if word.HasPrefix(b, "-") {
		return 1
	}
	n := 0
	for word.HasPrefix(b[n:], "[") {
		for ; n < len(b) && b[n] != ']'; n++ {
			if b[n] == '"' {
				size := quote.Skip(b[n:])
				if size == 0 {
					return 0
				}
				n += size - 1
			}
		}
		n++
		if n > len(b) {
			return 0
		}
	}
	return n
}
