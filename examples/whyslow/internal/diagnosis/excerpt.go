package diagnosis

import (
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// People cut logs down to the lines that look wrong. How long the trouble lasted, or how
// much went well beside it, can then no longer be told, so it has to count as it is.

// isExcerpt reports whether the logs are a few lines, of which half tell of trouble. If
// they show a start that went well, someone has left the quiet in.
func isExcerpt(t *timeline.Timeline) bool {
	const few, startUp = 100, time.Minute
	var records int64
	for _, p := range t.Processes {
		records += p.Records
	}
	if records > few {
		return false
	}
	trouble := t.Facts.Where(func(f *fact.Fact) bool { return f.Kind.Traits().Symptom && !f.Kind.Traits().Everyday })
	if len(trouble) == 0 || len(t.Of(fact.Started).Between(time.Time{}, trouble[0].End.Add(-startUp))) > 0 {
		return false
	}
	// In halves of a line: one of etcd's requests takes up to three.
	return int64(2*trouble.Count()+trouble.Of(fact.EtcdRequest).Count()) >= records
}

// fillsItsLog reports whether a log has little else than a run. A fault is rare enough for
// a fifth of the lines and of the time to do.
func fillsItsLog(run fact.Facts) bool {
	const least = 3
	p := run[0].Process
	own := run.Where(func(f *fact.Fact) bool { return f.Process == p })
	n := int64(own.Count())
	if run[0].Kind.Traits().Class == fact.Fault {
		return n >= least && 5*n >= p.Records && own.Period().Length() >= p.Length()/5
	}
	return n >= least && own.Moments() > 1 && 3*n >= 2*p.Records
}

// mostlyErrors returns a server whose log cannot vouch for its health, if there is one.
// A quiet server's log has little but stray errors too, but they are minutes apart, or
// go on for hours while it serves everyone else.
func (c *cluster) mostlyErrors() *fact.Process {
	const least, apart, short = 4, 10 * time.Second, 10 * time.Minute
	for _, p := range c.Processes {
		isCut := p.Is(fact.Servers) && !p.Is(fact.Audit) && p.Started.IsZero() && p.Length() < short
		if isCut && p.Errors >= least && 3*p.Errors >= 2*p.Records && p.Length() < time.Duration(p.Errors)*apart {
			return p
		}
	}
	return nil
}
