package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"unicode/utf8"

	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// logNames gives each log a name that fits beside a sentence: its path, or else the name of
// its file if no other has that, or else its program and its number.
type logNames struct {
	timeline *timeline.Timeline
	numbers  map[string]int    // of each source in the Logs, from 1
	files    map[string]int    // how many sources have each file name
	sources  map[string]string // by name
}

func newLogNames(t *timeline.Timeline) logNames {
	n := logNames{t, map[string]int{}, map[string]int{}, map[string]string{}}
	for i, l := range t.Logs {
		if n.numbers[l.Source] == 0 {
			n.numbers[l.Source] = i + 1
			n.files[filepath.Base(l.Source)]++
		}
	}
	for _, l := range t.Logs {
		n.sources[n.of(l.Source)] = l.Source
	}
	return n
}

func (n logNames) of(source string) string {
	fits := func(name string) bool { return utf8.RuneCountInString(name) <= 36 }
	path, file, number := n.timeline.Short(source), filepath.Base(source), n.numbers[source]
	switch {
	case fits(path):
		return path
	case number == 0, fits(file) && n.files[file] == 1:
		return file
	}
	return fmt.Sprintf("%s#%d", cmp.Or(n.timeline.Logs[number-1].Roles.Program(), "log"), number)
}

// cut returns the source of the log whose name a note starts with, and the rest of the note.
func (n logNames) cut(note string) (source, rest string, found bool) {
	for i, c := range note {
		if source, found := n.sources[note[:i]]; found && c == ' ' {
			return source, note[i:], true
		}
	}
	return "", note, false
}
