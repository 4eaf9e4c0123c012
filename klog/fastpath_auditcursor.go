package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/simd"
)

// allAuditKeyNames has the names end to end. One copy of it gives an event all its keys, in
// memory that no other event shares.
var allAuditKeyNames, auditKeyPlaces = func() (all string, places [auditKeys]struct{ at, size uint32 }) {
	for key, name := range auditKeyNames {
		places[key].at = uint32(len(all))
		places[key].size = uint32(len(name))
		all += name
	}
	return all, places
}()

// An auditCursor reads an event from left to right. At anything unusual it moves past the
// end of the record, where nothing matches.
type auditCursor struct {
	auditValues
	scratch *decode.Scratch
	text    simd.View // the whole record
	record  []byte    // without its last brace
	marks   simd.Marks
	at      int

	names simd.View // a copy of allAuditKeyNames
	room  *[auditKeys]kubelog.Field
	added int
}

func (c *auditCursor) giveUp() { c.at = len(c.record) + 1 }

// skip passes text if that comes next, and reports whether it did. The text must have 8 to
// 16 bytes.
func (c *auditCursor) skip(text string) bool {
	if simd.HasAt(c.record, c.at, text) {
		c.at += len(text)
		return true
	}
	return false
}

// skipLong is skip for 16 to 32 bytes.
func (c *auditCursor) skipLong(text string) bool {
	if simd.HasLongAt(c.record, c.at, text) {
		c.at += len(text)
		return true
	}
	return false
}

func (c *auditCursor) isAt(at int, b byte) bool { return at < len(c.record) && c.text.Byte(at) == b }

func (c *auditCursor) skipByte(b byte) bool {
	if c.isAt(c.at, b) {
		c.at++
		return true
	}
	return false
}

func (c *auditCursor) closeObject() {
	if !c.skipByte('}') {
		c.giveUp()
	}
}

// add adds a field with that key, and returns the place for its value.
func (c *auditCursor) add(key auditKey) *kubelog.Value {
	f, name := &c.room[uint(c.added)%auditKeys], auditKeyPlaces[key%auditKeys]
	f.Key = c.names.Slice(int(name.at), int(name.size))
	c.added++
	c.positions[key%auditKeys] = uint16(c.added)
	return &f.Value
}

// addString adds the string whose opening quote has just been passed.
func (c *auditCursor) addString(key auditKey) {
	start := c.at
	end := c.marks.Next(start)
	if c.text.Byte(end) != '"' {
		c.addEscaped(key)
		return
	}
	c.at = end + 1
	*c.add(key) = kubelog.StringValue(c.text.Slice(start, end-start))
}

func (c *auditCursor) addEscaped(key auditKey) {
	c.at = c.scratch.Unescape(c.record, c.marks, c.at-len(`"`), c.add(key))
	if c.at < 0 {
		c.giveUp()
	}
}

// addJSON adds the value that ends at record[end]. It gives up if end is 0, which afterList
// and its like return for an unusual value.
func (c *auditCursor) addJSON(key auditKey, end int) {
	if end == 0 {
		c.giveUp()
		return
	}
	*c.add(key) = kubelog.JSONValue(c.text.Slice(c.at, end-c.at))
	c.at = end
}

// afterList finds the end of an array of one or more strings without escapes.
func (c *auditCursor) afterList(at int) int {
	const thenMore, thenEnd = '"' | ','<<8 | '"'<<16, '"' | ']'<<8
	text, last := c.text, len(c.record)-4
	if at > last || uint16(text.Uint32(at)) != '['|'"'<<8 {
		return 0
	}
	for at = c.marks.Next(at + 2); at <= last; at = c.marks.Next(at + 3) {
		after := text.Uint32(at)
		if uint16(after) == thenEnd {
			return at + 2
		}
		if after<<8 != thenMore<<8 {
			break
		}
	}
	return 0
}

// afterObject finds the end of the object that comes next.
func (c *auditCursor) afterObject() int {
	if end := c.afterFlatObject(c.at); end > 0 {
		return end
	}
	scan := jsonscan.Scanner{Src: c.record, Pos: c.at}
	if !c.isAt(c.at, '{') || scan.Raw() == nil {
		return 0
	}
	return scan.Pos
}

// afterFlatObject finds the end of an object of strings without escapes, and of arrays of those.
func (c *auditCursor) afterFlatObject(at int) int {
	for before := byte('{'); c.isAt(at, before) && c.isAt(at+1, '"'); before = ',' {
		at = c.afterString(at + 2)
		switch {
		case at == 0 || !c.isAt(at, ':'):
			return 0
		case c.isAt(at+1, '"'):
			at = c.afterString(at + 2)
		default:
			at = c.afterList(at + 1)
		}
		if at == 0 {
			return 0
		}
		if c.isAt(at, '}') {
			return at + 1
		}
	}
	return 0
}

// afterString finds the end of a string without escapes, from after its opening quote.
func (c *auditCursor) afterString(at int) int {
	if end := c.marks.Next(at); c.text.Byte(end) == '"' {
		return end + 1
	}
	return 0
}

func (c *auditCursor) skipBody() {
	scan := jsonscan.Scanner{Src: c.record, Pos: c.at}
	if scan.Skim() == nil {
		c.giveUp()
		return
	}
	c.at = scan.Pos
}
