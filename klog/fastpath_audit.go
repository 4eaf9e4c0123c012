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
// the next mark. With it, reading an Audit takes under a third of the instructions.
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
	if !c.skip(`"level":"`) {
		return false
	}
	c.addString(keyLevel)
	c.addRequest()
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
	if !c.skip(`,"requestReceive`) || !c.skip(`dTimestamp":"`) {
		return false
	}
	c.addString(keyStart)
	if !c.skip(`,"stageTime`) || !c.skip(`stamp":"`) {
		return false
	}
	c.addString(keyEnd)
	s.Fields = s.Fields[:c.added]
	usual := c.at == len(b) || c.skip(`,"annotations":{`) && c.addAnnotations()
	v.fields = s.Fields
	v.positions = c.positions
	return usual
}

// An auditCursor reads an event from left to right. At anything unusual it moves past the
// end of the record, where nothing matches.
type auditCursor struct {
	scratch *decode.Scratch
	record  []byte // without its last brace
	marks   simd.Marks
	at      int

	names     simd.View // a copy of allAuditKeyNames
	room      *[auditKeys]kubelog.Field
	added     uint16
	positions auditPositions
}

func (c *auditCursor) giveUp() { c.at = len(c.record) + 1 }

// skip passes text if that comes next, and reports whether it did. The text must have 8 to
// 16 bytes, so a long key takes two.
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

func (c *auditCursor) addRequest() {
	if c.skip(`,"auditID":"`) {
		c.addString(keyAuditID)
	}
	if c.skip(`,"stage":"`) {
		c.addString(keyStage)
	}
	if c.skip(`,"requestURI":"`) {
		c.addString(keyRequestURI)
	}
	if c.skip(`,"verb":"`) {
		c.addString(keyVerb)
	}
}

func (c *auditCursor) addClient() {
	if !c.skip(`,"user":{}`) {
		c.addUser()
	}
	if c.skip(`,"sourceIPs":`) {
		c.addJSON(keySourceIPs, c.afterList(c.at))
	}
	if c.skip(`,"userAgent":"`) {
		c.addString(keyUserAgent)
	}
}

func (c *auditCursor) addUser() {
	if !c.skip(`,"user":{`) || !c.skip(`"username":"`) {
		c.giveUp()
		return
	}
	c.addString(keyUsername)
	if c.skip(`,"uid":"`) {
		c.addString(keyUID)
	}
	if c.skip(`,"groups":`) {
		c.addJSON(keyGroups, c.afterList(c.at))
	}
	if c.skip(`,"extra":`) {
		c.addJSON(keyExtra, c.afterMapOfLists(c.at))
	}
	c.closeObject()
}

func (c *auditCursor) addObjectRef() {
	if !c.skip(`"resource":"`) {
		c.giveUp()
		return
	}
	c.addString(keyResource)
	if c.skip(`,"namespace":"`) {
		c.addString(keyNamespace)
	}
	if c.skip(`,"name":"`) {
		c.addString(keyName)
	}
	if c.skip(`,"uid":"`) {
		c.addString(keyObjectUID)
	}
	if c.skip(`,"apiGroup":"`) {
		c.addString(keyAPIGroup)
	}
	if c.skip(`,"apiVersion":"`) {
		c.addString(keyAPIVersion)
	}
	if simd.HasAt(c.record, c.at+len(`,"resource`), `Version":"`) && c.skip(`,"resource`) {
		c.at += len(`Version":"`)
		c.addString(keyResourceVersion)
	}
	if c.skip(`,"subresource":"`) {
		c.addString(keySubresource)
	}
	c.closeObject()
}

func (c *auditCursor) addStatus() {
	if !c.skip(`":{"metadata":{}`) {
		c.giveUp()
		return
	}
	if c.skip(`,"status":"`) {
		c.addString(keyStatus)
	}
	if c.skip(`,"message":"`) {
		c.addString(keyMessage)
	}
	if c.skip(`,"reason":"`) {
		c.addString(keyReason)
	}
	if c.skip(`,"details":`) {
		c.addJSON(keyDetails, c.afterObject())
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
	f := &c.room[c.added%auditKeys]
	name := auditKeySpans[key%auditKeys]
	f.Key = c.names.Slice(int(name.start), int(name.size))
	c.added++
	c.positions[key%auditKeys] = c.added
	return &f.Value
}

// addString adds the string whose opening quote has been passed.
func (c *auditCursor) addString(key auditKey) {
	v, text := c.add(key), simd.ViewOf(c.record)
	start, end := c.at, c.marks.Next(c.at)
	if end < len(c.record) && text.Byte(end) == '"' {
		*v = kubelog.StringValue(text.Slice(start, end-start))
		c.at = end + 1
		return
	}
	c.at = c.scratch.Unescape(c.record, c.marks, start-1, v)
	if c.at < 0 {
		c.giveUp()
	}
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
