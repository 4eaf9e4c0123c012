package wrapper

import (
	"math/bits"

	"github.com/kubelog/kubelog/internal/scan/jsonscan"
)

// What is added to the rank of a path, so that a plain string at the top wins.
const (
	forNesting = 1 << 9
	forEmpty   = forNesting * (maxNesting + 1)
	forObject  = 2 * forEmpty
	forNull    = 3 * forEmpty
)

// An Entry is what the table finds in one JSON object. The zero value is ready, and
// Read fills it in again and again. Its values point into the text that was read.
type Entry struct {
	scan jsonscan.Scanner

	found   uint32 // a bit for each of values that is set
	values  [kept]value
	members int    // at the top
	rows    uint32 // a bit for each row that has all of those members
	proven  bool

	ofCarrier      bool // it is a Values
	plainMessageAt int  // where a message starts that has no escapes although it is in quotes, or -1

	compact *compactReader // the fast path's
}

// A value is the best so far for a role.
type value struct {
	start, end int
	rank       uint16
	key        *Key
}

// Read looks through the object that b holds, and reports whether it has a message.
// After damage, it keeps what came before.
func (e *Entry) Read(b []byte) bool {
	e.begin(b)
	if e.scan.Open('{') && !e.readCompact() {
		e.readMembers(place{})
	}
	e.scan.End()
	return e.HasMessage()
}

func (e *Entry) begin(b []byte) {
	e.scan = jsonscan.Scanner{Src: b}
	e.found = 0
	e.members = 0
	e.rows = ^uint32(0)
	e.proven = false
	e.ofCarrier = false
	e.plainMessageAt = -1
	if e.compact != nil {
		e.compact.unescapedAt = -1
	}
}

// HasMessage reports whether the entry holds a line.
func (e *Entry) HasMessage() bool {
	message := e.Raw(Message)
	if len(message) == 0 {
		return false
	}
	switch message[0] {
	case '"':
		return true
	case '{':
		return e.Problem() == ""
	case '[':
		return e.listsMessage()
	}
	return e.LeftOut()
}

// listsMessage reports whether an array can be the message: the journal's bytes or
// repeated field, or Kibana's list of one.
func (e *Entry) listsMessage() bool {
	return e.isJournal() || len(e.Text(Message)) > 0
}

// readMembers reads the rest of the object at p, from a key on.
func (e *Entry) readMembers(p place) {
	s := &e.scan
	for more := true; more; more = s.More('{') {
		name, ok := s.Key(nil)
		if !ok {
			return
		}
		member := p.member(name)
		if p.key == nil {
			e.count(member.key)
		}
		e.readValue(member)
	}
}

// count notes a member at the top.
func (e *Entry) count(k *Key) {
	e.members++
	if k == nil {
		e.rows = 0
	} else {
		e.rows &= k.rows
	}
}

func (e *Entry) readValue(p place) {
	s := &e.scan
	first := s.Peek()
	start := s.Pos
	if first != '{' || !p.key.HoldsObject() {
		s.Raw()
	} else if s.Open('{') {
		e.readMembers(p)
	}
	if p.key != nil && s.Pos > start {
		e.keep(p, start, s.Pos)
	}
}

// keep gives the value at p to each role for which it is the best so far.
func (e *Entry) keep(p place, start, end int) {
	e.proven = e.proven || p.key.Proves()
	penalty := p.nesting * forNesting
	switch first := e.scan.Src[start]; {
	case first == '"' && end-start <= len(`""`):
		penalty += forEmpty
	case first == '{':
		penalty += forObject
	case first == 'n':
		penalty += forNull
	}
	for _, c := range p.key.claims {
		v := &e.values[c.role]
		if e.Has(c.role) && v.rank <= c.rank+penalty {
			continue
		}
		e.found |= 1 << c.role
		*v = value{start, end, c.rank + penalty, p.key}
	}
}

// Evident reports whether the keys alone show that the entry is a wrapper. Otherwise it
// may be a program's own JSON, whose other keys must not be lost.
func (e *Entry) Evident() bool {
	fitsOneRow := e.rows != 0 && (e.members > 1 || e.Problem() != "")
	return e.proven || e.ofCarrier || fitsOneRow || e.IsDocker()
}

// IsProven reports whether the entry has a key that only a wrapper has.
func (e *Entry) IsProven() bool { return e.proven }

// IsDocker reports whether the entry has no keys but those of Docker's json-file.
func (e *Entry) IsDocker() bool { return e.rows&(1<<dockerRow) != 0 }

func (e *Entry) isJournal() bool { return e.values[Message].key.rows&(1<<journalRow) != 0 }

// LeftOut reports whether journalctl printed null for a long message.
func (e *Entry) LeftOut() bool {
	return string(e.Raw(Message)) == "null" && e.isJournal()
}

// Problem says what is wrong with the JSON, or is empty.
func (e *Entry) Problem() string { return e.scan.Problem }

// Unread returns what follows the damage. After a crash, that is the whole next entry.
func (e *Entry) Unread() []byte {
	if e.scan.Problem == "" || e.scan.Problem == jsonscan.CutOff {
		return nil
	}
	return e.scan.Src[e.scan.Pos:]
}

// Has reports whether the entry has a value for a role.
func (e *Entry) Has(r Role) bool { return e.found&(1<<r) != 0 }

// Raw returns the JSON that has a role, or nil.
func (e *Entry) Raw(r Role) []byte {
	if !e.Has(r) {
		return nil
	}
	return e.scan.Src[e.values[r].start:e.values[r].end]
}

// Text returns the string that has a role, with its escapes, or the number. Of a field
// that is repeated it returns the first.
func (e *Entry) Text(r Role) []byte {
	b := e.Raw(r)
	if len(b) >= 2 && b[0] == '"' && b[len(b)-1] == '"' {
		return b[1 : len(b)-1]
	}
	return otherText(b)
}

func otherText(b []byte) []byte {
	if len(b) == 0 || b[0] == '{' || b[0] == 'n' || b[0] == '"' {
		return nil
	}
	if b[0] != '[' {
		return b
	}
	if list := (jsonscan.Scanner{Src: b}); list.Open('[') && list.Peek() == '"' {
		return list.String(nil)
	}
	return nil
}

// AppendNames appends text that is the same for two entries only if they name the same
// sender, leaving aside the stream. It appends nothing if the entry names none.
func (e *Entry) AppendNames(dst []byte) []byte {
	for roles := e.found & (1<<Stream - 1<<Host); roles != 0; roles &= roles - 1 {
		r := Role(bits.TrailingZeros32(roles))
		dst = append(append(dst, byte(r)), e.Raw(r)...)
	}
	return dst
}
