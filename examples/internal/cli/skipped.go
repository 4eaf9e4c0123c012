package cli

import (
	"fmt"

	"github.com/kubelog/kubelog/logfile"
)

// Skipped is what a program says of the files in folders and bundles that are not logs.
type Skipped struct {
	Count int           `json:"skipped,omitzero"`
	Files []SkippedFile `json:"skipped_files,omitempty"` // only with -skipped
}

// A SkippedFile is a file that is not a log.
type SkippedFile struct {
	Source string `json:"source"`
	Why    string `json:"why"`
}

// Skipped returns the files that logs has passed over.
func (c *Command) Skipped(logs *logfile.Set) Skipped {
	s := Skipped{Count: len(logs.Skipped)}
	if c.listSkipped {
		for _, file := range logs.Skipped {
			s.Files = append(s.Files, SkippedFile{file.Name, file.Reason})
		}
	}
	return s
}

// DescribeSkipped returns a line for each of the Files, or else one with the Count unless that is 0.
func DescribeSkipped(s Skipped) (lines []string) {
	if s.Count > len(s.Files) {
		return []string{fmt.Sprintf("files skipped because they are not logs: %d (-skipped lists them)", s.Count)}
	}
	for _, file := range s.Files {
		lines = append(lines, fmt.Sprintf("skipped %s: %s", file.Source, file.Why))
	}
	return lines
}
