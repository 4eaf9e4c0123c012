package klog

import (
	"bytes"
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/decode"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/jsonscan"
	"github.com/kubelog/kubelog/internal/simd"
	"github.com/kubelog/kubelog/internal/sniff"
	"github.com/kubelog/kubelog/internal/word"
)

// readUsualAudit is the fast path of auditReader, for an event that is as the apiserver wrote
// it. It puts the fields into s and v, though v gets no position of an annotation, and
// reports whether it could.
//
// Since it knows which key comes next, it compares that with two words and goes straight to
// the next mark. With it, reading an Audit takes two fifths of the instructions.
func readUsualAudit(s *decode.Scratch, record []byte, v *auditValues) bool {
	if fastpath.Disabled || !word.HasSuffix(record, "}") {
		return false
	}
	s.Reset()
	s.Fields = slices.Grow(s.Fields, auditKeys)
	s.Buf = append(s.Buf, allAuditKeyNames...)
	b := record[:len(record)-1]
	c := &auditCursor{
		scratch: s, record: b, marks: s.Mark(b), at: len("{"),
		names: simd.ViewOf(s.Buf), room: (*[auditKeys]kubelog.Field)(s.Fields[:auditKeys]),
	}
	if sniff.IsAudit(b) && word.HasPrefix(b[sniff.AuditLen:], `v1",`) { // an item of an EventList has none
		c.at = sniff.AuditLen + len(`v1",`)
	}
	c.addStrings(keyLevel, keyVerb)
	if c.positions[keyLevel] == 0 {
		return false
	}
	c.addClient()
	if c.skip(`,"objectRef":{`) {
		c.addObjectRef()
	}
	if c.skip(`,"responseStatus`) {
		c.addStatus()
	}
	if c.skip(`,"requestObject"`) {
		c.skipBody(`:`)
	}
	if c.skip(`,"responseObject`) {
		c.skipBody(`":`)
	}
	c.addStrings(keyStart, keyEnd)
	s.Fields = s.Fields[:c.added]
	usual := c.at == len(b) || c.skip(`,"annotations":{`) && c.addAnnotations()
	v.fields = s.Fields
	v.positions = c.positions
	return usual
}

// auditOpeners has what stands before the text of each value that is a string.
var auditOpeners = map[auditKey]string{
	keyLevel:           `"level":"`,
	keyAuditID:         `,"auditID":"`,
	keyStage:           `,"stage":"`,
	keyRequestURI:      `,"requestURI":"`,
	keyVerb:            `,"verb":"`,
	keyUsername:        `"username":"`,
	keyUID:             `,"uid":"`,
	keyUserAgent:       `,"userAgent":"`,
	keyResource:        `"resource":"`,
	keyNamespace:       `,"namespace":"`,
	keyName:            `,"name":"`,
	keyObjectUID:       `,"uid":"`,
	keyAPIGroup:        `,"apiGroup":"`,
	keyAPIVersion:      `,"apiVersion":"`,
	keyResourceVersion: `,"resourceVersion":"`,
	keySubresource:     `,"subresource":"`,
	keyStatus:          `,"status":"`,
	keyMessage:         `,"message":"`,
	keyReason:          `,"reason":"`,
	keyStart:           `,"requestReceivedTimestamp":"`,
	keyEnd:             `,"stageTimestamp":"`,
}

// An auditMember is an opener of 8 to 32 bytes as words, and the place of its key's name in
// allAuditKeyNames.
type auditMember struct {
	size                       int
	first, second, third, last uint64 // the middle two only if it has over 16 bytes
	nameAt, nameSize           int
}

// allAuditKeyNames has the names end to end. One copy of it gives an event all its keys, in
// memory that no other event shares.
var allAuditKeyNames, auditMembers = func() (all string, members [auditKeys]auditMember) {
	for key, name := range auditKeyNames {
		m := &members[key]
		m.nameAt = len(all)
		m.nameSize = len(name)
		all += name
		opener := auditOpeners[auditKey(key)]
		text := simd.ViewOfString(opener)
		m.size = len(opener)
		if m.size > 0 {
			m.first = text.Word(0)
			m.last = text.Word(m.size - 8)
		}
		if m.size > 16 {
			m.second = text.Word(8)
			m.third = text.Word(m.size - 16)
		}
	}
	return all, members
}()

// An auditCursor reads an event from left to right. At anything unusual it moves past the
// end of the record, where nothing matches.
type auditCursor struct {
	scratch *decode.Scratch
	record  []byte // without its last brace
	marks   simd.Marks
	at      int

	names     simd.View // a copy of allAuditKeyNames
	room      *[auditKeys]kubelog.Field
	added     int
	positions [auditKeys]uint16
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

func (c *auditCursor) closeObject() {
	if c.at >= len(c.record) || c.record[c.at] != '}' {
		c.giveUp()
		return
	}
	c.at++
}

func (c *auditCursor) addClient() {
	if !c.skip(`,"user":{}`) {
		c.addUser()
	}
	if c.skip(`,"sourceIPs":`) {
		c.addJSON(keySourceIPs, c.afterList(c.at))
	}
	c.addStrings(keyUserAgent, keyUserAgent)
}

func (c *auditCursor) addUser() {
	if !c.skip(`,"user":{`) || !simd.HasAt(c.record, c.at, `"username":"`) {
		c.giveUp()
		return
	}
	c.addStrings(keyUsername, keyUID)
	if c.skip(`,"groups":`) {
		c.addJSON(keyGroups, c.afterList(c.at))
	}
	if c.skip(`,"extra":`) {
		c.addJSON(keyExtra, c.afterMapOfLists(c.at))
	}
	c.closeObject()
}

func (c *auditCursor) addObjectRef() {
	if !simd.HasAt(c.record, c.at, `"resource":"`) {
		c.giveUp()
		return
	}
	c.addStrings(keyResource, keySubresource)
	c.closeObject()
}

func (c *auditCursor) addStatus() {
	if !c.skip(`":{"metadata":{}`) {
		c.giveUp()
		return
	}
	if !simd.HasAt(c.record, c.at, `,"code":`) {
		c.addStrings(keyStatus, keyReason)
		if c.skip(`,"details":`) {
			c.addJSON(keyDetails, c.afterObject())
		}
	}
	if !c.skip(`,"code":`) || c.at+3 > len(c.record) || httpStatus(c.record[c.at:c.at+3]) < 100 {
		c.giveUp()
		return
	}
	c.addJSON(keyCode, c.at+3)
	c.closeObject()
}

// addAnnotations adds the annotations that are the rest of the record, and reports whether
// auditReader would keep each under its own key.
func (c *auditCursor) addAnnotations() bool {
	const usualSlash = len("authorization.k8s.io")
	if !c.scratch.AddCompact(c.record, c.marks, c.at) {
		return false
	}
	added := c.scratch.Fields[c.added:]
	for i := range added {
		key := added[i].Key
		if isPatch(key) || (len(key) <= usualSlash || key[usualSlash] != '/') && bytes.IndexByte(key, '/') < 0 {
			return false
		}
	}
	return true
}

// add adds a field with that key, and returns the place for its value.
func (c *auditCursor) add(key auditKey) *kubelog.Value {
	f, m := &c.room[uint(c.added)%auditKeys], &auditMembers[key%auditKeys]
	f.Key = c.names.Slice(m.nameAt, m.nameSize)
	c.added++
	c.positions[key%auditKeys] = uint16(c.added)
	return &f.Value
}

// addStrings adds those of the keys from first to last that come next.
func (c *auditCursor) addStrings(first, last auditKey) {
	for key := c.addPlainStrings(first, last); key <= last; key = c.addPlainStrings(key+1, last) {
		c.at = c.scratch.Unescape(c.record, c.marks, c.at-len(`"`), c.add(key))
		if c.at < 0 {
			c.giveUp()
		}
	}
}

// addPlainStrings is addStrings up to a value with escapes. It returns the key of that, whose
// opener it has passed, or else one after last. It makes no call, which keeps it short.
func (c *auditCursor) addPlainStrings(key, last auditKey) auditKey {
	text := simd.ViewOf(c.record)
	for ; key <= last; key++ {
		m := &auditMembers[key%auditKeys]
		start := c.at + m.size
		if start > len(c.record) || text.Word(c.at) != m.first || text.Word(start-8) != m.last ||
			m.size > 16 && (text.Word(c.at+8) != m.second || text.Word(start-16) != m.third) {
			continue
		}
		end := c.marks.Next(start)
		if end == len(c.record) || text.Byte(end) != '"' {
			c.at = start
			break
		}
		c.at = end + 1
		*c.add(key) = kubelog.StringValue(text.Slice(start, end-start))
	}
	return key
}

// addJSON adds the value that ends at record[end]. The methods that find that return 0 for
// an unusual one.
func (c *auditCursor) addJSON(key auditKey, end int) {
	if end == 0 {
		c.giveUp()
		return
	}
	*c.add(key) = kubelog.JSONValue(simd.ViewOf(c.record).Slice(c.at, end-c.at))
	c.at = end
}

// afterList finds the end of an array of one or more strings without escapes.
func (c *auditCursor) afterList(at int) int {
	const thenMore, thenEnd = '"' | ','<<8 | '"'<<16, '"' | ']'<<8
	text, last := simd.ViewOf(c.record), len(c.record)-4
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

// afterMapOfLists finds the end of an object of such arrays.
func (c *auditCursor) afterMapOfLists(at int) int {
	b := c.record
	for opener := byte('{'); at > 0 && at+2 < len(b) && b[at] == opener && b[at+1] == '"'; opener = ',' {
		at = c.marks.Next(at + 2)
		if !word.HasPrefix(b[at:], `":`) {
			break
		}
		at = c.afterList(at + 2)
		if at > 0 && b[at] == '}' {
			return at + 1
		}
	}
	return 0
}

func (c *auditCursor) afterObject() int {
	scan := jsonscan.Scanner{Src: c.record, Pos: c.at}
	if !word.HasPrefix(c.record[c.at:], "{") || scan.Raw() == nil {
		return 0
	}
	return scan.Pos
}

// skipBody passes the rest of a key, and its value.
func (c *auditCursor) skipBody(rest string) {
	scan := jsonscan.Scanner{Src: c.record, Pos: c.at + len(rest)}
	if !word.HasPrefix(c.record[c.at:], rest) || scan.Skim() == nil {
		c.giveUp()
		return
	}
	c.at = scan.Pos
}
