package join

import "github.com/kubelog/kubelog/internal/scan/sniff"

// joinList gives s a record for each item of the line in hand, which is a list of records with
// its first at next. Since records are known by their offsets, each has that of the one before,
// plus one. What is wrong with the line goes to the last.
func (j *Joiner) joinList(s *Stream, next int, line Place) {
	if s.held != nil {
		j.release(s)
	}
	list, problem := j.line.Text, j.line.Problem
	j.line.Problem = ""
	for at := (Place{Number: line.Number, Offset: line.Offset}); next > 0; at.Offset++ {
		j.line.Text, next = sniff.ListItem(list, next)
		if next == 0 {
			j.line.Problem = problem
			at.Damage = line.Damage
		}
		f := j.framer.Frame(j.line.Text)
		f.Part = min(f.Part, Whole)
		j.begin(s, f, &at)
		if j.progress.lastLine >= 0 { // the lines of AddFrom have no place in a Bookmark
			j.progress.lastLine = max(j.progress.lastLine, at.Offset)
		}
	}
}
