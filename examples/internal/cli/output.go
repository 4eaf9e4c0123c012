package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/kubelog/kubelog/logfile"
)

// CheckNotAnInput returns an error if path leads to a file that was named as an input, or that
// logs has found. That may be an empty one, as a log is just after its rotation.
func (c *Command) CheckNotAnInput(path string, logs *logfile.Set) error {
	output, err := os.Stat(path)
	if err != nil || !output.Mode().IsRegular() {
		return nil // there is nothing to replace
	}
	names := slices.Clone(c.Paths)
	for _, l := range logs.Logs {
		names = append(names, l.Name)
	}
	for _, skipped := range logs.Skipped {
		if output.Size() == 0 { // a report of an earlier run is skipped too, and may be replaced
			names = append(names, skipped.Name)
		}
	}
	if slices.ContainsFunc(names, func(name string) bool { return c.leadsTo(name, output) }) {
		return fmt.Errorf("%s: it is one of the inputs, so it is left as it is", path)
	}
	return nil
}

func (c *Command) leadsTo(name string, file os.FileInfo) bool {
	info, err := os.Stat(name)
	if stdin, ok := c.Options.Stdin.(*os.File); ok && name == "-" {
		info, err = stdin.Stat()
	}
	return err == nil && os.SameFile(info, file)
}
