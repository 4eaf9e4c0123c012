package logfile

import (
	"context"
	"iter"
	"time"

	"github.com/kubelog/kubelog"
)

// A stretch is the events of a log whose offsets are from start on and before end. The
// zero value is all of them.
type stretch struct {
	start, end int64
	size       int64 // its share of the progress
	time       time.Time
}

func (s *stretch) whole() bool { return s.end == 0 }

func (l *Log) stretches(context.Context, int64) iter.Seq[stretch] {
	return func(yield func(stretch) bool) { yield(stretch{}) }
}

func (l *Log) window(context.Context) stretch { return stretch{} }

func (c *cursor) openStretch() error { return nil }

type index struct{ last time.Time }

func (l *Log) index(context.Context) *index { return nil }

func newestFirst(*kubelog.Reader) bool { return false }

const uncut = 1 << 60
