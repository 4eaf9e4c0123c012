package envelope

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// dropStrayTimes mends a line that reached the container runtime in parts, each of which
// some kubelets and Docker give a time:
//
//	2025-03-07T09:15:02.200000000Z caches are syn2025-03-07T09:15:02.200100000Z ced
//
// The line's own time is first, and ended in zone.
func (l *Line) dropStrayTimes(first time.Time, zone []byte) {
	b := l.Text
	start := len(l.buf)
	kept := 0
	previous := first
	for at := 0; ; {
		next := bytes.Index(b[at:], zone)
		if next < 0 {
			break
		}
		from := timeStart(b[:at+next])
		at += next + len(zone)
		after, spaced := afterSpace(b[at:])
		if from <= 0 || from < kept || !spaced {
			continue
		}
		t, _, n := stamp.ISO(b[from:at])
		pause := t.Sub(previous)
		if n != at-from || pause < 0 || pause > longestPause {
			continue
		}
		if !isSeam(b[kept:from], b[at:], pause) && !breaksJSON(b[:from]) {
			continue
		}
		l.buf = append(l.buf, b[kept:from]...)
		kept = len(b) - len(after)
		previous = t
	}
	if kept > 0 {
		l.buf = append(l.buf, b[kept:]...)
		l.rewrite(start, fromParts)
	}
}

// timeStart returns where the time starts whose fraction b ends with, or less than 0.
func timeStart(b []byte) int {
	seconds := digitBytes.TrimEnd(b)
	if len(b)-len(seconds) > 9 || !word.HasSuffix(seconds, ".") {
		return -1
	}
	return len(seconds) - len("2025-03-07T09:15:02.")
}

// longestPause is how long the parts of one line may be apart.
const longestPause = 10 * time.Minute

// breaksJSON reports whether before is the start of a record in JSON, and ends outside any string.
// A bare time cannot stand there.
func breaksJSON(before []byte) bool {
	if !word.HasPrefix(before, `{"`) || len(before) > 4*runtimeBuffer {
		return false
	}
	for at := word.Index(before, 0, '"'); at < len(before); at = word.Index(before, at, '"') {
		size := quote.Skip(before[at:])
		if size == 0 {
			return false
		}
		at += size
	}
	return true
}

// runtimeBuffer is how much CRI-O reads at a time. Docker and containerd read twice as much.
const runtimeBuffer = 8 << 10

// isSeam reports whether a time between a part of a line and the text after it is proved to be
// the runtime's, and not the message's own. pause is how much later it is than that of the part.
//
// A program cannot print a time that it will only reach after the runtime has read the text,
// except as a deadline. So a time that is later by a mere moment is the runtime's next read.
func isSeam(part, after []byte, pause time.Duration) bool {
	switch {
	case len(part)%runtimeBuffer == 0, isProgress(part), startsWithProgress(after):
		return true
	case alnumBytes[part[len(part)-1]], string(after) == " ": // it breaks into a word, or only the newline came late
		return pause <= 50*time.Millisecond
	}
	return 0 < pause && pause <= time.Millisecond
}

var dotBytes = word.NewClass(".")

// isProgress reports whether part is the dots that a script prints while it waits.
func isProgress(part []byte) bool { return dotBytes.Span(part) == len(part) }

// startsWithProgress reports whether b is a space and such dots, up to its end or the next time.
func startsWithProgress(b []byte) bool {
	b, _ = afterSpace(b)
	dots := dotBytes.Span(b)
	return dots > 0 && (dots == len(b) || word.HasShape(b[dots:], "0000-00-00T"))
}
