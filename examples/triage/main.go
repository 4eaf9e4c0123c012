// Triage prints the kinds of warnings and errors in logs, most frequent first.
//
//	triage support-bundle.tar.gz
//	triage -base good-run/ bad-run/
//
// It is also a tour of the library: package logfile finds the logs and reads them
// on all cores, and Event.AppendPattern says which events are of one kind. Start
// at count, in tally.go. The manual is docs/triage.md.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/internal/cli"
	"github.com/kubelog/kubelog/logfile"
)

const about = "Prints the kinds of warnings and errors in logs, most frequent first."

func main() {
	cli.LimitMemory(200)
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	c := cli.New("triage", about, stdin, stdout, stderr)
	asJSON := c.Flags.Bool("json", false, "print one JSON object")
	var level kubelog.Level
	c.Flags.TextVar(&level, "level", kubelog.LevelWarn, "the lowest `level` that counts: info, warn, error or fatal")
	var basePaths []string
	c.Flags.Func("base", "print only what is new or much more frequent than in the good run at this `path`", func(path string) error {
		basePaths = append(basePaths, path)
		return nil
	})
	if !c.Parse(args) {
		return c.Status
	}
	if slices.Contains(basePaths, "-") && (len(c.Paths) == 0 || slices.Contains(c.Paths, "-")) {
		c.Misuse(errors.New("standard input cannot be both the base and the logs"))
		return c.Status
	}

	var base *tally
	if len(basePaths) > 0 {
		// With a part of the base missing, old kinds would pass for new.
		var err error
		base, err = countBase(ctx, c, basePaths, level)
		if err != nil {
			c.Fail(err)
			return c.Status
		}
	}

	stopProgress := c.ShowProgress()
	defer stopProgress()
	logs := c.Find(ctx)
	if logs == nil {
		return c.Status
	}
	defer logs.Close()
	found, err := count(ctx, logs, level)
	found.Skipped = c.Skipped(logs)
	stopProgress()

	r := newReport(found, base, level)
	if *asJSON {
		c.Fail(r.writeJSON(stdout))
	} else {
		c.Fail(r.writeText(stdout, cli.Width(stdout)))
	}
	c.Fail(err)
	return c.Status
}

// countBase reads all of a good run, whatever -since and -until say.
func countBase(ctx context.Context, c *cli.Command, paths []string, level kubelog.Level) (*tally, error) {
	options := c.Options
	options.Since = time.Time{}
	options.Until = time.Time{}
	logs, err := logfile.Find(ctx, paths, &options)
	if err != nil {
		return nil, err
	}
	defer logs.Close()
	base, err := count(ctx, logs, level)
	base.Skipped = c.Skipped(logs)
	if err == nil && base.Events == 0 {
		err = errors.New("the base has no events to compare with")
	}
	return base, err
}
