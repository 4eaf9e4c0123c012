package logfile

import (
	"sync"
	"time"

	"github.com/kubelog/kubelog"
)

// A reader is a Reader that serves one log after another, for as long as their options are alike.
// A new one for each of many small files would cost more than reading them.
type reader struct {
	*kubelog.Reader
	key readerKey
}

// A readerKey is what tells the options of two logs of a Set apart, but for their names.
type readerKey struct {
	year      int
	east      int // of a borrowed zone
	borrowed  kubelog.Assumed
	assumedAt time.Time
}

// readerPools has the readers that are not in use. Logs that have borrowed a year or a zone mostly take
// turns with those that have not, and each would otherwise throw away the other's reader.
type readerPools struct{ plain, borrowing sync.Pool }

func (p *readerPools) of(key readerKey) *sync.Pool {
	if key.borrowed == 0 {
		return &p.plain
	}
	return &p.borrowing
}

// takeReader returns a reader with l's options, to be given a source and then released.
func (l *Log) takeReader() *reader {
	key := readerKey{year: l.options.Year, borrowed: l.Borrowed, assumedAt: l.assumedAt}
	if l.Borrowed&kubelog.AssumedZone != 0 {
		_, key.east = time.Time{}.In(l.options.Location).Zone()
	}
	r, _ := l.set.spareReaders.of(key).Get().(*reader)
	if r == nil || r.key != key {
		r = &reader{kubelog.NewReader(nil, l.set.opts.NewDecoder(), &l.options), key}
	}
	r.SetSource(l.options.Source)
	return r
}

// releaseReader takes back a reader, or nil. Its last event is then no longer valid.
func (s *Set) releaseReader(r *reader) {
	if r != nil {
		s.spareReaders.of(r.key).Put(r)
	}
}
