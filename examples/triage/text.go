package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog/examples/internal/cli"
)

// writeText prints r for people. Samples are cut to width columns, if that is not 0.
func (r *report) writeText(w io.Writer, width int) error {
	const indent = "               "
	out := bufio.NewWriter(w)
	line := func(format string, args ...any) { fmt.Fprintln(out, cli.Printable(fmt.Sprintf(format, args...))) }

	line("%s", r.headline())
	for _, caveat := range r.caveats() {
		line("%s", caveat)
	}
	for _, row := range r.Rows {
		line("")
		line("%7d %-6s %s", row.Count, row.level(), row.title())
		if facts := row.facts(); facts != "" {
			line(indent+"%s", facts)
		}
		room := max(cmp.Or(width, 200)-len(indent), 40)
		for _, text := range row.Sample.texts(room) {
			if text != "" && text != row.Pattern && text != "Unhandled Error" {
				line(indent+"%s", cli.Shorten([]byte(cli.Printable(text)), room))
			}
		}
		line(indent+"%s:%d", cmp.Or(row.Sample.Source, "(standard input)"), row.Sample.Line)
	}
	return out.Flush()
}

func (r row) level() string {
	if r.LevelGuessed {
		return r.Level.String() + "?"
	}
	return r.Level.String()
}

func (r row) title() string {
	if r.Reason != "" {
		return r.Pattern + "  [" + r.Reason + "]"
	}
	return cmp.Or(r.Pattern, "(no message)")
}

// texts returns the lines of s. An error that has no room gives way to its cause.
func (s *sample) texts(room int) []string {
	err := s.Error
	if isCut := len(s.Error) > room; isCut && s.Cause != "" {
		err = "… " + s.Cause
	}
	return []string{s.Message, err, s.Fields}
}

func (r *report) headline() string {
	s := fmt.Sprintf("%s at level %s or above in %s", cli.Plural(int64(r.size), "kind"), r.Level, cli.Plural(r.Events, "event"))
	if !r.First.IsZero() {
		s += ", " + r.when() + " UTC"
	}
	return s + "."
}

// caveats says what the rows leave out, and what was guessed.
func (r *report) caveats() (lines []string) {
	addIf := func(applies bool, format string, args ...any) {
		if applies {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	if r.Base != nil {
		lines = append(lines, fmt.Sprintf("Of those, %d new or much more frequent than in the base (%s over %v).",
			len(r.Rows), cli.Plural(r.Base.Events, "event"), r.Base.length().Round(time.Second)))
		addIf(r.Base.Forgotten > 0, "The base has too many kinds: one that is rare there may pass for new.")
		for _, line := range cli.DescribeSkipped(r.Base.Skipped) {
			lines = append(lines, "In the base, "+line+".")
		}
	}
	for _, line := range cli.Describe(r.Skipped) {
		lines = append(lines, strings.ToUpper(line[:1])+line[1:]+".")
	}
	addIf(r.Forgotten > 0, "Too many kinds: %s of rare ones were left out, and counts may be too low.", cli.Plural(r.Forgotten, "event"))
	addIf(r.Unlevelled > 0 && r.Level > 0, "Not looked at: %s with no level (-level unknown takes all).", cli.Plural(r.Unlevelled, "event"))
	addIf(r.Damaged > 0, "Read only in part: %s.", cli.Plural(r.Damaged, "damaged event"))
	addIf(r.Assumed != 0, "%s", cli.DescribeAssumed(r.Assumed))
	addIf(slices.ContainsFunc(r.Rows, func(r row) bool { return r.LevelGuessed }), "A level with a ? is guessed from the words of the kernel's line.")
	return lines
}

// facts says how a kind compares with the base, when and by whom it was written, and
// which causes it names.
func (r row) facts() string {
	var facts []string
	switch r.Change {
	case "new":
		facts = append(facts, "NEW")
	case "more":
		facts = append(facts, fmt.Sprintf("UP from %d", r.BaseCount))
	}
	if !r.First.IsZero() {
		facts = append(facts, r.when())
	}
	if programs := strings.Join(r.Programs, ", "); r.MorePrograms {
		facts = append(facts, programs+" and more")
	} else if programs != "" {
		facts = append(facts, programs)
	}
	var causes []string
	for _, cause := range slices.Sorted(maps.Keys(r.Errors)) {
		causes = append(causes, fmt.Sprintf("%s: %d", cause, r.Errors[cause]))
	}
	if len(causes) > 0 {
		facts = append(facts, "("+strings.Join(causes, ", ")+")")
	}
	return strings.Join(facts, "  ")
}

func (p *period) when() string { return cli.Period(p.First, p.Last) }
