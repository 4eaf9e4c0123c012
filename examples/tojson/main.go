// Tojson prints the events of Kubernetes control-plane logs as JSON, one object
// per line.
//
//	tojson [-f] [-year N] [-zone NAME|±HH:MM] [PATH...]
//
// Several logs are merged by time. docs/tojson.md is the manual.
package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/kubelog/kubelog/examples/internal/cli"
	"github.com/kubelog/kubelog/examples/internal/input"
	"github.com/kubelog/kubelog/k3slog"
)

const about = "Prints the events of Kubernetes control-plane logs as JSON, one object per line.\nSeveral logs are merged by time."

func main() {
	cli.LimitMemory()
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	c := cli.New("tojson", about, stdin, stdout, stderr)
	c.Flags.BoolVar(&c.Input.Follow, "f", false, "follow files as they grow and rotate, until interrupted")
	if !c.Parse(args) {
		return c.Status
	}
	c.Input.Find(c.Paths)
	defer c.Input.Close()
	c.Fail(c.Input.Errors...)
	if c.Input.Skipped > 0 {
		c.Note("files skipped because they are not logs: %d", c.Input.Skipped)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	switch logs := c.Input.Logs; {
	case c.Input.Follow:
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop) // a second interrupt ends the program at once
		follow(ctx, c)
	case len(logs) == 1 && logs[0].Pipe:
		c.Fail(stream(ctx, logs[0], onAllCores(stdout)))
	default:
		convertAll(ctx, c)
	}
	return c.Status
}

// convertAll prints logs that have an end.
func convertAll(ctx context.Context, c *cli.Command) {
	stopProgress := func() {}
	if !cli.IsTerminal(c.Stdout) { // there, the events show the progress
		stopProgress = c.ShowProgress()
	}
	var m merger
	if logs := c.Input.Logs; len(logs) == 1 {
		m.errs = []error{convert(logs[0], c.Stdout)}
	} else {
		m.merge(ctx, logs, c.Stdout, mergeMemory)
	}
	stopProgress()
	c.Fail(m.errs...)
	if m.late > 0 {
		c.Note("too many logs overlap to merge them all at once: %d began late, so their events are out of order", m.late)
	}
}

// convert prints one log.
func convert(l *input.Log, out io.Writer) error {
	src, err := l.Open()
	if err != nil {
		return l.Wrap(err)
	}
	defer src.Close()
	return printEvents(l, k3slog.NewReader(src, &l.Options), onAllCores(out))
}
