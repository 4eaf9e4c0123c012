package logfile

import (
	"math"
	"time"

	"github.com/kubelog/kubelog"
)

// Lines that belong together, such as etcd's three for one request, come in a burst. So a cut
// waits for a pause between two events, but no longer than for so many.
const (
	pauseAtCut = 5 * time.Millisecond
	burstSize  = 200
)

// largestCut is the size, as text, of a cut that knows about 7,000 senders. Every Reader that resumes from one needs
// tens of MiB for those, so the part after it is the last.
const largestCut = 1 << 20

// A cutter chooses where the parts of a file end, as a cursor comes to them. That depends on the
// events alone.
type cutter struct {
	partSize, fileSize int64

	next   span // the part after the current one, once waited is above 0
	waited int  // events since next.from

	hasLargeCut bool
}

// dueAfter returns the offset from which on to look for the end of a part. The last part is no
// shorter than half of the others.
func (k *cutter) dueAfter(start int64) int64 {
	if k.hasLargeCut || k.fileSize-start-k.partSize < k.partSize/2 {
		return math.MaxInt64
	}
	return start + k.partSize
}

// cutsBefore takes each event of c from the due offset on, and reports whether it starts the next part.
func (k *cutter) cutsBefore(e *kubelog.Event, c *cursor) bool {
	if k.waited == 0 {
		from, ok := c.reader.Cut()
		if !ok {
			c.span.end = e.Offset + k.partSize/8
			return false
		}
		text, _ := from.MarshalText() // which never fails
		k.hasLargeCut = len(text) > largestCut
		k.next = span{from: from, time: c.time}
		if !e.Time.IsZero() {
			k.next.time = e.Time
		}
	} else if k.waited >= burstSize || e.Time.Sub(c.time) >= pauseAtCut {
		k.next.start = e.Offset
		k.waited = 0
		return true
	}
	k.waited++
	return false
}
