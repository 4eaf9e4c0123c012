package main

import (
	"cmp"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/internal/input"
)

// printEvents prints until r ends or out fails.
func printEvents(l *input.Log, r *kubelog.Reader, out *printer) error {
	for r.Scan() {
		if err := out.print(r.Event()); err != nil {
			return err
		}
	}
	return cmp.Or(out.flush(), l.Wrap(r.Err()))
}
