package join

import "github.com/kubelog/kubelog/internal/scan/sniff"

// joinList gives s a record for each item of the line in hand, which is a list of records with
// its first at next. Since records are known by their offsets, each has that of the one before,
// plus one. What is wrong with the line goes to the last.
func (u *unwrapper) joinList(s *Sender, next int, line Place) {
	if s.held != nil {
		u.release(s)
	}
	list, problem := u.line.Text, u.line.Problem
	u.line.Problem = ""
	for at := (Place{Number: line.Number, Offset: line.Offset}); next > 0; at.Offset++ {
		u.line.Text, next = sniff.ListItem(list, next)
		if next == 0 {
			u.line.Problem = problem
			at.Damage = line.Damage
		}
		f := u.framer.Frame(u.line.Text)
		f.Part = min(f.Part, Whole)
		u.begin(s, f, &at)
		if u.lastLine >= 0 { // the lines of AddFrom have no place in a Bookmark
			u.lastLine = max(u.lastLine, at.Offset)
		}
	}
}
