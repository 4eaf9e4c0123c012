package join

import (
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/sniff"
)

// An audit webhook gets its events in lists. A file of those is a carrier's job, but a
// receiver that prints each list gives lines like any other, in any envelope:
//
//	{"kind":"EventList","apiVersion":"audit.k8s.io/v1","metadata":{},"items":[{...},{...}]}

// joinAuditItems gives s a record for each item of the list in hand, from the one at first on.
// The last gets all that is left of a list that does not end as it should. Since records are
// known by their offsets, each has that of the one before, plus one.
func (j *Joiner) joinAuditItems(s *Stream, first int, at Place) {
	if s.held != nil {
		j.release(s)
	}
	list := j.line.Text
	problem := j.line.Problem
	damage := at.Damage
	scan := jsonscan.Scanner{Src: list, Pos: first}
	for more := true; more; at.Offset++ {
		start := scan.Pos
		j.line.Text = scan.Skim()
		anotherElement := scan.More('[')
		more = anotherElement && scan.Peek() == '{'
		if !more && (anotherElement || !sniff.EndsAuditList(scan)) {
			j.line.Text = list[start:]
		}
		j.line.Problem = ""
		at.Damage = Intact
		if !more {
			j.line.Problem = problem
			at.Damage = damage
		}
		f := j.framer.Frame(j.line.Text)
		f.Part = min(f.Part, Whole)
		j.begin(s, f, &at)
		if j.progress.lastLine >= 0 { // the lines of AddFrom have no place in a Bookmark
			j.progress.lastLine = max(j.progress.lastLine, at.Offset)
		}
	}
}
