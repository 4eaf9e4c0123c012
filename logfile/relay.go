package logfile

import (
	"cmp"
	"io"
	"iter"
	"sync"
)

// mostInRelay bounds the memory of a relay, since each worker holds the text of a part.
const mostInRelay = 12

// A relay prints the parts of one file on several goroutines, in their order.
//
// Each worker cuts its next part and writes its text itself, when the part before has
// passed it the turn.
// Only the holder of the turn touches the printing's output and its errors.
type relay struct {
	*printing
	log *Log
	w   io.Writer

	mu   sync.Mutex
	next func() (stretch, bool)
	last chan struct{} // is closed when the last part that was cut has been written
}

func (p *printing) inParts(w io.Writer, l *Log, workers int) {
	next, stop := iter.Pull(l.stretches(p.ctx, partSize/8))
	defer stop()
	r := &relay{printing: p, log: l, w: w, next: next, last: make(chan struct{})}
	close(r.last)
	var running sync.WaitGroup
	for range min(workers, mostInRelay) {
		running.Go(r.work)
	}
	running.Wait()
}

func (r *relay) work() {
	out := &leg{relay: r, text: make([]byte, 0, partSize/2+2*batchSize)}
	printer := r.newPrinter()
	for {
		done := make(chan struct{})
		r.mu.Lock()
		s, ok := r.next()
		if !ok || r.ctx.Err() != nil {
			r.mu.Unlock()
			return
		}
		out.turn = r.last
		r.last = done
		r.mu.Unlock()
		out.print(s, printer)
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

func (l *leg) print(s stretch, printer Printer) {
	c := l.log.open(l.ctx, s, pace{})
	var err error
	for err == nil && c.next() {
		err = printer(l, c.event)
	}
	failure := c.close()
	<-l.turn
	l.stopped = cmp.Or(l.stopped, l.flush(), err)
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
		l.look = len(l.text) + batchSize
		return len(p), nil
	}
}

// flush needs the turn.
func (l *leg) flush() error {
	if l.stopped == nil && l.ctx.Err() == nil && len(l.text) > 0 {
		_, l.stopped = l.w.Write(l.text)
	}
	l.text = l.text[:0]
	l.look = batchSize
	return l.stopped
}
