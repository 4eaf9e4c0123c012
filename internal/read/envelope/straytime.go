package envelope

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// How long after the part before it a part of a line can have been written. Where a message
// could name a time of its own, only the quick succession of a split write counts.
const (
	maxPause          = 10 * time.Minute
	maxPauseAtWordEnd = 50 * time.Millisecond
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
		if from <= 0 || from < kept || at < len(b) && b[at] != ' ' {
			continue
		}
		t, _, n := stamp.ISO(b[from:at])
		if n != at-from || !isNextPart(t.Sub(previous), b[from-1]) {
			continue
		}
		l.buf = append(l.buf, b[kept:from]...)
		kept = min(at+1, len(b))
		previous = t
	}
	if kept > 0 {
		l.buf = append(l.buf, b[kept:]...)
		l.rewrite(start, fromParts)
	}
}

// timeStart returns where the time starts whose fraction b ends with, or -1.
func timeStart(b []byte) int {
	point := len(b) - 1
	for point >= 0 && len(b)-point <= 9 && word.IsDigit(b[point]) {
		point--
	}
	if point < 0 || b[point] != '.' {
		return -1
	}
	return point - len("2025-03-07T09:15:02")
}

var beforeValue = word.NewClass(" \t\"'=:([")

func isNextPart(pause time.Duration, before byte) bool {
	if beforeValue[before] {
		return 0 < pause && pause <= maxPauseAtWordEnd
	}
	return 0 <= pause && pause <= maxPause
}
