package logfile

import (
	"cmp"
	"context"
	"io"
	"sync/atomic"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/bundle"
)

// An outline is what is known of a log's times before it is read. They are those that
// a Reader with the log's options gives, and change with these.
type outline struct {
	first, last time.Time // in the order of the file; last is final only once measured
	measured    bool
	sampled     bool // last is near enough to settle the year
	newestFirst bool
	lacks       kubelog.Assumed // what first had to assume
	zoned       bool            // first is in the zone of the program that wrote it
}

func (o *outline) oldest() time.Time {
	if o.newestFirst {
		return o.last
	}
	return o.first
}

func (o *outline) newest() time.Time {
	if o.newestFirst {
		return o.first
	}
	return o.last
}

// extend takes in the next event.
func (o *outline) extend(e *kubelog.Event) {
	switch {
	case e.Time.IsZero():
	case o.first.IsZero():
		o.first = e.Time
		o.last = e.Time
		o.lacks = e.Assumed
	case !o.newestFirst || e.Time.Before(o.last): // one sender may come after the other
		o.last = e.Time
	}
}

// pipeSurveyed is how much of a pipe is surveyed at most. That much waits in memory.
const pipeSurveyed = 1 << 20

// survey gives l the plan of its text, and outlines it by that.
func (l *Log) survey(text io.Reader) error {
	r := l.takeReader()
	defer l.set.releaseReader(r)
	head := &io.LimitedReader{R: text, N: pipeSurveyed}
	if l.Pipe {
		text = head
	}
	r.SetSource(l.rotation.Series) // whose extension is not that of a rotation or a packing
	plan, err := r.Survey(text)
	l.plan = plan
	l.outline = outline{first: plan.First, last: plan.First, newestFirst: plan.NewestFirst, lacks: plan.Assumed}
	if !plan.Last.IsZero() && head.N > 0 {
		l.last = plan.Last
		l.measured = true
	}
	if plan.Location != nil {
		l.first = l.first.In(plan.Location)
		l.zoned = true
	}
	return err
}

// measure finds the last time of a log, unless that is known or it is a pipe. An error
// is left for the reading to report.
func (l *Log) measure(ctx context.Context) {
	if l.measured || l.Pipe {
		return
	}
	l.measured = true
	l.scan(ctx, func(text io.Reader) io.Reader { return text }, l.extend)
}

// estimate is measure for those who need the last time only to settle a year. Of a large log it reads samples. If two
// seem to be a day apart, a whole year may lie between them too, so it goes over the log again with the text between those.
func (l *Log) estimate(ctx context.Context) {
	const large = 4 * sampleSpacing
	if l.measured || l.sampled || l.Pipe {
		return
	}
	if l.plan.CanCut && l.file.Size >= large {
		doubtful := l.sample(ctx, nil)
		if l.sampled && len(doubtful) > 0 {
			l.sample(ctx, doubtful)
		}
	}
	if !l.sampled {
		l.measure(ctx)
	}
}

// sample outlines l by its samples and by the stretches that are to be read whole. It returns the stretches in which
// the time has moved by a day or more.
//
// l counts as sampled if the last sample has a time, and the first time is what it was. That can differ, since the samples
// bring the end of the log within the Reader's lookahead, which may then assume another year.
func (l *Log) sample(ctx context.Context, whole map[int]bool) (doubtful map[int]bool) {
	doubtful = map[int]bool{}
	var samples sampler
	var first time.Time
	lastDated := 0 // the stretch with the last time
	l.scan(ctx, func(text io.Reader) io.Reader { return samples.of(text, l.file, whole) }, func(e *kubelog.Event) {
		if e.Time.IsZero() {
			return
		}
		first = cmp.Or(first, e.Time)
		stretch := samples.stretchAt(e.Offset)
		for ; lastDated < stretch; lastDated++ {
			if e.Time.Sub(l.last).Abs() >= day {
				doubtful[lastDated+1] = true
			}
		}
		l.extend(e)
	})
	l.sampled = lastDated == len(samples.starts)-1 && first.Equal(l.first)
	return doubtful
}

// scan calls see with each event of what choose makes of the text.
func (l *Log) scan(ctx context.Context, choose func(text io.Reader) io.Reader, see func(*kubelog.Event)) {
	text, err := l.file.Open(new(atomic.Int64))
	if err != nil {
		return
	}
	defer text.Close()
	r := l.takeReader()
	defer l.set.releaseReader(r)
	r.ResetWithPlan(bundle.Cancellable(ctx, choose(text)), &l.plan)
	for r.Scan() {
		l.newestFirst = r.NewestFirst()
		see(r.Event())
	}
}

// forEach calls do with logs, which must all differ, on all cores.
func forEach(logs []*Log, do func(*Log)) {
	if len(logs) == 0 {
		return
	}
	queue := queueOf(logs)
	inParallel(min(logs[0].set.opts.Workers, len(logs)), func() {
		for l := range queue {
			do(l)
		}
	})
}
