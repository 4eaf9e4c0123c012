package main

import (
	"cmp"
	"io"
	"runtime"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/internal/input"
)

// An output takes the events of one log. Both methods return its first error.
type output interface {
	print(*kubelog.Event) error
	flush() error
}

// onAllCores returns the output for a log that has the machine to itself.
func onAllCores(w io.Writer) output {
	if cores := runtime.GOMAXPROCS(0); cores > 1 {
		return newCrew(w, min(cores, 4))
	}
	return newPrinter(w)
}

// printEvents prints until r ends or out fails.
func printEvents(l *input.Log, r *kubelog.Reader, out output) error {
	for r.Scan() {
		if err := out.print(r.Event()); err != nil {
			return err
		}
	}
	return cmp.Or(out.flush(), l.Wrap(r.Err()))
}
