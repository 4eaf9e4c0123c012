package logfile

import (
	"cmp"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/logfile/internal/follow"
)

// Options adjust [Find], [FindFS], [Follow] and [Streams]. A nil *Options, and the zero value of each
// field, mean the default.
type Options struct {
	_ struct{}

	// Since and Until keep the events from Since on and before Until. An event without
	// a time goes with the one before it. All of a log is read, since any line may be late.
	Since, Until time.Time

	// NewDecoder makes the Decoder for each Reader, and may be called from several goroutines
	// at once. The default reads every format that k3slog does.
	NewDecoder func() kubelog.Decoder

	// Year, Location and Now are those of [kubelog.Options]. Year is that of the
	// oldest file of a rotated log.
	Year     int
	Location *time.Location
	Now      func() time.Time

	// MaxRecordBytes, MaxOpenRecords and Lookahead are the limits of [kubelog.Options], for each log.
	MaxRecordBytes, MaxOpenRecords, Lookahead int

	// Stdin is what the path "-" reads. The default is os.Stdin.
	Stdin io.Reader

	// Exclude reports whether to pass over a file or a folder that lies in a folder, and
	// in no bundle, such as the program's own output. Follow calls it from a goroutine of its own.
	Exclude func(path string) bool

	// Workers is how many cores Each and Print use. The default is GOMAXPROCS.
	Workers int

	// PartSize is about how many bytes of a large file are one [Part]. Print takes a quarter
	// of that at a time. The default is 8 MiB.
	PartSize int64

	// Flush is called between two events when a live source pauses, and before each
	// write of the StateFile. It should deliver the events that the caller has
	// buffered. Its error ends the reading. Do not flush an etcdlog.Joiner here: a pause
	// can come between the lines of one request, which would then count twice. Use Tick.
	Flush func() error

	// Tick is told the time whenever the loop has caught up with its live sources, and at least once a second
	// while they are quiet. Set it to the Tick method of an etcdlog.Joiner. As Flush is, it is called between two
	// events, on the goroutine of the loop.
	Tick func(now time.Time)

	// StateFile is where Follow keeps its place, to go on from there the next time. A file
	// beside it, whose name ends in ".kubelog-lock", keeps a second run from using it.
	StateFile string

	// Only tests set these.
	timing      follow.Timing
	mergeMemory int // about how much the logs that are open together may take
	runSize     int // how many bytes of events are sorted in memory
}

func (o *Options) withDefaults() Options {
	var filled Options
	if o != nil {
		filled = *o
	}
	if filled.Now == nil {
		filled.Now = time.Now
	}
	filled.Stdin = cmp.Or(filled.Stdin, io.Reader(os.Stdin))
	if filled.Workers <= 0 {
		filled.Workers = runtime.GOMAXPROCS(0)
	}
	if filled.PartSize <= 0 {
		filled.PartSize = 8 << 20
	}
	if filled.NewDecoder == nil {
		filled.NewDecoder = func() kubelog.Decoder { return new(k3slog.Decoder) }
	}
	filled.timing = cmp.Or(filled.timing, follow.DefaultTiming)
	filled.mergeMemory = cmp.Or(filled.mergeMemory, 128<<20)
	filled.runSize = cmp.Or(filled.runSize, 2<<20)
	if filled.Flush == nil {
		filled.Flush = func() error { return nil }
	}
	return filled
}

// forReader always sets the Lookahead, so that a Reader waits for it however slow a file is.
func (o *Options) forReader() kubelog.Options {
	return kubelog.Options{
		Year: o.Year, Location: o.Location, Now: o.Now,
		MaxRecordBytes: o.MaxRecordBytes, MaxOpenRecords: o.MaxOpenRecords, Lookahead: cmp.Or(o.Lookahead, kubelog.DefaultLookahead),
	}
}

// pause tells the caller that live sources have no more for now. Tick comes first, since it may give Flush work.
func (o *Options) pause() error {
	if o.Tick != nil {
		o.Tick(time.Now())
	}
	return o.Flush()
}

// withoutCallbacks returns the options for a source that is read beside the goroutine of the loop.
func (o *Options) withoutCallbacks() Options {
	without := *o
	without.Flush = nil
	without.Tick = nil
	return without
}

// inWindow reports whether to keep an event at t. The zero time is before all others.
func (o *Options) inWindow(t time.Time) bool {
	return (o.Since.IsZero() || !t.Before(o.Since)) && (o.Until.IsZero() || t.Before(o.Until))
}
