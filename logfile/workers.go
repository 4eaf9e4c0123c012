package logfile

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
)

// A team is the workers that read the parts of some logs.
//
// Each worker takes a log and leads through it with one Reader. While other workers have no log
// left, the leader skims a part now and then and hands it over, and the helper resumes from a
// cut. So a part is read twice only if a core would otherwise be idle.
type team struct {
	ctx  context.Context
	logs []*Log
	pace pace
	// begin is called for each part of a log in their order. It returns the work to be done with
	// the part, which any worker may get.
	begin func(*Part) (work func())

	helpers    atomic.Int64 // workers that have no log left
	handedOver chan handover

	mu       sync.Mutex
	failures map[*Log]error
}

// A handover is a part that a leader has skimmed.
type handover struct {
	part *Part
	file *sharedFile
	span span
	work func()
}

// run returns when all logs have been read, with the error of each that has one.
func (t *team) run(workers int) map[*Log]error {
	t.failures = map[*Log]error{}
	t.handedOver = make(chan handover, 2*workers) // so no leader ever waits to send
	logs := queueOf(t.logs)
	inParallel(workers, func() {
		for l := range logs {
			if t.ctx.Err() == nil {
				t.lead(l)
			}
		}
		if helpers := t.helpers.Add(1); helpers == int64(workers) {
			close(t.handedOver)
		}
		t.help()
	})
	return t.failures
}

// queueOf returns a channel from which workers can take all logs.
func queueOf(logs []*Log) <-chan *Log {
	queue := make(chan *Log, len(logs))
	for _, l := range logs {
		queue <- l
	}
	close(queue)
	return queue
}

// inParallel calls work on so many goroutines, and waits for them.
func inParallel(workers int, work func()) {
	var running sync.WaitGroup
	for range workers {
		running.Go(work)
	}
	running.Wait()
}

func (t *team) lead(l *Log) {
	c := l.open(t.ctx, t.pace)
	for index, more := 0, true; more; index++ {
		part := &Part{Log: l, Index: index}
		work := t.begin(part)
		if !c.isInLastPart() && int64(len(t.handedOver)) < t.helpers.Load() {
			t.handOver(c, part, work)
		} else {
			part.cursor = c
			work()
		}
		more = t.ctx.Err() == nil && c.nextPart()
	}
	t.close(c)
}

func (t *team) handOver(c *cursor, part *Part, work func()) {
	s, hasEvents := c.skim()
	if hasEvents {
		c.file.cursors.Add(1)
		t.handedOver <- handover{part, c.file, s, work}
		return
	}
	part.cursor = c // which has no more of this part
	work()
}

func (t *team) help() {
	for h := range t.handedOver {
		h.part.cursor = h.part.Log.openSpan(t.ctx, h.file, h.span)
		h.work()
		t.close(h.part.cursor)
	}
}

func (t *team) close(c *cursor) {
	if err := c.close(); err != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.failures[c.log] = cmp.Or(t.failures[c.log], err)
	}
}
