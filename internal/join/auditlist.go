package join

import (
	"github.com/kubelog/kubelog/internal/jsonscan"
	"github.com/kubelog/kubelog/internal/word"
)

// An audit webhook gets its events in lists. A file of those is a carrier's job, but a
// receiver that prints each list gives lines like any other, in any envelope:
//
//	{"kind":"EventList","apiVersion":"audit.k8s.io/v1","metadata":{},"items":[{...},{...}]}

const auditListStart = `{"kind":"EventList","apiVersion":"audit.k8s.io/`

// firstAuditItem returns where the first item is if the line in hand is a list that can
// be split, or else 0. The caller of AddFrom expects no more than one record for a line.
func (j *Joiner) firstAuditItem() int {
	text := j.line.Text
	if !word.HasPrefix(text, `{"kind":`) || !word.HasPrefix(text, auditListStart) || j.progress.lastLine < 0 || j.newestFirst {
		return 0
	}
	scan := jsonscan.Scanner{Src: text}
	for more := scan.Open('{'); more; more = scan.More('{') {
		key, _ := scan.Key(nil)
		if string(key) != "items" {
			scan.Raw()
			continue
		}
		if hasItem := scan.Open('['); hasItem && scan.Peek() == '{' {
			return scan.Pos
		}
		break
	}
	return 0
}

// joinAuditItems gives s a record for each item from first on. The last gets all that is
// left of a list that does not end as it should. Since records are known by their offsets,
// each has that of the one before, plus one.
func (j *Joiner) joinAuditItems(s *Stream, first int, at Place) {
	list := j.line.Text
	problem := j.line.Problem
	damage := at.Damage
	scan := jsonscan.Scanner{Src: list, Pos: first}
	for more := true; more; at.Offset++ {
		start := scan.Pos
		j.line.Text = scan.Skim()
		more = scan.More('[') && scan.Peek() == '{'
		if !more && string(list[scan.Pos:]) != "}" || scan.Problem != "" {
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
		j.progress.lastLine = max(j.progress.lastLine, at.Offset)
	}
}
