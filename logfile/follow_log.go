package logfile

import (
	"context"
	"io"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/census"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/logfile/internal/bundle"
	"github.com/kubelog/kubelog/logfile/internal/follow"
)

// followedLogs surveys and dates the texts that are followed, by the rules of a Set.
type followedLogs struct {
	set    *Set    // for its options
	reader *reader // of the last pass
}

// A followedLog is a Log that has no end.
type followedLog struct {
	log  *Log
	all  *followedLogs
	time time.Time // of the last event that had one
}

func (f *followedLogs) Survey(file *bundle.File, text io.Reader) (follow.Log, bool) {
	l := f.set.newLog(file)
	_ = l.survey(text) // an error comes again when it is read
	if l.plan.WhyNoLog == census.OwnOutput && !file.Named {
		return nil, false
	}
	return &followedLog{log: l, all: f}, l.plan.WhyNoLog == ""
}

func (f *followedLogs) Restore(name string, d follow.Dating) follow.Log {
	zone := time.FixedZone("", d.ZoneOffset)
	fromUnix := func(seconds int64) time.Time {
		if seconds == 0 {
			return time.Time{}
		}
		return time.Unix(seconds, 0).In(zone)
	}
	l := f.set.newLog(&bundle.File{Name: name})
	l.outline = outline{first: fromUnix(d.First), last: fromUnix(d.Last), measured: true, lacks: d.Lacks, zoned: d.Zoned}
	l.options.Year = d.Year
	l.noteBorrowed(d.Borrowed)
	if d.Borrowed&kubelog.AssumedZone != 0 {
		l.options.Location = zone
	}
	if d.AssumedAt != 0 {
		l.assumeAt(fromUnix(d.AssumedAt))
	}
	return &followedLog{log: l, all: f, time: fromUnix(d.Time)}
}

// Date lets each new log follow the last of its series, and otherwise borrow as Find does.
func (f *followedLogs) Date(ctx context.Context, known, fresh []follow.Log) {
	var firsts, lenders []*Log
	last := map[string]*Log{}
	for _, followed := range known {
		if l := followed.(*followedLog).log; !l.first.IsZero() {
			last[l.Series] = l
			lenders = append(lenders, l)
		}
	}
	var successors []series
	for _, followed := range fresh {
		l := followed.(*followedLog).log
		before := last[l.Series]
		if before == nil || l.first.IsZero() {
			firsts = append(firsts, l)
			continue
		}
		l.followYear(ctx, before)
		last[l.Series] = l
		successors = append(successors, series{before, l})
	}
	lenders = append(lenders, firsts...)
	settleCalendar(ctx, firsts, lenders)
	zones := newNeighbours(lenders, func(l *Log) bool { return l.zoned })
	for _, s := range successors {
		s.borrowZone(s[1], zones)
	}
	for _, followed := range fresh {
		followed.(*followedLog).log.measured = true // from now on, Accept keeps its last time
	}
}

func (f *followedLog) Name() string       { return f.log.Name }
func (f *followedLog) Rename(name string) { f.log.setName(name) }

func (f *followedLog) Reader() *kubelog.Reader {
	f.all.set.releaseReader(f.all.reader)
	f.all.reader = f.log.takeReader()
	return f.all.reader.Reader
}

func (f *followedLog) Accept(e *kubelog.Event) bool {
	f.log.completeOrigin(&e.Origin)
	if !e.Time.IsZero() {
		f.time = e.Time
		f.log.extend(e)
		f.log.followZone(e)
	}
	return f.log.set.opts.inWindow(f.time)
}

// followZone keeps the zone of a log that goes on for so long that its plan says little. A
// zone that the log has borrowed counts as its own, so that the next file can have it too.
func (l *Log) followZone(e *kubelog.Event) {
	isSettled := e.Assumed&^l.Borrowed == 0 && l.lacks&kubelog.AssumedZone == 0
	if isSettled && e.Format != kubelog.FormatPlain && stamp.IsInWritersZone(e.Time) {
		l.first = l.first.In(e.Time.Location())
		l.zoned = true
	}
}

func (f *followedLog) Dating() follow.Dating {
	toUnix := func(t time.Time) int64 {
		if t.IsZero() {
			return 0
		}
		return t.Unix()
	}
	l := f.log
	_, east := l.first.Zone()
	return follow.Dating{
		Time: toUnix(f.time), First: toUnix(l.first), Last: toUnix(l.last), ZoneOffset: east, Zoned: l.zoned,
		Lacks: l.lacks, Borrowed: l.Borrowed, Year: l.options.Year, AssumedAt: toUnix(l.assumedAt),
	}
}
