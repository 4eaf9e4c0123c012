package logfile

import (
	"cmp"
	"io"
	"iter"
	"sync"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/stash"
)

// mostInRelay bounds the memory of a relay, since each worker holds the text of a job.
const mostInRelay = 12

// A relay prints one log on several goroutines, in its order.
//
// Each worker fetches its next job, and writes the text itself when the job before has
// passed it the turn. Only the holder of the turn touches the output and the errors.
type relay struct {
	*printing
	w io.Writer

	mu   sync.Mutex
	next func() (job, bool)
	last chan struct{} // is closed when the last job that was fetched has been written
}

// A job is a run of events.
type job struct {
	// run calls each with the events until that returns false, and returns the log's error.
	run func(each func(*kubelog.Event) bool) error
	// borrows is true if the events last only until the next job is fetched.
	borrows bool
}

func (p *printing) inRelay(w io.Writer, l *Log, workers int) {
	jobs := p.streamJobs(l)
	if l.index(p.ctx) != nil {
		jobs = p.stretchJobs(l)
	}
	next, stop := iter.Pull(jobs)
	defer stop()
	r := &relay{printing: p, w: w, next: next, last: make(chan struct{})}
	close(r.last)
	var running sync.WaitGroup
	for range min(workers, mostInRelay) {
		running.Go(r.work)
	}
	running.Wait()
}

// stretchJobs has each worker read a part of the file.
func (p *printing) stretchJobs(l *Log) iter.Seq[job] {
	return func(yield func(job) bool) {
		for s := range l.stretches(p.ctx, partSize/8) {
			read := func(each func(*kubelog.Event) bool) error {
				c := l.open(p.ctx, s, pace{})
				for c.next() && each(c.event) {
				}
				return c.close()
			}
			if p.ctx.Err() != nil || !yield(job{run: read}) {
				return
			}
		}
	}
}

// A pile is events that wait for a worker, which decodes them again. That is several times
// as fast as cloning them.
type pile struct {
	stash stash.Stash
	bytes []byte
	ends  []int
	event kubelog.Event
}

const pileSize = 128 << 10

// streamJobs is for a log that only one Reader can read. A job also ends when a pipe pauses.
func (p *printing) streamJobs(l *Log) iter.Seq[job] {
	return func(yield func(job) bool) {
		spare := sync.Pool{New: func() any { return &pile{stash: stash.Stash{Location: l.options.Location}} }}
		current := spare.Get().(*pile)
		wanted := true
		handOver := func() {
			if wanted && len(current.ends) > 0 {
				full := current
				current = spare.Get().(*pile)
				wanted = yield(job{run: func(each func(*kubelog.Event) bool) error {
					full.empty(each)
					spare.Put(full)
					return nil
				}})
			}
		}
		c := l.open(p.ctx, stretch{}, pace{ahead: true, onPause: func() error {
			handOver()
			return nil
		}})
		for wanted && c.next() {
			large := len(c.event.Raw) > pileSize
			if !large {
				current.bytes = current.stash.Append(current.bytes, c.event)
				current.ends = append(current.ends, len(current.bytes))
			}
			if large || len(current.bytes) >= pileSize {
				handOver()
			}
			if large && wanted {
				wanted = yield(job{borrows: true, run: func(each func(*kubelog.Event) bool) error {
					each(c.event)
					return nil
				}})
			}
		}
		handOver()
		failure := c.close()
		if wanted {
			yield(job{run: func(func(*kubelog.Event) bool) error { return failure }})
		}
	}
}

func (p *pile) empty(each func(*kubelog.Event) bool) {
	start := 0
	for _, end := range p.ends {
		p.stash.Load(p.bytes[start:end], &p.event)
		if !each(&p.event) {
			break
		}
		start = end
	}
	p.bytes = p.bytes[:0]
	p.ends = p.ends[:0]
}

func (r *relay) work() {
	out := &leg{relay: r, text: make([]byte, 0, 2*batchSize), look: batchSize}
	printer := r.newPrinter()
	for {
		r.mu.Lock()
		j, ok := r.next()
		if !ok {
			r.mu.Unlock()
			return
		}
		done := make(chan struct{})
		out.turn = r.last
		r.last = done
		if j.borrows {
			out.print(j, printer)
			r.mu.Unlock()
		} else {
			r.mu.Unlock()
			out.print(j, printer)
		}
		close(done)
	}
}

// A leg is one worker's output.
type leg struct {
	*relay
	turn <-chan struct{}
	text []byte
	look int // the length of text at which to see about the turn
}

func (l *leg) print(j job, printer Printer) {
	var err error
	failure := j.run(func(e *kubelog.Event) bool {
		err = printer(l, e)
		return err == nil
	})
	<-l.turn
	l.stopped = cmp.Or(l.flush(), err)
	if l.stopped != nil {
		l.stop()
	}
	if failure != nil && len(l.failures) == 0 {
		l.failures = append(l.failures, failure)
	}
}

func (l *leg) Write(p []byte) (int, error) {
	l.text = append(l.text, p...)
	if len(l.text) < l.look {
		return len(p), nil
	}
	if int64(len(l.text)) >= partSize/2 {
		<-l.turn
	}
	select {
	case <-l.turn:
		return len(p), l.flush()
	default:
		l.makeRoom()
		l.look = len(l.text) + batchSize
		return len(p), nil
	}
}

// makeRoom grows the text in one step to what a leg may hold. That is left until the leg has
// to wait, since it sets off a garbage collection, which a short run can do without.
func (l *leg) makeRoom() {
	if size := int(partSize/2) + 2*batchSize; cap(l.text) < size {
		l.text = append(make([]byte, 0, size), l.text...)
	}
}

// flush needs the turn. Once the context has ended, a part may be cut short, so the text of
// those after it is dropped.
func (l *leg) flush() error {
	if l.stopped == nil && l.ctx.Err() == nil && len(l.text) > 0 {
		_, l.stopped = l.w.Write(l.text)
	}
	l.text = l.text[:0]
	l.look = batchSize
	return l.stopped
}
