package envelope

import (
	"time"

	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// journalFull is journalctl's short-full and with-unit:
//
//	Fri 2025-03-07 09:15:02 CET node-a k3s.service[812]: MSG
func journalFull(l *Line) bool {
	t, lacks, n := fullTime(l.Text)
	if n == 0 || l.timed() {
		return false
	}
	return l.tagged(l.Text[n:], t, lacks)
}

// fullTime reads "Fri 2025-03-07 09:15:02 CET".
func fullTime(b []byte) (t time.Time, lacks stamp.Lacks, n int) {
	const weekday = len("Fri ")
	if len(b) < weekday || b[weekday-1] != ' ' {
		return t, 0, 0
	}
	t, lacks, n = stamp.ISO(b[weekday:])
	n += weekday
	if lacks != stamp.NoZone || !word.HasPrefix(b[n:], " ") {
		return t, 0, 0
	}
	east, known, size := stamp.Abbreviation(b[n+1:])
	if known {
		t, lacks = stamp.WithOffset(t, east), 0
	}
	return t, lacks, n + 1 + size
}

// journalUnix is journalctl's short-unix:
//
//	1741335302.120000 node-a k3s[812]: MSG
func journalUnix(l *Line) bool {
	if !word.HasShape(l.Text, "0000000000.000000 ") || l.timed() {
		return false
	}
	t, n := stamp.Epoch(l.Text)
	return l.tagged(l.Text[n:], t, 0)
}

var uptimeBytes = word.NewClass(word.Digits + " .<*>")

// journalMonotonic is journalctl's short-monotonic and short-delta, which count
// from the boot and so give no time:
//
//	[   61.120000] node-a k3s[812]: MSG
//	[   61.120000 <    0.000310 >] node-a k3s[812]: MSG
func journalMonotonic(l *Line) bool {
	b := l.Text[1:]
	n := uptimeBytes.Span(b[:min(len(b), 64)])
	if !word.HasPrefix(b[n:], "]") || !word.HasShape(b[word.Index(b[:n], 0, '.'):], ".000000") || l.timed() {
		return false
	}
	return l.tagged(b[n+1:], time.Time{}, stamp.NoTime)
}

// An entryIndent is the spaces with which journalctl aligns the later lines of an entry.
type entryIndent struct {
	width int // 0 if the line had none
	from  *SharedNames
	pid   int
}

// journalIndented is a later line of an entry that holds newlines, which has
// spaces in place of the prefix. The time is on the entry's first line.
func journalIndented(l *Line) bool {
	width := l.indentAbove
	if width == 0 || len(l.Text) != l.whole || len(l.Text) < width || len(word.SkipSpaces(l.Text[:width])) > 0 {
		return false
	}
	l.Text = l.Text[width:]
	l.From = l.memory.indent.from
	l.PID = l.memory.indent.pid
	l.memory.indent.width = width
	return true
}
