package kubelog

import (
	"io"
	"time"

	"github.com/kubelog/kubelog/internal/read/clock"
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

	// Location is the zone of records and envelopes that have none, unless the two
	// prove another by keeping the same difference. By default it is inferred.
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

	// Lookahead is how many bytes a Reader reads ahead, waiting for them if it
	// must, when it needs a year or a zone, and over the first few records to
	// see whether they are newest first. The default is DefaultLookahead for a source on
	// which Seek works, and otherwise none. A negative value means none.
	Lookahead int
}

// DefaultLookahead is the Options.Lookahead for a source on which Seek works. Set it for any other
// that is no live log, such as a decompressor.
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

// lookaheadIn returns how far to look ahead in src, or a negative number for not at all. By
// default that is only done in files, where it cannot block for long.
func (o *Options) lookaheadIn(src io.Reader) int {
	switch {
	case o.Lookahead != 0:
		return o.Lookahead
	case canSeek(src):
		return DefaultLookahead
	}
	return -1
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
