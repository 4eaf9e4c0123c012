package logfile

import (
	"io"
	"os"
	"runtime"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/follow"
)

// Options adjust [Find] and [Follow]. A nil *Options, and the zero value of each
// field, mean the default.
type Options struct {
	_ struct{}

	// Since and Until keep the events from Since on and before Until. An event without
	// a time goes with the one before it. A large file is bisected if it can be.
	Since, Until time.Time

	// CountLines keeps Event.Line right in a bisected file, at the price of a quick
	// pass over all that comes before Since. Otherwise it is 0 if that is over 16 MiB.
	CountLines bool

	// Year, Location and Now are those of [kubelog.Options]. Year is that of the
	// oldest file of a rotated log.
	Year     int
	Location *time.Location
	Now      func() time.Time

	// Stdin is what the path "-" reads. The default is os.Stdin.
	Stdin io.Reader

	// Exclude reports whether to pass over a file or a folder that lies in a folder on
	// disk, such as the program's own output. Follow calls it from a goroutine of its own.
	Exclude func(path string) bool

	// Workers is how many cores Each and Print use. The default is GOMAXPROCS.
	Workers int

	// Flush is called between two events when a live source pauses, and before each
	// write of the StateFile. It should deliver the events that the caller has
	// buffered. Its error ends the reading.
	Flush func() error

	// StateFile is where Follow keeps its place, to go on from there the next time. A file
	// beside it, whose name ends in ".kubelog-lock", keeps a second run from using it.
	StateFile string

	timing follow.Timing // which tests shorten
}

// lookahead is how far a Reader looks for a year and a zone. It is set because a
// Reader would otherwise not look at all in a stream that cannot seek. Tests lower it.
var lookahead = headSize

// headSize is how much of a file decides whether it is a log.
const headSize = 1 << 20

func (o *Options) withDefaults() Options {
	var filled Options
	if o != nil {
		filled = *o
	}
	if filled.Now == nil {
		filled.Now = time.Now
	}
	if filled.Stdin == nil {
		filled.Stdin = os.Stdin
	}
	if filled.Workers <= 0 {
		filled.Workers = runtime.GOMAXPROCS(0)
	}
	if filled.timing == (follow.Timing{}) {
		filled.timing = follow.DefaultTiming
	}
	if filled.Flush == nil {
		filled.Flush = func() error { return nil }
	}
	return filled
}

func (o *Options) forReader() kubelog.Options {
	return kubelog.Options{Year: o.Year, Location: o.Location, Now: o.Now, Lookahead: lookahead}
}

func (o *Options) hasWindow() bool { return !o.Since.IsZero() || !o.Until.IsZero() }

// inWindow reports whether to keep an event at t. The zero time is before all others.
func (o *Options) inWindow(t time.Time) bool {
	return (o.Since.IsZero() || !t.Before(o.Since)) && (o.Until.IsZero() || t.Before(o.Until))
}
