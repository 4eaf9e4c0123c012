package wrapper

import (
	"math/bits"

	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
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

	object []byte // all of the entry, or nil if it is no JSON object

	found      uint64 // a bit for each of values that is set
	values     [kept]value
	otherTimes []value // for when the best cannot be read
	roles      uint64  // a bit for each role that any key has

	members        int    // at the top
	rows           uint32 // a bit for each row that has all of those members
	unknown        int    // members that mean nothing, at the top or where all paths count again
	hasOtherObject bool   // an object that means nothing, at any depth that was read
	ofCarrier      bool   // it is a Values

	// Scratch.
	compact        *compactReader // the fast path's
	inner          *Entry
	unquoted, path []byte
}

// A value is the best so far for a role.
type value struct {
	start, end int
	rank       uint16
	plain      bool // it is in quotes, but has no escapes
	key        *Key
}

// Read looks through the object that b holds. After damage, it keeps what came before.
func (e *Entry) Read(b []byte) {
	e.begin(b)
	e.object = b
	if e.scan.Open('{') && !e.readCompact() {
		e.readMembers(place{})
	}
	e.scan.End()
}

func (e *Entry) begin(b []byte) {
	e.scan = jsonscan.Scanner{Src: b}
	e.found = 0
	e.members = 0
	e.rows = ^uint32(0)
	e.object = nil
	e.otherTimes = e.otherTimes[:0]
	e.roles = 0
	e.unknown = 0
	e.hasOtherObject = false
	e.ofCarrier = false
	if e.compact != nil {
		e.compact.unescapedAt = -1
	}
}

// HasMessage reports whether the entry has a key for a line, or is an audit event under other keys.
func (e *Entry) HasMessage() bool {
	if e.IsAudit() {
		return true
	}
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
		return e.isJournal() || len(e.Text(Message)) > 0 // the journal's bytes or repeated field, or Kibana's list of one
	}
	return e.LeftOut()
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
		} else if member.key.IsOther() && p.key.Has(nested) {
			e.unknown++
		}
		e.readValue(member)
	}
}

// count notes a member at the top.
func (e *Entry) count(k *Key) {
	e.members++
	if k.IsOther() {
		e.rows = 0
		e.unknown++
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
	switch {
	case p.key == nil:
		e.hasOtherObject = e.hasOtherObject || first == '{'
	case first == '[' && p.key.Has(pairs):
		readPairs(e, s.Src[start:s.Pos], p)
	case s.Pos > start:
		e.keep(p, start, s.Pos)
	}
}

// keep gives the value at p to each role for which it is the best so far.
func (e *Entry) keep(p place, start, end int) {
	e.roles |= p.key.roles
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
		best, v := &e.values[c.role], value{start: start, end: end, rank: c.rank + penalty, key: p.key}
		if !e.Has(c.role) {
			e.found |= 1 << c.role
			*best = v
			continue
		}
		if v.rank < best.rank {
			*best, v = v, *best
		}
		if c.role == Time && len(e.otherTimes) < maxOtherTimes {
			e.otherTimes = append(e.otherTimes, v)
		}
	}
}

const maxOtherTimes = 8

// offsetOf returns where a part of the entry's text starts.
func (e *Entry) offsetOf(part []byte) int { return simd.Distance(e.scan.Src, part) }

// Evident reports whether the keys alone show that the entry is a wrapper. Otherwise it
// may be a program's own JSON, whose other keys must not be lost.
func (e *Entry) Evident() bool {
	fitsOneRow := e.rows != 0 && (e.members > 1 || e.Problem() != "")
	return e.IsProven() || e.ofCarrier || fitsOneRow || e.IsDocker()
}

// IsProven reports whether the entry has a key that only a wrapper has.
func (e *Entry) IsProven() bool { return e.roles&(1<<proof) != 0 }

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
func (e *Entry) Text(r Role) []byte { return textOf(e.Raw(r)) }

// textOf is Text for a value. That of a tag has its colon in place of the first quote.
func textOf(b []byte) []byte {
	if len(b) >= 2 && (b[0] == '"' || b[0] == ':') && b[len(b)-1] == '"' {
		return b[1 : len(b)-1]
	}
	return otherText(b)
}

// unescaped is Text without the escapes. It is valid until the next call.
func (e *Entry) unescaped(r Role) []byte {
	raw := e.Raw(r)
	if !word.HasPrefix(raw, `"`) || e.values[r].plain {
		return e.Text(r)
	}
	s := jsonscan.Scanner{Src: raw}
	e.unquoted = s.AppendString(e.unquoted[:0])
	return e.unquoted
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
		r := Role(bits.TrailingZeros64(roles))
		dst = append(append(dst, byte(r)), e.Raw(r)...)
	}
	return dst
}
