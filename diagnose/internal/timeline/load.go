package timeline

import (
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/diagnose/internal/fact"
	"github.com/kubelog/kubelog/klog"
)

// A Load sums up all requests in the audit log, but for those that are meant to last.
type Load struct {
	Layer
	// Untimed counts those without a duration, as all are in GKE's log and in the legacy format.
	// The times and the percentiles leave them out.
	Untimed int
	Users   Tally
	// Rates counts the requests of each client in each Step of time.
	Rates map[Bin]int
	Step  time.Duration
}

// A Bin is a client, and the start of a step of time in Unix seconds.
type Bin struct {
	Client string
	Start  int64
}

// maxBins is how many there can be before the Step grows.
const maxBins = 1 << 15

func (l *Load) addRate(b Bin, n int) {
	if l.Rates == nil {
		l.Rates = map[Bin]int{}
		l.Step = time.Second
	}
	b.Start -= b.Start % int64(l.Step/time.Second)
	l.Rates[b] += n
	if len(l.Rates) > maxBins && l.Step < lastGrain {
		l.widen(4 * l.Step)
	}
}

func (l *Load) widen(step time.Duration) {
	old := l.Rates
	l.Rates = map[Bin]int{}
	l.Step = step
	for b, n := range old {
		l.addRate(b, n)
	}
}

func (l *Load) include(c *loadCounter) {
	c.spill()
	l.Layer.include(&c.Layer)
	l.Untimed += c.Untimed
	l.Users.include(c.Users)
	if c.Step > l.Step {
		l.widen(c.Step)
	}
	for b, n := range c.Rates {
		l.addRate(b, n)
	}
}

// A loadCounter makes the Load of one part of a log, with one look-up for each request.
type loadCounter struct {
	Load
	cells map[string]*loadCell
	key   []byte
}

// A loadCell counts the requests of one user with one client for one resource.
type loadCell struct {
	client, user, resource string
	count                  int
	time                   time.Duration
	second                 int64 // of the latest
	inSecond               int   // how many of it are not yet in the Rates
}

// count takes a request whose event has not been redacted, so it redacts each name that it keeps.
func (c *loadCounter) count(t *tools, e *kubelog.Event, a *klog.Audit) {
	const maxCells = 8192
	agent, user := before(a.UserAgent, " "), a.User
	c.key = append(append(c.key[:0], agent[:min(len(agent), maxText)]...), 0)
	c.key = append(append(c.key, user[:min(len(user), maxText)]...), 0)
	c.key = append(c.key, a.Object.Resource[:min(len(a.Object.Resource), maxText)]...)
	cell := c.cells[string(c.key)]
	if cell == nil {
		redacted := func(name []byte) string { return t.intern(t.redactor.AppendRedacted(nil, name)) }
		cell = &loadCell{client: redacted(agent), user: redacted(user), resource: redacted([]byte(a.Object.Resource))}
		if len(c.cells) >= maxCells {
			c.spill()
		}
		if c.cells == nil {
			c.cells = map[string]*loadCell{}
		}
		c.cells[string(c.key)] = cell
	}
	took := fact.Plausible(a.Took)
	cell.count++
	cell.time = fact.Add(cell.time, took)
	if second := e.Time.Unix(); second != cell.second {
		c.flush(cell)
		cell.second = second
	}
	cell.inSecond++
	if a.HasTook {
		c.add(took, e.Line, e.Time)
	} else {
		c.Untimed++
	}
}

func (c *loadCounter) flush(cell *loadCell) {
	if cell.inSecond > 0 && cell.second > 0 {
		c.addRate(Bin{cell.client, cell.second}, cell.inSecond)
	}
	cell.inSecond = 0
}

// spill moves the cells into the Load.
func (c *loadCounter) spill() {
	for _, cell := range c.cells {
		c.flush(cell)
		c.Users.Merge(Share{cell.user, cell.count, cell.time})
		c.Clients.Merge(Share{cell.client, cell.count, cell.time})
		c.Resources.Merge(Share{cell.resource, cell.count, cell.time})
	}
	clear(c.cells)
}
