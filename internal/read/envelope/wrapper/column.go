package wrapper

import "github.com/kubelog/kubelog/internal/scan/jsonscan"

// A Column is what the name of a value means, in a carrier that is no JSON object. Its Key is nil
// if the name means nothing.
type Column struct{ place }

// Key returns the key that c stands for, or nil.
func (c Column) Key() *Key { return c.key }

// ColumnNamed returns the Column for a name as the table spells it.
func ColumnNamed(name []byte) Column { return Column{place{}.member(name)} }

// ColumnHeaded is ColumnNamed for the head of a table's column, which people retype as they like.
func ColumnHeaded(head []byte) Column {
	const longest = 128 // of any path
	c := ColumnNamed(head)
	if c.key == nil && len(head) <= longest {
		var folded [longest]byte
		c.key = byFoldedPath[string(appendFolded(folded[:0], head))]
	}
	return c
}

// A Values is an Entry whose values come one by one from a carrier, and not from an object. It is
// a wrapper whatever they are.
type Values struct {
	Entry
	added []byte
}

// Clear starts on the next entry.
func (e *Values) Clear() {
	e.begin(e.added[:0])
	e.rows = 0
	e.ofCarrier = true
}

// AddText adds a value that is plain text.
func (e *Values) AddText(c Column, text []byte) {
	if c.key == nil {
		return
	}
	start := len(e.scan.Src)
	e.added = append(append(append(e.scan.Src, '"'), text...), '"')
	e.scan.Src = e.added
	e.keep(c.place, start, len(e.added))
	for _, claim := range c.key.claims {
		if v := &e.values[claim.role]; v.start == start {
			v.plain = true
		}
	}
}

// AddJSON adds a value that is JSON.
func (e *Values) AddJSON(c Column, value []byte) {
	if c.key == nil {
		return
	}
	e.added = append(e.scan.Src, value...)
	e.scan = jsonscan.Scanner{Src: e.added, Pos: len(e.scan.Src)}
	e.object = e.added[:len(e.object)]
	e.readValue(c.place)
}

// SetObject starts on an entry that is a JSON object.
func (e *Values) SetObject(object []byte) {
	e.added = append(e.added[:0], object...)
	e.Read(e.added)
	e.rows = 0
	e.ofCarrier = true
}

// AddMembers adds the members of a JSON object.
func (e *Values) AddMembers(object []byte) {
	s := jsonscan.Scanner{Src: object}
	for name := range s.Keys(nil) {
		e.AddJSON(ColumnNamed(name), s.Raw())
	}
}

// appendFolded appends name in lower case, without what parts its words.
func appendFolded(dst, name []byte) []byte {
	for i, c := range name {
		switch {
		case c == ' ', c == '-', c == '_' && i > 0:
		case 'A' <= c && c <= 'Z':
			dst = append(dst, c+'a'-'A')
		default:
			dst = append(dst, c)
		}
	}
	return dst
}
