package cli

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/kubelog/kubelog/logfile"
)

// Find returns the logs at the Paths, within -since and -until, to be closed by the caller.
// If it returns nil, it has said why and set Status.
func (c *Command) Find(ctx context.Context) *logfile.Set {
	logs, err := logfile.Find(ctx, c.Paths, &c.Options)
	if errors.Is(err, logfile.ErrNoLogs) { // all could be read, so it is no failure
		c.Note("%v", err)
		err = nil
	}
	if err != nil {
		c.Fail(err)
		return nil
	}
	c.logs.Store(logs)
	var covered span
	if c.window.needsLogs(c.Options.Location != nil) {
		covered.start, covered.end, err = logs.TimeRange(ctx)
	}
	c.Fail(err)
	if err != nil || !c.setWindow(covered) {
		logs.Close()
		return nil
	}
	logs.SetWindow(c.Options.Since, c.Options.Until)
	return logs
}

// EndNow puts -since and -until into the Options for logs that are still being written.
// It reports whether to go on, as Parse does.
func (c *Command) EndNow() bool {
	now := time.Now()
	return c.setWindow(span{now, now})
}

func (c *Command) setWindow(covered span) bool {
	if c.Options.Location != nil {
		covered.end = covered.end.In(c.Options.Location)
	}
	var err error
	c.Options.Since, c.Options.Until, err = c.window.resolve(covered)
	if err != nil {
		c.Misuse(err)
	}
	return err == nil
}

// excludeOutput keeps a program from reading what it writes, after "> logs/out.json".
func (c *Command) excludeOutput() {
	file, ok := c.Stdout.(*os.File)
	if !ok {
		return
	}
	output, err := file.Stat()
	if err != nil || !output.Mode().IsRegular() {
		return
	}
	c.Options.Exclude = func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, output)
	}
}
