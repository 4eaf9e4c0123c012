// Tojson prints the events of Kubernetes control-plane logs as JSON, one object
// per line.
//
//	tojson [-f [-state FILE]] [-pattern] [-redact] [-since TIME] [-until TIME] [-year N] [-zone NAME|±HH:MM] [PATH...]
//
// Several logs are merged by time. docs/tojson.md is the manual.
package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/eventjson"
	"github.com/kubelog/kubelog/examples/internal/cli"
	"github.com/kubelog/kubelog/logfile"
)

const about = "Prints the events of Kubernetes control-plane logs as JSON, one object per line.\nSeveral logs are merged by time."

func main() {
	cli.LimitMemory(200)
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// A command is one run of tojson.
type command struct {
	*cli.Command
	withPattern bool
	redacts     bool
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	c := command{Command: cli.New("tojson", about, stdin, stdout, stderr)}
	following := c.Flags.Bool("f", false, "follow files as they grow and rotate, until interrupted")
	c.Flags.StringVar(&c.Options.StateFile, "state", "", "with -f, keep the place in this `file`, and go on from there the next time")
	c.Flags.BoolVar(&c.withPattern, "pattern", false, "add each message's pattern, with <*> for what varies")
	c.Flags.BoolVar(&c.redacts, "redact", false, "put [redacted] in place of stored values, passwords, tokens and keys")
	switch {
	case !c.Parse(args):
	case *following:
		c.follow(ctx)
	case c.Options.StateFile != "":
		c.Misuse(errors.New("-state needs -f"))
	default:
		c.convert(ctx)
	}
	return c.Status
}

// convert prints logs to their ends.
func (c *command) convert(ctx context.Context) {
	if !cli.IsTerminal(c.Stdout) { // there, the events show the progress
		stopProgress := c.ShowProgress()
		defer stopProgress()
	}
	logs := c.Find(ctx)
	if logs == nil {
		return
	}
	defer logs.Close()
	err := logs.Print(ctx, c.Stdout, c.newPrinter)
	for _, line := range cli.Describe(c.Skipped(logs)) {
		c.Note("%s", line)
	}
	if ctx.Err() == nil {
		c.Fail(err)
	}
}

// follow prints events as they arrive, until an interrupt.
func (c *command) follow(ctx context.Context) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends the program at once
	if c.Options.StateFile != "" && slices.Contains(c.Paths, "-") {
		c.Misuse(errors.New("-state cannot keep a place in standard input; name the files"))
		return
	}
	if !c.EndNow() {
		return
	}
	out := wholeWrites{bufio.NewWriterSize(c.Stdout, 64<<10)}
	c.Options.Flush = out.Flush
	printEvent := c.newPrinter()
	for e, err := range logfile.Follow(ctx, c.Paths, &c.Options) {
		if err != nil {
			c.Fail(err)
		} else if err := printEvent(out, e); err != nil {
			c.Fail(err)
			return
		}
	}
}

// wholeWrites is a buffer that splits no write that fits, so that a kill leaves no half line.
type wholeWrites struct{ *bufio.Writer }

func (w wholeWrites) Write(p []byte) (int, error) {
	if len(p) > w.Available() {
		_ = w.Flush() // Write returns the error again
	}
	return w.Writer.Write(p)
}

func (c *command) newPrinter() logfile.Printer {
	p := &eventjson.Printer{AddPattern: c.withPattern}
	hasWindow := !c.Options.Since.IsZero() || !c.Options.Until.IsZero()
	if !hasWindow && !c.redacts {
		return p.Print
	}
	var redactor kubelog.Redactor
	return func(w io.Writer, e *kubelog.Event) error {
		if hasWindow && e.Time.IsZero() { // it is in no window
			return nil
		}
		if c.redacts {
			e = redactor.Redact(e)
		}
		return p.Print(w, e)
	}
}
