package wrapper

import (
	"strings"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// A Key is the end of a path in the table. It never changes once the table is compiled.
type Key struct {
	path, name string
	parent     uint8 // the id of the Key whose object holds this one, or 0
	id         uint8 // not 0 if longer paths lead through this one
	claims     []claim
	roles      uint64 // a bit for each Role
	below      uint64 // likewise, with those of the keys that paths through this one lead to
	rows       uint32 // a bit for each row that has a path through this key
}

// A claim says that a key gives a role. The lowest rank wins.
type claim struct {
	role Role
	rank uint16
}

var (
	// slots is a hash table of all keys with linear probing.
	slots [1024]*Key
	// byFoldedPath finds a column however its words are spelled.
	byFoldedPath = map[string]*Key{}
)

func init() {
	var c compiler
	for i, r := range &table {
		for role := range other + 1 {
			for path := range strings.SplitSeq(r[role], ", ") {
				c.add(path, role, i)
			}
		}
	}
}

type compiler struct {
	ids  uint8
	rank uint16
}

func (c *compiler) add(path string, role Role, row int) {
	if path == "" {
		return
	}
	var k *Key
	for name := range strings.SplitSeq(strings.ReplaceAll(path, `\.`, "\x00"), ".") {
		k = c.child(k, strings.ReplaceAll(name, "\x00", "."))
		k.rows |= 1 << row
		k.below |= 1 << role
	}
	if role < kept && !k.Has(role) {
		c.rank++
		k.claims = append(k.claims, claim{role, c.rank})
	}
	k.roles |= 1 << role
	if folded := string(appendFolded(nil, []byte(k.path))); byFoldedPath[folded] == nil {
		byFoldedPath[folded] = k
	}
}

// child returns the key of that name under parent, which is nil at the top.
func (c *compiler) child(parent *Key, name string) *Key {
	k := &Key{path: name, name: name}
	if parent != nil {
		if parent.id == 0 {
			c.ids++
			parent.id = c.ids
		}
		k.path = parent.path + "." + name
		k.parent = parent.id
	}
	slot := slotOf(k.parent, []byte(name))
	if *slot == nil {
		*slot = k
	}
	return *slot
}

// slotOf returns the slot that has a key, or the empty one where it would be.
func slotOf(parent uint8, name []byte) **Key {
	hash := uint(parent)
	if n := len(name); n > 0 {
		hash += uint(n)*131 + uint(name[0])*31 + uint(name[n/2])*7 + uint(name[n-1])*67
	}
	for ; ; hash++ {
		slot := &slots[hash%uint(len(slots))]
		if k := *slot; k == nil || (k.parent == parent && k.name == string(name)) {
			return slot
		}
	}
}

// maxNesting is how many objects in which all paths count again may be around a value.
const maxNesting = 3

// A place is an object within an entry.
type place struct {
	key     *Key   // nil at the top
	nesting uint16 // how often the paths have started again on the way here
}

// member returns the place of a member of p. Its key is nil if no path leads there.
func (p place) member(name []byte) place {
	found := p.child(name)
	for found.key == nil {
		dot := word.Index(name, 0, '.')
		if dot == len(name) {
			break
		}
		p = p.child(name[:dot])
		if p.key == nil {
			break
		}
		name = name[dot+1:]
		found = p.child(name)
	}
	return found
}

func (p place) child(name []byte) place {
	if p.key == nil {
		return place{key: *slotOf(0, name)}
	}
	if p.key.id != 0 {
		if k := *slotOf(p.key.id, name); k != nil {
			return place{k, p.nesting}
		}
	}
	if p.key.Has(nested) && p.nesting < maxNesting {
		return place{*slotOf(0, name), p.nesting + 1}
	}
	return place{}
}

// Has reports whether k, which may be nil, has a role.
func (k *Key) Has(r Role) bool { return k != nil && k.roles&(1<<r) != 0 }

// Proves reports whether only a wrapper has k.
func (k *Key) Proves() bool { return k.Has(proof) }

// NamesSender reports whether the value of k can say who wrote a line.
func (k *Key) NamesSender() bool {
	const senders = 1<<(Stream+1) - 1<<Host
	return k != nil && k.below&(senders|1<<nested|1<<pairs) != 0
}

// HoldsLine reports whether k has a message, or the main part of an audit event under other keys.
func (k *Key) HoldsLine() bool { return k.Has(Message) || k.Has(auditURI) || k.Has(gkeMethod) }

// IsOther reports whether k, which may be nil, means nothing in a wrapper around a message.
func (k *Key) IsOther() bool {
	const elsewhere = 1<<kept - 1<<auditID | 1<<recordKey
	return k == nil || k.below&^elsewhere == 0
}

// HoldsObject reports whether paths lead on through k.
func (k *Key) HoldsObject() bool { return k != nil && (k.id != 0 || k.Has(nested)) }
