package diagnose

import (
	"context"
	"slices"
	"sync"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/diagnose/internal/timeline"
	"github.com/kubelog/kubelog/logfile"
)

// fetchLines reads the logs again if some evidence of r lacks its text. That happens if the line seemed to be of no
// interest when it was read, or had to make room for those of slower requests. A pipe cannot be read again.
func fetchLines(ctx context.Context, logs *logfile.Set, r *Report) {
	evidence := slices.Clone(r.Evidence)
	for _, f := range r.Others {
		evidence = append(evidence, f.Evidence...)
	}
	lacking := map[place][]*Point{}
	for _, e := range evidence {
		if at := (place{e.Source, e.Line}); len(e.Point.Lines) == 0 {
			lacking[at] = append(lacking[at], e.Point)
		}
	}
	if len(lacking) == 0 || !timeline.CanReadAgain(logs) {
		return
	}
	var mu sync.Mutex
	_ = logs.Each(ctx, func(part *logfile.Part) error { // the first reading has reported any error
		var redactor kubelog.Redactor
		for e := range part.Events() {
			for _, p := range lacking[place{e.Origin.Source, e.Line}] {
				text := timeline.DetailOf(redactor.Redact(e)).Records[0].Text
				mu.Lock()
				p.Lines = append(p.Lines[:0], Line{Number: e.Line, Text: text})
				mu.Unlock()
			}
		}
		return nil
	})
}
