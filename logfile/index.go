package logfile

import (
	"context"
	"io"
	"math"
	"sort"
	"sync"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/logfile/internal/bundle"
)

const (
	probes = 32
	// probeEvents is how many events a probe looks at.
	probeEvents = 16
	// disorder is how far a log's times may run backwards, for it to count as sorted. A
	// window is read with that much to spare on each side.
	disorder = 5 * time.Minute
)

// leastIndexed is the size below which reading a file costs little more than probing it.
// Tests lower it.
var leastIndexed int64 = 8 << 20

// An index is what probes at even distances show of a large file.
type index struct {
	probes []probe // the first is the start of the file
	last   time.Time

	sorted bool
	// steady reports whether a Reader that skips gets the times of one that does not. That
	// is not so if the lines between may tell a year or a zone that the probes do not.
	steady bool

	spare sync.Pool // of Readers for the parts of the file
}

// A probe is an event that has a time.
type probe struct {
	offset int64
	time   time.Time
	after  kubelog.Checkpoint // a few events
}

// A skipper is a Reader that moves about in a log.
type skipper struct {
	*kubelog.Reader
	log    *Log
	reach  int
	source *seekSource
	text   bundle.Text
}

// A seekSource is a source over an io.Seeker. Its reads start small after each Seek, since
// most want only a few lines: that saves nearly half of the bytes that a window reads.
type seekSource struct {
	*source
	sinceSeek int64
}

func (s *seekSource) Read(p []byte) (int, error) {
	const least = 4 << 10
	n, err := s.source.Read(p[:min(int64(len(p)), least+s.sinceSeek)])
	s.sinceSeek += int64(n)
	return n, err
}

func (s *seekSource) Seek(offset int64, whence int) (_ int64, err error) {
	s.sinceSeek = 0
	s.offset, err = s.text.(io.Seeker).Seek(offset, whence)
	return s.offset, err
}

// newSkipper returns a Reader of l at a checkpoint, which reads through src and looks ahead
// by reach.
func (l *Log) newSkipper(src *source, from kubelog.Checkpoint, reach int) (*skipper, error) {
	text, err := l.file.OpenAt()
	if err != nil {
		return nil, err
	}
	src.text = io.NewSectionReader(text, 0, math.MaxInt64)
	s := &skipper{log: l, source: &seekSource{source: src}, text: text}
	if err := s.restart(from, reach); err != nil {
		text.Close()
		return nil, err
	}
	return s, nil
}

func (s *skipper) restart(from kubelog.Checkpoint, reach int) error {
	s.reach = reach
	s.Reader = nil
	if x := s.log.indexed; x != nil && reach == lookahead {
		s.Reader, _ = x.spare.Get().(*kubelog.Reader)
	}
	if s.Reader == nil {
		opts := s.log.options
		opts.Lookahead = reach
		s.Reader = k3slog.NewReader(nil, &opts)
	}
	return s.Resume(s.source, from)
}

func (s *skipper) Close() error {
	if x := s.log.indexed; x != nil && s.reach == lookahead {
		x.spare.Put(s.Reader)
	}
	return s.text.Close()
}

// setReach changes how far s looks ahead. An error also ends the Reader.
func (s *skipper) setReach(reach int) {
	if reach != s.reach {
		_ = s.restart(s.Checkpoint(), reach)
	}
}

// glance is the reach for hopping through a file, since a Reader may look ahead after each hop.
func glance() int { return min(lookahead, 16<<10) }

// index returns nil for a log that is small, or in which a Reader cannot skip. An error
// also gives nil, and is left for the reading to report.
func (l *Log) index(ctx context.Context) *index {
	if l.indexed != nil || !l.file.Seekable() || l.file.Size < leastIndexed || l.newestFirst {
		return l.indexed
	}
	s, err := l.newSkipper(&source{ctx: ctx}, kubelog.Checkpoint{}, lookahead)
	if err != nil {
		return nil
	}
	defer s.Close()
	x := &index{sorted: true}
	dates := dating{zones: map[kubelog.Format]int{}}
	tail := min(32<<10, l.file.Size/(2*probes))
	for i := range int64(probes + 1) {
		p := probe{offset: min(i*(l.file.Size/probes), l.file.Size-tail)}
		if i > 0 && s.SkipTo(p.offset, -1) != nil {
			return nil
		}
		for n := 0; (n < probeEvents || i == probes) && s.Scan(); n++ {
			e := s.Event()
			if e.Time.IsZero() {
				continue
			}
			dates.note(e)
			x.sorted = x.sorted && x.last.Sub(e.Time) < disorder
			x.last = e.Time
			if p.time.IsZero() {
				p.time = e.Time
				p.offset = e.Offset
			}
		}
		if i == 0 || !p.time.IsZero() {
			p.after = s.Checkpoint()
			x.probes = append(x.probes, p)
		}
		s.setReach(glance())
	}
	if s.Err() != nil || len(x.probes) < probes/2 {
		return nil
	}
	x.steady = !dates.inferred || x.sorted && !dates.assumed && (!dates.zoneChanges || l.options.Location != nil)
	l.indexed = x
	return x
}

// dating is how the events of the probes came by their times.
type dating struct {
	inferred, assumed, zoneChanges bool

	zones map[kubelog.Format]int // of the inferred
}

// datesItself reports whether e's record has its year and its zone.
func datesItself(e *kubelog.Event) bool {
	switch e.Format {
	case etcdlog.FormatZap, etcdlog.FormatZapConsole, klog.FormatJSON, klog.FormatAudit:
		return e.Assumed == 0
	}
	return false
}

func (d *dating) note(e *kubelog.Event) {
	if datesItself(e) {
		return
	}
	d.inferred = true
	d.assumed = d.assumed || e.Assumed != 0
	if e.Time.Equal(e.Received) && e.Time.Location() == time.UTC { // the envelope's
		return
	}
	_, east := e.Time.Zone()
	before, seen := d.zones[e.Format]
	d.zones[e.Format] = east
	d.zoneChanges = d.zoneChanges || seen && before != east
}

// bisect returns two offsets close together. The next time after the first is before t,
// unless that offset is 0. The second is the end, or an event with a time that is not
// before t. from is the probe whose knowledge holds between them.
func (x *index) bisect(s *skipper, t time.Time, size int64) (from probe, before, after int64, err error) {
	i := sort.Search(len(x.probes), func(i int) bool { return !x.probes[i].time.Before(t) })
	from = x.probes[max(i-1, 0)]
	if i > 1 {
		before = from.offset
	}
	after = size
	if i < len(x.probes) {
		after = x.probes[i].offset
	}
	for limit := after; limit-before > leastIndexed/32; {
		middle := before + (limit-before)/2
		if err := s.jump(from, middle, -1); err != nil {
			return from, 0, 0, err
		}
		var at time.Time
		for at.IsZero() && s.Scan() {
			at = s.Event().Time
		}
		switch {
		case at.IsZero():
			limit = middle
		case at.Before(t):
			before = middle
		default:
			limit = middle
			after = s.Event().Offset
		}
	}
	return from, before, after, s.Err()
}

// jump goes to offset with what was known at a probe before it.
func (s *skipper) jump(from probe, offset, lines int64) error {
	if err := s.Resume(s.source, from.after); err != nil {
		return err
	}
	return s.SkipTo(offset, lines)
}
