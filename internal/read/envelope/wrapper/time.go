package wrapper

import (
	"bytes"
	"strings"
	"time"

	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// Time returns the entry's time: that of the best key which has one that can be read. A klog header at
// the start of message tells which number in 07/03/2025 is the month.
func (e *Entry) Time(message []byte) (time.Time, stamp.Lacks) {
	if t, ok := parseMicros(e.Text(Time)); ok {
		return t, 0
	}
	month := 0
	if sniff.IsKlog(message) {
		month, _ = number.Small(message[1:3])
	}
	t, lacks := e.timeOf(Time, month)
	best := uint16(0)
	for _, v := range e.otherTimes {
		if lacks != stamp.NoTime && v.rank >= best {
			continue
		}
		if other, otherLacks := parseTime(e, v, month); otherLacks != stamp.NoTime {
			t, lacks, best = other, otherLacks, v.rank
		}
	}
	return t, lacks
}

func (e *Entry) timeOf(r Role, month int) (time.Time, stamp.Lacks) {
	if !e.Has(r) {
		return time.Time{}, stamp.NoTime
	}
	return parseTime(e, e.values[r], month)
}

func parseTime(e *Entry, v value, month int) (time.Time, stamp.Lacks) {
	t, lacks := ParseTime(bytes.TrimSpace(textOf(e.scan.Src[v.start:v.end])), month)
	if lacks == stamp.NoZone && strings.HasSuffix(v.key.name, "[UTC]") {
		return t.In(stamp.Anywhere), 0
	}
	return t, lacks
}

// ParseTime reads a value that is all a time: in ISO 8601, as a count since 1970, or as
// a viewer prints it. month is as for stamp.Viewer.
func ParseTime(b []byte, month int) (time.Time, stamp.Lacks) {
	// No count is this short, but for one that a spreadsheet has rounded to 1.70980E+12.
	const shortestCount, longestRounded = 10, len("1.70980E+12")
	if len(b) < shortestCount {
		return time.Time{}, stamp.NoTime
	}
	if t, lacks, n := stamp.ISO(b); n == len(b) {
		return t, lacks
	}
	if t, n := stamp.Epoch(b); n == len(b) && t.Unix() >= 1e9 && (n > longestRounded || word.IsDigit(b[1])) {
		return t, 0
	}
	if t, n := stamp.Viewer(b, month); n == len(b) {
		return t, stamp.NoZone
	}
	if t, lacks, n := stamp.Loose(b); n == len(b) {
		return t, lacks
	}
	return time.Time{}, stamp.NoTime
}
