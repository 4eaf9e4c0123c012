package cli

import (
	"fmt"
	"strings"
	"sync"
	"time"
)

// The bar is drawn here because the usual library for that links net/http, and with it
// tojson takes a tenth longer to start.

// ShowProgress draws a bar for the logs until stop is called, if standard error
// is a terminal and the work turns out to be long.
func (c *Command) ShowProgress() (stop func()) {
	if !IsTerminal(c.Stderr) {
		return func() {}
	}
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { c.drawProgress(stopped) })
	return sync.OnceFunc(func() {
		close(stopped)
		drawing.Wait()
	})
}

func (c *Command) drawProgress(stopped <-chan struct{}) {
	const patience, refresh = 500 * time.Millisecond, 100 * time.Millisecond
	var shown string
	for frame, wait := 0, patience; ; frame, wait = frame+1, refresh {
		select {
		case <-time.After(wait):
		case <-stopped:
			if shown != "" {
				fmt.Fprintf(c.Stderr, "\r%*s\r", len(shown), "")
			}
			return
		}
		var done, total int64
		if logs := c.logs.Load(); logs != nil {
			done, total = logs.Progress()
		}
		line := progressLine(done, total, frame)
		if columns := Width(c.Stderr); columns > 0 {
			line = line[:min(len(line), columns-1)] // a line that wraps cannot be drawn over
		}
		fmt.Fprintf(c.Stderr, "\r%-*s", len(shown), line)
		shown = line
	}
}

// progressLine returns a bar in ASCII, or that frame of a spinner if the total is not known.
func progressLine(done, total int64, frame int) string {
	const cells, spinner = 30, `|/-\`
	if total <= 0 {
		return "reading " + string(spinner[frame%len(spinner)])
	}
	share := min(float64(done)/float64(total), 0.99) // a file can grow
	return fmt.Sprintf("reading %2d%% [%-*s]", int(100*share), cells, strings.Repeat("=", int(cells*share)))
}
