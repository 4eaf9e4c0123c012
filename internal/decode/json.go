package decode

import (
	"encoding/binary"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/jsonscan"
	"github.com/kubelog/kubelog/internal/simd"
)

// Object adds the members of the JSON object that starts at record[at] and ends
// with the record. After damage, it keeps what came before.
func (s *Scratch) Object(record []byte, at int) error {
	scan := jsonscan.Scanner{Src: record, Pos: at}
	if scan.Open('{') {
		return s.Members(record, scan.Pos)
	}
	scan.End()
	return Damage(scan.Problem, scan.Pos)
}

// Members is Object for a caller that has read up to a member at record[at].
func (s *Scratch) Members(record []byte, at int) error {
	s.marks = simd.Mark(s.marks, record[at:])
	scan := jsonscan.Scanner{Src: record[at:], Marks: s.marks}
	for more := true; more; more = scan.More('{') {
		if scan.Peek() == '"' {
			scan.Pos = s.plainMembers(scan.Src, scan.Pos)
		}
		if !s.member(&scan) {
			return ErrFields
		}
	}
	scan.End()
	return Damage(scan.Problem, at+scan.Pos)
}

// plainMembers adds the run of `"key":"value",` with no escapes that starts at
// the quote b[i], and returns where the next member starts. Loggers write
// little else.
func (s *Scratch) plainMembers(b []byte, i int) int {
	const (
		afterKey   = '"' | ':'<<8 | '"'<<16
		afterValue = '"' | ','<<8 | '"'<<16
	)
	fields, marks := s.Fields, s.marks
	for len(fields) < min(cap(fields), MaxFields) {
		key := marks.Next(i + 1)
		if key+4 > len(b) || binary.LittleEndian.Uint32(b[key:key+4])&0xffffff != afterKey {
			break
		}
		value := marks.Next(key + 3)
		if value+4 > len(b) || binary.LittleEndian.Uint32(b[value:value+4])&0xffffff != afterValue {
			break
		}
		fields = append(fields, kubelog.Field{Key: b[i+1 : key : key], Value: kubelog.StringValue(b[key+3 : value])})
		i = value + 2
	}
	s.Fields = s.Fields[:len(fields)]
	return i
}

// member adds any one member, and reports whether there was room for it.
func (s *Scratch) member(scan *jsonscan.Scanner) bool {
	key, ok := scan.Key(&s.Buf)
	if !ok {
		return true
	}
	if scan.Peek() == '"' {
		return s.Add(key, kubelog.StringValue(scan.String(&s.Buf)))
	}
	raw := scan.Raw()
	return raw == nil || s.Add(key, kubelog.JSONValue(raw))
}
