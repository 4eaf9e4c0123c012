package logfile

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/logfile/internal/stash"
)

// A sorter gives the events of a log that is newest first in the order of their times.
// Reversing would not do, as some viewers list one sender after the other.
//
// It reverses and sorts a run of events at a time, puts all runs but the last into the
// spool, and merges them.
type sorter struct {
	log   *Log
	stash stash.Stash
	runs  []*run
	err   error

	// The run that is being gathered.
	bytes   []byte
	entries []entry

	nextRun func() (*run, bool) // returns that with the next event
	stop    func()
	event   kubelog.Event
	arena   arena.Arena // of event
	loaded  []byte      // what event points into
}

// An entry is an event in a sorter's bytes.
type entry struct {
	start, end int
	time       time.Time // its own, or that of the last event written before it that had one
}

// newSorter reads the rest of r, whose current event is the first.
func (l *Log) newSorter(ctx context.Context, r *kubelog.Reader) *sorter {
	s := &sorter{log: l}
	runSize := l.set.opts.runSize
	for more := true; more && s.err == nil; {
		e := r.Event()
		start := len(s.bytes)
		s.bytes = s.stash.Append(s.bytes, e)
		s.entries = append(s.entries, entry{start, len(s.bytes), e.Time})
		// An event without a time should be in one run with the next, whose time it takes.
		full := (len(s.bytes) >= runSize && !e.Time.IsZero()) || len(s.bytes) >= 2*runSize
		more = r.Scan()
		if full || !more {
			s.endRun(more)
		}
	}
	if s.err == nil {
		s.err = r.Err()
	}
	s.bytes = nil
	s.entries = nil
	slices.Reverse(s.runs)
	s.nextRun, s.stop = iter.Pull(s.merged(ctx))
	return s
}

func (s *sorter) endRun(spooled bool) {
	slices.Reverse(s.entries)
	for i := 1; i < len(s.entries); i++ {
		if s.entries[i].time.IsZero() {
			s.entries[i].time = s.entries[i-1].time
		}
	}
	slices.SortStableFunc(s.entries, func(a, b entry) int { return a.time.Compare(b.time) })
	sorted := make([]byte, 0, len(s.bytes)+len(s.entries)*runHeaderSize)
	for _, e := range s.entries {
		sorted = binary.BigEndian.AppendUint64(sorted, uint64(e.time.Unix()))
		sorted = binary.BigEndian.AppendUint32(sorted, uint32(e.time.Nanosecond()))
		sorted = binary.BigEndian.AppendUint32(sorted, uint32(e.end-e.start))
		sorted = append(sorted, s.bytes[e.start:e.end]...)
	}
	r := &run{start: s.entries[0].time, open: func() io.Reader { return bytes.NewReader(sorted) }}
	s.bytes = s.bytes[:0]
	s.entries = s.entries[:0]
	if spooled {
		held, err := s.log.set.walker.Spool.Hold(bytes.NewReader(sorted))
		if err != nil {
			s.err = err
			return
		}
		r.open = held.Open
	}
	s.runs = append(s.runs, r)
}

func (s *sorter) merged(ctx context.Context) iter.Seq[*run] {
	return func(yield func(*run) bool) {
		m := merger[*run]{maxMemory: s.log.set.opts.mergeMemory, open: func(i int) *run { return s.runs[i] }}
		for _, r := range s.runs {
			m.add(r.start)
		}
		m.run(func(r *run) bool { return ctx.Err() == nil && yield(r) }, func(err error) bool {
			s.err = err
			return true
		})
	}
}

// next returns the next event, or nil.
func (s *sorter) next() *kubelog.Event {
	arena.Expire(s.loaded)
	r, ok := s.nextRun()
	if !ok {
		return nil
	}
	s.loaded = r.event
	s.stash.Load(s.loaded, &s.event)
	arena.Lend(&s.arena, &s.event.Arena)
	return &s.event
}

// runHeaderSize is what stands before each event of a run: seconds, nanoseconds and its size.
const runHeaderSize = 8 + 4 + 4

// A run is sorted events, as an input of a merge.
type run struct {
	start time.Time
	open  func() io.Reader

	src    *bufio.Reader
	header [runHeaderSize]byte
	event  []byte
	err    error
}

func (r *run) advance() (time.Time, bool) {
	if r.src == nil {
		r.src = bufio.NewReader(r.open())
	}
	_, r.err = io.ReadFull(r.src, r.header[:])
	if r.err == nil {
		size := int(binary.BigEndian.Uint32(r.header[12:]))
		r.event = slices.Grow(r.event[:0], size)[:size]
		_, r.err = io.ReadFull(r.src, r.event)
	}
	return time.Unix(int64(binary.BigEndian.Uint64(r.header[:])), int64(binary.BigEndian.Uint32(r.header[8:]))), r.err == nil
}

func (r *run) memory() int { return 160<<10 + cap(r.event) }

func (r *run) close() error {
	err := r.err
	*r = run{}
	if err == io.EOF {
		return nil
	}
	return err
}
