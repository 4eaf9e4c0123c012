package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	// | `SlowFdatasync` | the disk took over 1 s | `took_ns` `expected_ns` |
	recordRow = regexp.MustCompile("^(\\| `([A-Z]\\w+)`[ ∗]*\\|[^|]*\\|)[^|]*\\|")
	// *failure* stands for `error` `error_kind`.
	abbreviation = regexp.MustCompile(`(?m)^(\*\w+\*) stands for (.*)\.`)
)

// withKeys returns the manual with each record's keys in the last column of its row. It
// uses the abbreviations that the manual defines.
func withKeys(manual string, keys map[string][]string) ([]byte, error) {
	var pairs []string
	for _, m := range abbreviation.FindAllStringSubmatch(manual, -1) {
		pairs = append(pairs, m[2], m[1])
	}
	abbreviate := strings.NewReplacer(pairs...)

	var out []byte
	missing := maps.Clone(keys)
	for line := range strings.Lines(manual) {
		if m := recordRow.FindStringSubmatch(line); m != nil {
			row, firstColumns, name := m[0], m[1], m[2]
			if _, ok := missing[name]; !ok {
				return nil, fmt.Errorf("%s: %s is no record, or has two rows", manualFile, name)
			}
			delete(missing, name)
			list := abbreviate.Replace("`" + strings.Join(keys[name], "` `") + "`")
			line = firstColumns + " " + list + " |" + line[len(row):]
		}
		out = append(out, line...)
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("%s needs a row for each of %v", manualFile, slices.Sorted(maps.Keys(missing)))
	}
	return out, nil
}
