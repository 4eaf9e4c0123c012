package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/kubelog/kubelog/logfile"
)

// Skipped is what a program says of the files that are not logs, and of the logs that it could make little of.
type Skipped struct {
	Count int           `json:"skipped,omitzero"`
	Files []SkippedFile `json:"skipped_files,omitempty"` // only with -skipped
	// MostlyPlain has the logs with the most plain lines first.
	MostlyPlain []PlainLog `json:"mostly_plain,omitempty"`

	listsAll bool
}

// A PlainLog is a log in which most lines are in no known format.
type PlainLog struct {
	Source string `json:"source"`
	Events int64  `json:"events"`
	Plain  int64  `json:"plain"`
}

// A SkippedFile is a file that is not a log.
type SkippedFile struct {
	Source string `json:"source"`
	Why    string `json:"why"`
}

// Skipped returns what logs has passed over. It must have been read.
func (c *Command) Skipped(logs *logfile.Set) Skipped {
	s := Skipped{Count: len(logs.Skipped), listsAll: c.listSkipped}
	for _, l := range logs.Logs {
		if events, plain := l.Counts(); 2*plain > events {
			s.MostlyPlain = append(s.MostlyPlain, PlainLog{cmp.Or(l.Name, "standard input"), events, plain})
		}
	}
	slices.SortStableFunc(s.MostlyPlain, func(a, b PlainLog) int { return cmp.Compare(b.Plain, a.Plain) })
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

// DescribePlain returns a line for each of the first logs that are mostly plain, and one that counts the others.
// name shortens their paths.
func DescribePlain(s Skipped, name func(source string) string) (lines []string) {
	const most = 3
	for i, l := range s.MostlyPlain {
		if i == most && !s.listsAll {
			return append(lines, fmt.Sprintf("other logs whose lines are mostly in no known format: %d (-skipped lists them)", len(s.MostlyPlain)-most))
		}
		lines = append(lines, fmt.Sprintf("most lines of %s are in no known format: %d of %d", name(l.Source), l.Plain, l.Events))
	}
	return lines
}

// Describe returns the lines of DescribeSkipped, and then those of DescribePlain with whole paths.
func Describe(s Skipped) []string {
	return append(DescribeSkipped(s), DescribePlain(s, filepath.Clean)...)
}
