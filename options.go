package kubelog

import (
	"io"
	"time"

	"github.com/kubelog/kubelog/internal/read/clock"
	"github.com/kubelog/kubelog/internal/read/intake"
)

// Options adjust a Reader or an Assembler. A nil *Options, and the zero value of
// each field, mean the default.
type Options struct {
	_ struct{}

	// Source names the input in each event's Origin.
	Source string

	// Year is the year of the first record, for records and envelopes that have
	// none. It advances at New Year. By default it is inferred from the input.
	Year int

	// Location is the zone of records and envelopes that have none. A steady difference
	// between a record's clock and its envelope's overrides it. By default it is inferred.
	Location *time.Location

	// Assumed says which of Year and Location are only guesses. A guess gives way to
	// whatever the input says, and the events that rest on it are flagged in Event.Assumed.
	Assumed Assumed

	// Now bounds a year that has to be assumed. The default is time.Now.
	Now func() time.Time

	// MaxRecordBytes is where a record is cut, with ErrTooLong. The default is
	// 16 MiB, and the most is 1 GiB.
	MaxRecordBytes int

	// MaxOpenRecords is how many events may wait behind a record that could still
	// get another line, before that is closed as it is. It is also closed when they
	// hold more than MaxRecordBytes, or 4 MiB if that is more. The default is 1024.
	MaxOpenRecords int

	// Lookahead is how many bytes a Reader reads ahead when it needs a year or a zone, and over
	// the first few records to see whether they are newest first. A negative value means none.
	//
	// With a positive value, the Reader waits for those bytes however long that takes, or until the source
	// returns [ErrIdle].
	//
	// With 0, it reads 1 MiB ahead, but does not wait long for a source without Seek, since that may be
	// live. It stops looking ahead for good once it has waited for 0.3 s on end, or for 2 s in all. For that,
	// it calls Read on another goroutine, and the last such call can go on after Scan has returned.
	Lookahead int
}

// DefaultLookahead is the size of the default Options.Lookahead.
const DefaultLookahead = 1 << 20

const (
	defaultMaxRecordBytes = 16 << 20
	largestRecord         = 1 << 30
	defaultMaxOpenRecords = 1024
)

func (o *Options) withDefaults() Options {
	var filled Options
	if o != nil {
		filled = *o
	}
	if filled.Now == nil {
		filled.Now = time.Now
	}
	if filled.MaxRecordBytes <= 0 {
		filled.MaxRecordBytes = defaultMaxRecordBytes
	}
	filled.MaxRecordBytes = min(filled.MaxRecordBytes, largestRecord)
	if filled.MaxOpenRecords <= 0 {
		filled.MaxOpenRecords = defaultMaxOpenRecords
	}
	return filled
}

// mayWaitForEver reports whether a lookahead in src needs a limit in time.
func (o *Options) mayWaitForEver(src io.Reader) bool {
	_, pauses := src.(intake.Pauser)
	return o.Lookahead == 0 && !pauses && !canSeek(src)
}

func canSeek(src io.Reader) bool {
	seeker, ok := src.(io.Seeker)
	if !ok {
		return false
	}
	_, err := seeker.Seek(0, io.SeekCurrent)
	return err == nil
}

func (o *Options) forClock() clock.Options {
	c := clock.Options{Year: o.Year, Location: o.Location, Now: o.Now}
	if o.Assumed&AssumedYear != 0 {
		c.AssumedYear = o.Year
		c.Year = 0
	}
	if o.Assumed&AssumedZone != 0 {
		c.AssumedLocation = o.Location
		c.Location = nil
	}
	return c
}
