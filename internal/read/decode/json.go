package decode

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
)

// Object adds the members of the JSON object that starts at record[at] and ends
// with the record. After damage, it keeps what came before.
func (s *Scratch) Object(record []byte, at int) error {
	scan := jsonscan.Scanner{Src: record, Pos: at}
	if !scan.Open('{') {
		scan.End()
		return Damage(scan.Problem, scan.Pos)
	}
	return s.members(record, s.compactMembers(record, s.marker.Mark(record), scan.Pos))
}

// members is Object from the member at record[at] on, however it is written.
func (s *Scratch) members(record []byte, at int) error {
	if at == closed {
		return nil
	}
	scan := jsonscan.Scanner{Src: record, Pos: at}
	for more := true; more; more = scan.More('{') {
		key, ok := scan.Key(&s.Buf)
		if !ok {
			break
		}
		var v kubelog.Value
		if scan.Peek() == '"' {
			v = kubelog.StringValue(scan.String(&s.Buf))
		} else {
			v = kubelog.JSONValue(scan.Raw())
			if scan.Problem != "" {
				break
			}
		}
		if !s.Add(key, v) {
			return ErrFields
		}
	}
	scan.End()
	return Damage(scan.Problem, scan.Pos)
}
