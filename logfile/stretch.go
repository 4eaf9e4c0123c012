package logfile

import (
	"context"
	"math"
	"time"

	"github.com/kubelog/kubelog"
)

// A stretch is the events of a log whose offsets are from start on and before end. The
// zero value is the whole log, read as a stream.
type stretch struct {
	from       kubelog.Checkpoint // at or before start
	time       time.Time          // of the last event before from that had one
	start, end int64
	lines      int64 // before start, if this is a window; -1 for unknown
	size       int64 // its share of the progress
}

func (s *stretch) whole() bool { return s.end == 0 }

// countedAnyway is how many bytes before a window are searched for newlines unasked.
// Tests lower it.
var countedAnyway int64 = 16 << 20

// window returns a stretch that holds all events between Since and Until.
func (l *Log) window(ctx context.Context) stretch {
	opts := &l.set.opts
	if !opts.hasWindow() {
		return stretch{}
	}
	x := l.index(ctx)
	if x == nil || !x.sorted || !x.steady {
		return stretch{}
	}
	s, err := l.newSkipper(&source{ctx: ctx}, kubelog.Checkpoint{}, glance())
	if err != nil {
		return stretch{} // whose reading meets the error again
	}
	defer s.Close()
	w := stretch{end: math.MaxInt64, size: l.Size}
	if !opts.Until.IsZero() {
		_, _, after, err := x.bisect(s, opts.Until.Add(disorder), l.Size)
		if err == nil && after < l.Size {
			w.end = max(after, 1)
		}
	}
	if opts.Since.IsZero() {
		return w
	}
	from, before, _, err := x.bisect(s, opts.Since.Add(-disorder), l.Size)
	if err != nil || before == 0 {
		return w
	}
	lines := int64(-1)
	if opts.CountLines || before <= countedAnyway {
		lines = (&lineCounter{text: s.text}).upTo(before).lines
	}
	if s.jump(from, before, lines) == nil {
		w.from = s.Checkpoint()
		w.start = before
		w.lines = lines
	}
	return w
}
