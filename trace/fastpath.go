package trace

import (
	"time"

	"github.com/kubelog/kubelog/internal/fastpath"
)

// accountEndToEnd is account for steps that follow each other from the root's start, as
// etcd's do. It takes a third of the instructions, and reports whether it applied.
func (t *Trace) accountEndToEnd() bool {
	const longest = 24 * time.Hour
	root := &t.Spans[0]
	if root.Start.IsZero() || fastpath.Disabled {
		return false
	}
	for i := range t.Spans {
		if d := t.Spans[i].Duration; d < 0 || d > longest {
			return false
		}
	}
	root.End = root.Start.Add(root.Duration)
	root.Own = root.Duration
	for i := 1; i < len(t.Spans); i++ {
		s := &t.Spans[i]
		s.End = s.Start.Add(s.Duration)
		s.Own = min(s.Duration, root.Own)
		root.Own -= s.Own
	}
	return true
}
